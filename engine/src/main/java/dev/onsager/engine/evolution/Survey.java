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

    /** A pilot has lost its stability if it climbs this far from its least value, and above the floor of any ridge. */
    private static final double CLIMB = 10, ABOVE_RIDGE = 1e-8;

    /**
     * A series with its errors.
     *
     * @param atFloor whether a value mostly comes from the ridge or from rounding
     */
    record Series(double[] values, double[] se, boolean[] atFloor) {}

    Series estimate(Function<Outcome, double[]> series) {
        Sample sample = Sample.of(main.stream().map(series).toList());
        double[] values = sample.mean(), se = new double[values.length];
        double[] inPilots = Sample.of(pilots.stream().map(series).toList()).mean();
        double largest = Arrays.stream(values)
                .map(Math::abs)
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        // A method that converges with many particles may turn back with a few, as it does in a small real run.
        boolean turnsBack = climbs(inPilots, largest) && !climbs(values, largest);
        boolean isMagnitude = Arrays.stream(values).allMatch(value -> value >= 0);
        boolean[] atFloor = new boolean[values.length];
        for (int t = 0; t < values.length; t++) {
            // The bias falls as 1/N, so populations of a quarter the size have four times as much.
            double bias = (inPilots[t] - values[t]) / 3, share = values[t] / largest;
            // Taking the bias away cannot make a magnitude negative.
            se[t] = Math.hypot(sample.se()[t], turnsBack && isMagnitude ? Math.min(bias, values[t]) : bias);
            atFloor[t] = values[t] > 0
                    && ((share < FLOOR && inPilots[t] > 2 * values[t] && !turnsBack)
                            || (share < ROUNDING && se[t] > values[t] / 5));
        }
        return new Series(values, se, atFloor);
    }

    private static boolean climbs(double[] series, double scale) {
        double last = series[series.length - 1];
        return last > ABOVE_RIDGE * scale
                && last > CLIMB * Arrays.stream(series).min().orElseThrow();
    }
}
