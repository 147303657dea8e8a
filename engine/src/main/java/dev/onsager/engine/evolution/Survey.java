package dev.onsager.engine.evolution;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Independent populations of one size, and their pilots. A pilot has fewer particles, a larger ridge and wider secants.
 * What moves with those comes from the method and not from the program, so it is counted in the error.
 */
record Survey(List<Outcome> main, List<Outcome> pilots) {
    /** A value below this share of its series is a floor if it grows in the pilots. */
    private static final double FLOOR = 1e-4;

    /** Below this share it is one too if the populations disagree on it. */
    private static final double ROUNDING = 1e-12;

    /** A series with its errors. */
    record Series(double[] values, double[] se, double[] inPilots) {
        /** Whether a value mostly comes from the ridge or from rounding. */
        boolean isFloor(int t) {
            double largest = Arrays.stream(values)
                    .map(Math::abs)
                    .filter(Double::isFinite)
                    .max()
                    .orElse(0);
            double share = values[t] / largest;
            return values[t] > 0
                    && ((share < FLOOR && inPilots[t] > 2 * values[t]) || (share < ROUNDING && se[t] > values[t] / 5));
        }
    }

    Series estimate(Function<Outcome, double[]> series) {
        Sample sample = Sample.of(main.stream().map(series).toList());
        double[] inPilots = Sample.of(pilots.stream().map(series).toList()).mean();
        double[] se = new double[inPilots.length];
        // The bias falls as 1/N, so populations of a quarter the size have four times as much.
        Arrays.setAll(se, t -> Math.hypot(sample.se()[t], (inPilots[t] - sample.mean()[t]) / 3));
        return new Series(sample.mean(), se, inPilots);
    }
}
