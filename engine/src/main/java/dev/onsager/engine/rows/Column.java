package dev.onsager.engine.rows;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A vector that {@link Rows} has promised to compute. It is counted by reference: one that is released before its pass
 * runs lives only in cache, a block at a time.
 */
public final class Column {

    private final Rows rows;
    int references = 1;

    /** Its memory, if it has any. */
    @Nullable
    MemorySegment buffer;

    /** Otherwise, its place among each thread's block buffers. */
    int slot;

    Column(Rows rows) {
        this.rows = rows;
    }

    public Rows rows() {
        return rows;
    }

    public Column retain() {
        references++;
        return this;
    }

    public void release() {
        if (--references == 0) {
            rows.released(this);
        }
    }

    /** Its entries, computed now if they were not yet. Valid until it is released. */
    public MemorySegment entries() {
        rows.flush();
        return Objects.requireNonNull(buffer).asSlice(0, rows.length() * Double.BYTES);
    }
}
