package dev.onsager.engine.result;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state evolution on a single population. It has no errors, and nothing in it is checked or withheld, so it serves
 * searches that make many predictions and check a few.
 *
 * @param particles the particles for each vector length
 * @param seconds a rough time that it takes on two cores, which depends on the program and the particles alone
 * @param tracks each scalar series
 * @param failure the overflow or NaN before which the series end; null if they are whole
 */
public record Sketch(
        long particles,
        double seconds,
        Map<String, double[]> tracks,
        @Nullable String failure) {}
