package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A movable position in an off-heap segment of doubles: the start of a run of entries. Block kernels take strips rather
 * than slices, so that stepping through a long vector allocates nothing. Not for use by two threads at once.
 */
public final class Strip {
    MemorySegment segment = MemorySegment.NULL;

    /** In bytes. */
    long offset;

    /** Creates a strip that points nowhere yet. */
    public Strip() {
        Checks.vectorApi();
    }

    /**
     * Moves this strip.
     *
     * @param target off-heap doubles
     * @param index the entry of {@code target} at which the strip starts
     * @return this strip
     */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"}) // An equal one may have another scope.
    public Strip at(MemorySegment target, long index) {
        // Skipping the store saves a garbage collector barrier on most calls.
        if (segment != target) {
            Checks.offHeap("the strip's target", target);
            segment = target;
        }
        offset = index * Double.BYTES;
        return this;
    }

    Strip at(Strip other, long ahead) {
        return at(other.segment, (other.offset >> 3) + ahead);
    }

    /**
     * Reads one entry.
     *
     * @param index counted from the strip's start
     * @return the entry
     */
    public double get(long index) {
        return Lanes.offHeap(segment).get(ValueLayout.JAVA_DOUBLE_UNALIGNED, offset + index * Double.BYTES);
    }

    /**
     * Writes one entry.
     *
     * @param index counted from the strip's start
     * @param value the new entry
     */
    public void set(long index, double value) {
        Lanes.offHeap(segment).set(ValueLayout.JAVA_DOUBLE_UNALIGNED, offset + index * Double.BYTES, value);
    }

    /**
     * Sets the first entries to one value.
     *
     * @param count how many
     * @param value the value
     */
    public void fill(int count, double value) {
        int bytes = Lanes.wholeBytes(count);
        PanelLoops.fill(this, value, bytes);
        for (int i = bytes / Double.BYTES; i < count; i++) {
            set(i, value);
        }
    }

    /**
     * Copies entries from another strip.
     *
     * @param source where they come from
     * @param count how many
     */
    public void copyFrom(Strip source, long count) {
        copyFrom(0, source, count);
    }

    /**
     * Copies entries from another strip to a later place in this one.
     *
     * @param index where the first goes, counted from this strip's start
     * @param source where they come from
     * @param count how many
     */
    public void copyFrom(long index, Strip source, long count) {
        MemorySegment.copy(source.segment, source.offset, segment, offset + index * Double.BYTES, count * Double.BYTES);
    }

    /**
     * {@return the inner product of the first entries with another strip's}
     *
     * @param other the other strip
     * @param count how many entries
     */
    public double dot(Strip other, int count) {
        return dot(segment, offset, other.segment, other.offset, count);
    }

    /** The offsets are in bytes. */
    static double dot(MemorySegment x, long xOffset, MemorySegment y, long yOffset, int count) {
        int bytes = Lanes.wholeBytes(count);
        double sum = bytes == 0 ? 0 : ArithmeticLoops.dot(x, xOffset, y, yOffset, bytes);
        for (long at = bytes; at < (long) count * Double.BYTES; at += Double.BYTES) {
            sum += x.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, xOffset + at)
                    * y.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, yOffset + at);
        }
        return sum;
    }

    /**
     * Takes the first entries into running statistics.  A NaN makes all four NaN.
     *
     * @param scratch the calling thread's working space
     * @param count how many entries
     * @param running the sum, the sum of squares, the least entry and the greatest
     * @param at where those four start
     */
    public void addStatistics(Scratch scratch, int count, double[] running, int at) {
        int bytes = Lanes.wholeBytes(count);
        double[] sums = scratch.lanes;
        long[] extremes = scratch.integerLanes;
        ArithmeticLoops.statistics(this, bytes, sums, extremes);
        long least = extremes[0], greatest = extremes[Lanes.COUNT];
        double sum = 0, squares = 0;
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
            sum += sums[lane];
            squares += sums[Lanes.COUNT + lane];
            least = Math.min(least, extremes[lane]);
            greatest = Math.max(greatest, extremes[Lanes.COUNT + lane]);
        }
        // Only a NaN among the entries makes the squares NaN.
        add(
                running,
                at,
                sum,
                squares,
                Double.isNaN(squares) ? squares : Double.longBitsToDouble(ArithmeticLoops.ordered(least)),
                Double.isNaN(squares) ? squares : Double.longBitsToDouble(ArithmeticLoops.ordered(greatest)));
        for (int i = bytes / Double.BYTES; i < count; i++) {
            double entry = get(i);
            add(running, at, entry, entry * entry, entry, entry);
        }
    }

    private static void add(double[] running, int at, double sum, double squares, double least, double greatest) {
        running[at] += sum;
        running[at + 1] += squares;
        running[at + 2] = Math.min(least, running[at + 2]);
        running[at + 3] = Math.max(greatest, running[at + 3]);
    }

    void zero(int from, int to) {
        for (int i = from; i < to; i++) {
            set(i, 0);
        }
    }

    void copyFrom(double[] source, int from, int count) {
        MemorySegment.copy(source, from, segment, ValueLayout.JAVA_DOUBLE_UNALIGNED, offset, count);
    }

    void copyTo(double[] target, int from, int count) {
        MemorySegment.copy(segment, ValueLayout.JAVA_DOUBLE_UNALIGNED, offset, target, from, count);
    }
}
