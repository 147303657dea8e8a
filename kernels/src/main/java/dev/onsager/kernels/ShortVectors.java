package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Inner products and updates on off-heap vectors of up to 2²⁸ entries, on the calling thread. Missing entries are 0. */
public final class ShortVectors {
    private ShortVectors() {}

    /**
     * {@return xᵀy}
     *
     * @param x off-heap doubles
     * @param y likewise
     */
    public static double dot(MemorySegment x, MemorySegment y) {
        int count = count(x, y), bytes = Lanes.wholeBytes(count);
        double sum = ArithmeticLoops.dot(x, y, bytes);
        for (int i = bytes / Double.BYTES; i < count; i++) {
            sum += x.getAtIndex(JAVA_DOUBLE_UNALIGNED, i) * y.getAtIndex(JAVA_DOUBLE_UNALIGNED, i);
        }
        return sum;
    }

    /**
     * Computes y += a·x, on the entries that both have.
     *
     * @param a the factor
     * @param x off-heap doubles
     * @param y likewise
     */
    public static void addMultiple(double a, MemorySegment x, MemorySegment y) {
        int count = count(x, y), bytes = Lanes.wholeBytes(count);
        ArithmeticLoops.addMultiple(a, x, y, bytes);
        for (int i = bytes / Double.BYTES; i < count; i++) {
            y.setAtIndex(
                    JAVA_DOUBLE_UNALIGNED,
                    i,
                    Lanes.fma(x.getAtIndex(JAVA_DOUBLE_UNALIGNED, i), a, y.getAtIndex(JAVA_DOUBLE_UNALIGNED, i)));
        }
    }

    private static int count(MemorySegment x, MemorySegment y) {
        Checks.vectorApi();
        Checks.offHeap("x", x);
        Checks.offHeap("y", y);
        return Math.toIntExact(Math.min(x.byteSize(), y.byteSize())) / Double.BYTES;
    }
}
