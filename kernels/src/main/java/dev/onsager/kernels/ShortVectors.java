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
        return dot(x, 0, y, 0, count(x, y));
    }

    /** The offsets are in bytes. */
    static double dot(MemorySegment x, long xOffset, MemorySegment y, long yOffset, int count) {
        int bytes = Lanes.wholeBytes(count);
        double sum = bytes == 0 ? 0 : ArithmeticLoops.dot(x, xOffset, y, yOffset, bytes);
        for (long at = bytes; at < (long) count * Double.BYTES; at += Double.BYTES) {
            sum += x.get(JAVA_DOUBLE_UNALIGNED, xOffset + at) * y.get(JAVA_DOUBLE_UNALIGNED, yOffset + at);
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
