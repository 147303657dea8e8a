package dev.onsager.engine.result;

import org.jspecify.annotations.Nullable;

/**
 * The distance between a vector series and its comparison process.
 *
 * @param length the number of entries of each vector
 * @param error for each step, the root mean square over the trials of ‖xₜ − yₜ‖
 * @param errorSe its standard error; null with one trial
 * @param total the root mean square over the trials of ‖X − Y‖
 * @param totalSe its standard error; null with one trial
 */
public record CouplingError(
        long length,
        double[] error,
        double @Nullable [] errorSe,
        double total,
        @Nullable Double totalSe) {}
