package dev.onsager.engine.span;

import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.RandomStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one trial's or population's {@link Coordinates}. Each result takes the next free place, and closing a
 * scope frees all that was made inside it. What must last longer goes into a {@link CoordinateList}.
 */
public final class Scratchpad {
    final Workspace workspace;

    private MemorySegment memory = MemorySegment.NULL;
    private long used;
    private Scope current = new Scope(null);
    final Scope outermost = current;

    /** A stretch of work whose coordinates are not needed after it. */
    public final class Scope implements AutoCloseable {
        private final @Nullable Scope outer;
        private final long sizeBefore = memory.byteSize(), usedBefore = used;
        boolean closed;

        private Scope(@Nullable Scope outer) {
            this.outer = outer;
        }

        @Override
        public void close() {
            closed = true;
            // Memory that was taken since holds nothing from before.
            used = memory.byteSize() == sizeBefore ? usedBefore : 0;
            current = Objects.requireNonNull(outer);
        }
    }

    public Scratchpad(Workspace workspace) {
        this.workspace = workspace;
    }

    public Scope scope() {
        current = new Scope(current);
        return current;
    }

    public Coordinates zeros(int size) {
        Coordinates zeros = blank(size);
        zeros.entries().fill((byte) 0);
        return zeros;
    }

    public Coordinates of(double... entries) {
        Coordinates copy = blank(entries.length);
        MemorySegment.copy(entries, 0, copy.entries(), ValueLayout.JAVA_DOUBLE, 0, entries.length);
        return copy;
    }

    public Coordinates generate(int size, IntToDoubleFunction entry) {
        Coordinates result = blank(size);
        MemorySegment entries = result.entries();
        for (int i = 0; i < size; i++) {
            entries.setAtIndex(ValueLayout.JAVA_DOUBLE, i, entry.applyAsDouble(i));
        }
        return result;
    }

    /** The vector that is {@code value} at one place. */
    public Coordinates unit(int place, double value) {
        return of(value).shifted(place);
    }

    /** The first standard normals of a stream. */
    public Coordinates normals(RandomStream stream, int size) {
        Coordinates normals = blank(size);
        stream.normals(workspace.workers(), normals.entries());
        return normals;
    }

    Coordinates blank(int size) {
        long bytes = (long) size * Double.BYTES;
        if (used + bytes >= memory.byteSize()) {
            memory = workspace.allocate(
                    4 * Long.highestOneBit(Math.max(Math.max(bytes, memory.byteSize() / 2), 4096)), 64);
            used = 0;
        }
        MemorySegment entries = memory.asSlice(used, bytes);
        used += (bytes + 63) & -64;
        return new Coordinates(this, current, entries);
    }
}
