package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Short columns of any lengths, in panels that are each as tall as their own longest column. Missing entries are 0. */
final class RaggedColumns extends ColumnStore implements Triangular.Factor {
    static final int PANEL = 32;

    private static final class Panel {
        MemorySegment memory = MemorySegment.NULL;
        int stride, width;

        /** The rows in use, padded. */
        int rows;
    }

    private final SegmentAllocator allocator;
    private final List<Panel> panels = new ArrayList<>();
    private final Tile tile = new Tile();
    private final Strip strip = new Strip();

    /** For each column, the longest up to it. */
    private int[] longest = new int[8];

    RaggedColumns(SegmentAllocator allocator) {
        this.allocator = allocator;
    }

    /** Adds a column of zeros, and returns where to write its first {@code length} entries. */
    Strip addColumn(int length) {
        int column = size(), place = column % PANEL;
        if (column == panels.size() * PANEL) {
            panels.add(new Panel());
        }
        longest = column < longest.length ? longest : Arrays.copyOf(longest, 2 * column);
        longest[column] = Math.max(length, (int) rows());
        Panel panel = panels.get(column / PANEL);
        panel.rows = Tiles.padded(longest[column]);
        if (panel.rows > panel.stride || place == panel.width) {
            // The first panel starts narrow, since many matrices have few columns.
            int width = column >= PANEL ? PANEL : place < panel.width ? panel.width : Math.clamp(4L * place, 2, PANEL);
            // Columns mostly grow at a steady rate, so leave room for the rest of the panel at the rate so far.
            int rows = Tiles.padded(panel.rows + Math.min(8, longest[column] / (column + 1L) + 1) * (width - place));
            // Few different sizes let an allocator reuse its memory.
            int unit = Integer.highestOneBit(rows) / 16;
            grow(panel, place, width, Math.max(panel.stride, Math.ceilDiv(rows, unit) * unit + 8));
        }
        add(column);
        strip.at(panel.memory, (long) place * panel.stride).fill(panel.stride, 0);
        return strip;
    }

    void truncate(int count) {
        while (size() > count) {
            remove(size() - 1);
        }
    }

    /** The length of the longest of the first {@code count} columns. */
    int longest(int count) {
        return count == 0 ? 0 : longest[count - 1];
    }

    Strip column(int column) {
        return locate(0, column, tile).strip(0, 0, strip);
    }

    @Override
    public Tile locate(int row, int column, Tile corner) {
        Panel panel = panels.get(column / PANEL);
        return corner.at(panel.memory, (long) (column % PANEL) * panel.stride + row, panel.stride);
    }

    @Override
    Tile locate(int slot, int part, long row, Tile corner) {
        return locate((int) row, slot, corner);
    }

    @Override
    long rows() {
        return longest(size());
    }

    @Override
    long partRows() {
        return tileRows();
    }

    @Override
    int tileRows() {
        return Math.max(Tiles.ROWS, Tiles.padded(rows()));
    }

    @Override
    int blockRows(int columns, boolean streamed) {
        return tileRows();
    }

    @Override
    int usedRows(int slot, int count) {
        return Math.min(Tiles.padded(count), panels.get(slot / PANEL).rows);
    }

    @Override
    int panelEnd(int slot) {
        return (slot / PANEL + 1) * PANEL;
    }

    private void grow(Panel panel, int columns, int width, int stride) {
        MemorySegment memory = allocator.allocate((long) width * stride * Double.BYTES, 64);
        for (long j = 0; j < columns; j++) {
            strip.at(memory, j * stride).fill(stride, 0);
            MemorySegment.copy(
                    panel.memory,
                    j * panel.stride * Double.BYTES,
                    memory,
                    j * stride * Double.BYTES,
                    (long) panel.stride * Double.BYTES);
        }
        panel.memory = memory;
        panel.stride = stride;
        panel.width = width;
    }
}
