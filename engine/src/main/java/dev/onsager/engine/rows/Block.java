package dev.onsager.engine.rows;

import dev.onsager.kernels.Panel;
import dev.onsager.kernels.RowBlock;
import dev.onsager.kernels.Scratch;
import dev.onsager.kernels.Strip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The rows that one thread is working on, and the cache-sized buffers of the columns that never reach memory. */
final class Block {
    final Panel in = new Panel();
    final Panel out = new Panel();

    @SuppressWarnings("NullAway.Init") // Set for each block of rows.
    RowBlock source;

    @SuppressWarnings("NullAway.Init")
    Scratch scratch;

    int count;
    /** The running sums of the part that these rows belong to. */
    double[] sums = {};
    /** How often the current loop has gone round. */
    int repeats;

    private final Arena arena;
    private final List<MemorySegment> slots = new ArrayList<>();

    Block(Arena arena) {
        this.arena = arena;
    }

    /** Columns are padded to whole vectors, so operations that keep rows apart need no tail. */
    int padded() {
        return (count + 7) & -8;
    }

    /** A column's entries here. It takes the place of what {@link #out} pointed to. */
    Strip strip(Column column) {
        return point(out, column).column(0);
    }

    Panel point(Panel panel, Column column) {
        return add(panel.clear(), column);
    }

    Panel point(Panel panel, Column[] columns) {
        panel.clear();
        for (Column column : columns) {
            add(panel, column);
        }
        return panel;
    }

    private Panel add(Panel panel, Column column) {
        if (column.buffer != null) {
            return panel.add(column.buffer, source.first());
        }
        while (column.slot >= slots.size()) {
            slots.add(arena.allocate((long) RowBlock.MAX_ROWS * Double.BYTES, 64));
        }
        return panel.add(slots.get(column.slot), 0);
    }
}
