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
 * @param norms null for trials that were stored without them
 */
public record CouplingError(
        long length,
        double[] error,
        double @Nullable [] errorSe,
        double total,
        @Nullable Double totalSe,
        @Nullable Norms norms) {
    /**
     * The sizes that the errors are to be judged by, as root mean squares over the trials.
     *
     * @param steps ‖xₜ‖ for each step
     * @param method ‖X‖
     * @param comparison ‖Y‖
     */
    public record Norms(double[] steps, double method, double comparison) {}

    /** {@return ‖X − Y‖/‖X‖; null if ‖X‖ is 0 or unknown} */
    public @Nullable Double relative() {
        return norms == null || norms.method == 0 ? null : total / norms.method;
    }
}
