package dev.onsager.bench.support;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Clocks and statistics for a machine whose speed drifts. */
public final class Timing {
    private Timing() {}

    public static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return since(start);
    }

    /** The seconds since a reading of {@link System#nanoTime}. */
    public static double since(long start) {
        return (System.nanoTime() - start) * 1e-9;
    }

    public static double median(double... values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** How many times faster we are: the median over rounds of the ratio within a round, where drift cancels. */
    public static double pairedRatio(double[] theirs, double[] ours) {
        return median(IntStream.range(0, ours.length)
                .mapToDouble(round -> theirs[round] / ours[round])
                .toArray());
    }
}
