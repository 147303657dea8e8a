package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/**
 * Repeats measurements in turn until their time is spent.
 *
 * @param budget the seconds for all rounds
 * @param warmsUp whether to drop the first round, which compiles code and touches fresh memory
 */
record Alternation(double budget, boolean warmsUp) {
    private static final int MOST_ROUNDS = 15;

    /** What each side returned, by side and round. */
    double[][] run(List<DoubleSupplier> sides) {
        List<double[]> rounds = new ArrayList<>();
        long start = System.nanoTime();
        if (warmsUp) {
            round(sides);
        }
        while (rounds.isEmpty() || (rounds.size() < MOST_ROUNDS && Timing.since(start) < budget)) {
            rounds.add(round(sides));
        }
        double[][] bySide = new double[sides.size()][rounds.size()];
        for (int round = 0; round < rounds.size(); round++) {
            for (int side = 0; side < sides.size(); side++) {
                bySide[side][round] = rounds.get(round)[side];
            }
        }
        return bySide;
    }

    private static double[] round(List<DoubleSupplier> sides) {
        return sides.stream().mapToDouble(DoubleSupplier::getAsDouble).toArray();
    }
}
