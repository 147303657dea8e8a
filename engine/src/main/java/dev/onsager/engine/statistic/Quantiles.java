package dev.onsager.engine.statistic;

import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.rows.Column;
import dev.onsager.kernels.RowBlock;
import dev.onsager.kernels.Strip;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.hipparchus.util.FastMath;

/**
 * The quantiles of vectors, in one pass and with no copy. A sorted sample gives about a thousand cuts, and the pass
 * counts the entries at each cut and between each two. A quantile is then exact if it falls on an atom, and is otherwise
 * interpolated within about a thousandth of the entries. A short vector is its own sample, and all its entries are cuts.
 *
 * <p>For each level it gives three numbers: the quantile, the share of the entries that equal it if several do, and
 * the share below it.
 */
final class Quantiles implements Recorder {
    static final int LEVELS = Distribution.levels().length, SIZE = 3 * LEVELS;
    private static final int SAMPLE = 1 << 13, CUTS = 1 << 10;

    private final double[] numbers;
    private final int threads;

    Quantiles(int steps, int threads) {
        numbers = new double[steps * SIZE];
        this.threads = threads;
    }

    @Override
    public void add(int step, Column vector) {
        long length = vector.rows().length();
        double[] sample = sortedSample(vector.entries(), length);
        if (!Double.isFinite(sample[0]) || !Double.isFinite(sample[sample.length - 1])) {
            Arrays.fill(numbers, step * SIZE, (step + 1) * SIZE, Double.NaN);
            return;
        }
        double[] cuts = length <= SAMPLE ? sample : cuts(sample);
        Counter[] counters = new Counter[threads];
        Arrays.setAll(counters, _ -> new Counter(cuts));
        vector.rows().visit(vector, (worker, _, entries, count) -> counters[worker].count(entries, count));
        vector.rows().flush();
        long[] upTo = new long[2 * cuts.length];
        long total = 0;
        for (int place = 0; place < upTo.length; place++) {
            for (Counter counter : counters) {
                total += counter.counts[place];
            }
            upTo[place] = total;
        }
        read(cuts, upTo, length, step * SIZE);
    }

    @Override
    public double[] numbers() {
        return numbers;
    }

    /** Random places, since even steps could fall in with the pattern of Sobol points. Adding 0 turns −0 into 0. */
    private static double[] sortedSample(MemorySegment entries, long length) {
        SplittableRandom random = new SplittableRandom(1);
        double[] sample = new double[(int) Math.min(length, SAMPLE)];
        Arrays.setAll(
                sample,
                i -> entries.getAtIndex(ValueLayout.JAVA_DOUBLE, length <= SAMPLE ? i : random.nextLong(length)) + 0.0);
        Arrays.sort(sample);
        return sample;
    }

    /** They lie closer in the tails, where the quantiles bend the most. */
    private static double[] cuts(double[] sample) {
        double[] cuts = new double[CUTS];
        Arrays.setAll(cuts, i -> sample[(int) ((SAMPLE - 1) * (1 - FastMath.cos(Math.PI * i / (CUTS - 1))) / 2)]);
        return cuts;
    }

    /** Levels are read as NumPy's default does, on a line between the two nearest entries. */
    private void read(double[] cuts, long[] upTo, long length, int at) {
        double[] levels = Distribution.levels();
        for (int i = 0, place = 0; i < LEVELS; i++) {
            double position = levels[i] * (double) (length - 1);
            long rank = (long) position;
            place = placeOf(rank, upTo, place);
            double value = entry(rank, cuts, upTo, place);
            double next = entry(rank + 1, cuts, upTo, placeOf(rank + 1, upTo, place));
            double quantile = value + (position - (double) rank) * (next - value);
            long equal = place % 2 == 1 && quantile == value ? upTo[place] - upTo[place - 1] : 0;
            numbers[at + i] = quantile;
            numbers[at + LEVELS + i] = equal > 1 ? (double) equal / (double) length : 0;
            numbers[at + 2 * LEVELS + i] = equal > 1 ? (double) upTo[place - 1] / (double) length : levels[i];
        }
    }

    private static int placeOf(long rank, long[] upTo, int from) {
        int place = from;
        while (place < upTo.length - 1 && upTo[place] <= rank) {
            place++;
        }
        return place;
    }

    /** The entry of a rank, if those between two cuts are evenly spread. */
    private static double entry(long rank, double[] cuts, long[] upTo, int place) {
        if (place % 2 == 1 || place == 0) {
            return cuts[place / 2];
        }
        double share = (double) (rank - upTo[place - 1] + 1) / (double) (upTo[place] - upTo[place - 1] + 1);
        double low = cuts[place / 2 - 1];
        return low + share * (cuts[place / 2] - low);
    }

    /** One thread's counts. Place 2j has the entries between cuts j − 1 and j, and place 2j + 1 those equal to cut j. */
    private static final class Counter {
        final long[] counts;
        private final double[] cuts, values = new double[RowBlock.MAX_ROWS];
        private final int[] found = new int[RowBlock.MAX_ROWS];

        Counter(double[] cuts) {
            this.cuts = cuts;
            counts = new long[2 * cuts.length];
        }

        /** The binary searches of a whole block advance together and without branches, so their loads overlap. */
        void count(Strip entries, int count) {
            for (int i = 0; i < count; i++) {
                values[i] = entries.get(i);
                found[i] = 0;
            }
            for (int left = cuts.length; left > 1; left -= left / 2) {
                halve(left / 2, count);
            }
            for (int i = 0; i < count; i++) {
                // An entry above the last cut counts as that cut, which no level reaches.
                counts[2 * found[i] + 1 - isBelow(values[i] + 0.0, cuts[found[i]])]++;
            }
        }

        private void halve(int half, int count) {
            for (int i = 0; i < count; i++) {
                found[i] += half & -isBelow(cuts[found[i] + half - 1], values[i]);
            }
        }

        private static int isBelow(double a, double b) {
            return (int) (Double.doubleToRawLongBits(a - b) >>> 63);
        }
    }
}
