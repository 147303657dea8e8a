package dev.onsager.kernels;

import java.util.Arrays;

/**
 * Where the columns of a factorisation lie. Each has a slot, and neighbouring slots of one panel are evenly spaced. The
 * rows are cut into parts by their number alone, so that sums over them do not depend on the threads.
 */
abstract class ColumnStore {
    /** The slot of a column that is generated again for each pass. */
    static final int UNSTORED = -1;

    /** How often a pass has read the columns. */
    long readings;

    private int[] slots = new int[8];
    private int size;

    abstract long rows();

    /** The rows of each part, a multiple of {@link Tiles#ROWS}. */
    abstract long partRows();

    /** The most rows, from the start of a part or of a tile, that lie one after another in a column. */
    abstract int tileRows();

    /** The rows to work on at a time, in whole tiles, when this many columns should stay in the cache. */
    abstract int blockRows(int columns, boolean streamed);

    /** One past the last slot of the panel that holds a slot. */
    abstract int panelEnd(int slot);

    /** Points a tile at a slot's entry in a row of a part. */
    abstract Tile locate(int slot, int part, long row, Tile tile);

    /**
     * The rows to compute with, out of {@code count}: more where zeros pad them, and fewer where a column ends early.
     */
    int usedRows(int slot, int count) {
        return count;
    }

    /**
     * Whether a pass that forms or measures so many columns should stream the others, instead of taking them in tiles.
     */
    boolean streams(int width) {
        return false;
    }

    /** Whether a block is one tile, long enough that a few combinations are best formed by streaming its columns. */
    boolean hasLongColumns() {
        return false;
    }

    /** What generates an unstored column. */
    Source source(int column) {
        throw new IllegalStateException("column " + column + " is stored");
    }

    /** Gives an unstored column a slot, since its entries are about to change. */
    void materialise(int column) {}

    /**
     * Multiplies a stored column by the power of two that brings its largest entry near 1, and returns that; 1 for
     * zeros.
     */
    final double normalise(int column, Tile tile) {
        double largest = scale(column, tile, 1);
        if (!Double.isFinite(largest)) {
            throw new PivotException(slots[column], "an entry is " + largest);
        }
        double factor = ScaledCopy.normaliser(largest);
        if (factor != 1) {
            var _ = scale(column, tile, factor);
        }
        return factor;
    }

    /** Returns the largest magnitude before the scaling. */
    private double scale(int column, Tile tile, double factor) {
        double largest = 0;
        for (int part = 0; part < parts(); part++) {
            long rows = Math.min(partRows(), rows() - part * partRows());
            for (long row = 0; row < rows; row += tileRows()) {
                locate(slots[column], part, row, tile);
                int count = (int) Math.min(tileRows(), rows - row);
                // Most columns that come here are all 0, which this finds at the speed of memory.
                for (int i = tile.isZero(count) ? count : 0; i < count; i++) {
                    largest = Math.max(largest, Math.abs(tile.get(i, 0)));
                    tile.set(i, 0, factor * tile.get(i, 0));
                }
            }
        }
        return largest;
    }

    final int parts() {
        return (int) Math.max(1, Math.ceilDiv(rows(), Math.max(1, partRows())));
    }

    final int size() {
        return size;
    }

    final int slot(int column) {
        return slots[column];
    }

    final void setSlot(int column, int slot) {
        slots[column] = slot;
    }

    final void add(int slot) {
        slots = size < slots.length ? slots : Arrays.copyOf(slots, 2 * size);
        slots[size++] = slot;
    }

    void remove(int column) {
        System.arraycopy(slots, column + 1, slots, column, --size - column);
    }

    /** How many columns from one on, and before {@code end}, can be read as one matrix. */
    final int run(int column, int end) {
        int first = slots[column], count = 1;
        int most = first == UNSTORED ? end - column : Math.min(end - column, panelEnd(first) - first);
        while (count < most && slots[column + count] == (first == UNSTORED ? UNSTORED : first + count)) {
            count++;
        }
        return count;
    }
}
