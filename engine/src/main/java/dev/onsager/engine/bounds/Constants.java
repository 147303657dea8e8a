package dev.onsager.engine.bounds;

import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Lipschitz constants in the stacked earlier iterates, for each step.
 *
 * @param m null if they are unknown
 */
public record Constants(double[] f, double[] g, double @Nullable [] m) {
    /** The same in every step. */
    public static Constants uniform(int steps, double f, double g, @Nullable Double m) {
        return new Constants(filled(steps, f), filled(steps, g), m == null ? null : filled(steps, m));
    }

    private static double[] filled(int steps, double value) {
        return DoubleStream.generate(() -> value).limit(steps).toArray();
    }
}
