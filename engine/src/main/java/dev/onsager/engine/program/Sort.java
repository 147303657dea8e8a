package dev.onsager.engine.program;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Sorts a vector in place, off the heap. The JDK's sort is vectorised but takes only arrays, so quicksort's partitions
 * cut the vector into pieces that fit a small one.
 */
final class Sort {
    private static final int PIECE = 1 << 18;

    private final MemorySegment entries;
    private final double[] piece;

    /** Pivots at random places are good ones for every input. The result does not depend on them. */
    private final SplittableRandom random = new SplittableRandom(1);

    private Sort(MemorySegment entries, long length) {
        this.entries = entries;
        piece = new double[(int) Math.min(PIECE, length)];
    }

    /** Orders as {@link Arrays#sort(double[])} does, with NaN last. */
    static void inPlace(MemorySegment entries) {
        long length = entries.byteSize() / Double.BYTES;
        new Sort(entries, length).sort(0, length);
    }

    private void sort(long from, long to) {
        if (to - from > PIECE) {
            long middle = partition(from, to);
            sort(from, middle);
            sort(middle, to);
            return;
        }
        Cancellation.check();
        int count = (int) (to - from);
        MemorySegment.copy(entries, JAVA_DOUBLE, from * Double.BYTES, piece, 0, count);
        Arrays.sort(piece, 0, count);
        MemorySegment.copy(piece, 0, entries, JAVA_DOUBLE, from * Double.BYTES, count);
    }

    /** Hoare's, which splits runs of equal entries evenly. */
    private long partition(long from, long to) {
        swap(from, random.nextLong(from, to));
        double pivot = get(from);
        for (long left = from - 1, right = to; ; ) {
            do {
                left++;
            } while (Double.compare(get(left), pivot) < 0);
            do {
                right--;
            } while (Double.compare(get(right), pivot) > 0);
            if (left >= right) {
                return right + 1;
            }
            swap(left, right);
            if (left % PIECE == 0) {
                Cancellation.check();
            }
        }
    }

    private void swap(long i, long j) {
        double first = get(i);
        entries.setAtIndex(JAVA_DOUBLE, i, get(j));
        entries.setAtIndex(JAVA_DOUBLE, j, first);
    }

    private double get(long index) {
        return entries.getAtIndex(JAVA_DOUBLE, index);
    }
}
