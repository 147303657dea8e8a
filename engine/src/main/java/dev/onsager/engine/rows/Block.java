package dev.onsager.engine.rows;

import dev.onsager.kernels.Panel;
import dev.onsager.kernels.Scratch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The rows that one thread is working on, and the cache-sized buffers of the columns that never reach memory. */
final class Block {
    /** Long enough to hide a kernel call, short enough that a hundred columns stay in the second-level cache. */
    static final int ROWS = 1024;

    final Scratch scratch;
    final Panel in = new Panel();
    final Panel out = new Panel();

    long row;
    int count;

    /** Which of a sweep's separately summed parts the rows belong to. */
    int part;

    /** How often the current loop has gone round. */
    int repeats;

    private final Arena arena;

    private MemorySegment[] slots = {};

    Block(Arena arena) {
        this.arena = arena;
        scratch = new Scratch(arena);
    }

    /** Columns are padded to whole vectors, so operations that keep rows apart need no tail. */
    int padded() {
        return (count + 7) & -8;
    }

    Panel point(Panel panel, Column[] columns) {
        panel.clear();
        for (Column column : columns) {
            if (column.buffer != null) {
                panel.add(column.buffer, row);
            } else {
                panel.add(slot(column.slot), 0);
            }
        }
        return panel;
    }

    MemorySegment slot(int index) {
        while (index >= slots.length) {
            slots = Arrays.copyOf(slots, slots.length + 1);
            slots[slots.length - 1] = buffer();
        }
        return slots[index];
    }

    private MemorySegment buffer() {
        return arena.allocate((long) ROWS * Double.BYTES, 64);
    }
}
