package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The off-heap memory of {@link Coordinates}. Each result takes the next free place, and closing a scope frees all that
 * was made inside it, so a loop needs no more memory than one of its turns. What must last longer goes into a
 * {@link CoordinateList}. Not for use by two threads at once, and neither is anything made from it.
 */
public final class Scratchpad {
    private static final long LEAST_BYTES = 1 << 14;

    final Workers workers;
    final SegmentAllocator allocator;

    private MemorySegment memory = MemorySegment.NULL;
    private long used;
    private Scope current = new Scope(null);
    final Scope outermost = current;

    /**
     * A stretch of work whose coordinates are not needed after it. Scopes must close in the reverse order of opening.
     */
    public final class Scope implements AutoCloseable {
        private final @Nullable Scope outer;
        private final long sizeBefore = memory.byteSize(), usedBefore = used;
        boolean closed;

        private Scope(@Nullable Scope outer) {
            this.outer = outer;
        }

        @Override
        public void close() {
            if (!equals(current)) {
                throw new IllegalStateException("only the innermost open scope can be closed");
            }
            closed = true;
            // Memory that was taken since holds nothing from before.
            used = memory.byteSize() == sizeBefore ? usedBefore : 0;
            current = Objects.requireNonNull(outer);
        }
    }

    /**
     * Creates an empty scratchpad.
     *
     * @param workers the threads and working space for everything made from it
     * @param allocator gives off-heap memory and may be called from those threads, unless it is confined; it need not
     *     be zeroed
     */
    public Scratchpad(Workers workers, SegmentAllocator allocator) {
        this.workers = workers;
        this.allocator = allocator;
    }

    /** {@return a new innermost scope} */
    public Scope scope() {
        current = new Scope(current);
        return current;
    }

    /**
     * {@return a vector of zeros}
     *
     * @param size how many
     */
    public Coordinates zeros(int size) {
        Coordinates zeros = blank(size);
        zeros.entries().fill((byte) 0);
        return zeros;
    }

    /**
     * {@return a copy of some numbers}
     *
     * @param entries the numbers
     */
    public Coordinates of(double... entries) {
        Coordinates copy = blank(entries.length);
        MemorySegment.copy(entries, 0, copy.entries(), ValueLayout.JAVA_DOUBLE, 0, entries.length);
        return copy;
    }

    /**
     * {@return a vector from a formula}
     *
     * @param size its length
     * @param entry gives each entry from its place, and is called in order
     */
    public Coordinates generate(int size, IntToDoubleFunction entry) {
        Coordinates result = blank(size);
        MemorySegment entries = result.entries();
        for (int i = 0; i < size; i++) {
            entries.setAtIndex(ValueLayout.JAVA_DOUBLE, i, entry.applyAsDouble(i));
        }
        return result;
    }

    /**
     * {@return a vector that is 0 but for its last entry}
     *
     * @param place of that entry
     * @param value that entry
     */
    public Coordinates unit(int place, double value) {
        Coordinates unit = zeros(place + 1);
        unit.entries().setAtIndex(ValueLayout.JAVA_DOUBLE, place, value);
        return unit;
    }

    /**
     * {@return the first standard normals of a stream}
     *
     * @param stream the stream
     * @param size how many
     */
    public Coordinates normals(RandomStream stream, int size) {
        Coordinates normals = blank(size);
        stream.normals(workers, normals.entries());
        return normals;
    }

    Coordinates blank(int size) {
        long bytes = (long) size * Double.BYTES;
        if (used + bytes >= memory.byteSize()) {
            memory = allocator.allocate(
                    Math.max(LEAST_BYTES, 2 * Long.highestOneBit(Math.max(2 * bytes, memory.byteSize()))), 64);
            Checks.offHeap("the allocator's memory", memory);
            used = 0;
        }
        MemorySegment entries = memory.asSlice(used, bytes);
        used += (bytes + 63) & -64;
        return new Coordinates(this, current, entries);
    }
}
