package dev.onsager.bench.kernels;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One input, and everyone who can work on it. Ours come first.
 *
 * @param batch the calls between two readings of the clock, so that reading it costs nothing by comparison
 * @param answer the shape of the result
 * @param tolerance how far two results may differ, as a share of the largest entry
 * @param spoil overwrites the outputs that contestants share, so that none passes on another's result
 */
record Problem(List<Contestant> contestants, int batch, Shape answer, double tolerance, Runnable spoil, Limit limit) {
    private static final int SAMPLES = 4096;

    /** LAPACK's tests accept 30 times the first-order bound on rounding, n·ε·condition. */
    static double roundingBound(double terms, double condition) {
        return 30 * terms * Math.ulp(1.0) * condition;
    }

    /** Enough calls on so many entries to take some microseconds. */
    static int batchFor(long entries) {
        return (int) Math.max(1, (1 << 16) / entries);
    }

    /** The entries of a result at places that are the same for every contestant. The last entry is among them. */
    double[] sample(Contestant.Answer result) {
        SplittableRandom places = new SplittableRandom(1);
        double[] entries = new double[(int) Math.min(SAMPLES, 4 * answer.entries())];
        Arrays.setAll(entries, _ -> result.get(places.nextInt(answer.rows()), places.nextInt(answer.columns())));
        entries[0] = result.get(answer.rows() - 1, answer.columns() - 1);
        return entries;
    }

    /** The largest difference as a share of the largest entry; NaN if either side holds one. */
    static double difference(double[] ours, double[] theirs) {
        double gap = 0;
        double scale = 0;
        for (int i = 0; i < ours.length; i++) {
            gap = Math.max(gap, Math.abs(ours[i] - theirs[i]));
            scale = Math.max(scale, Math.abs(ours[i]));
        }
        return gap / scale;
    }
}
