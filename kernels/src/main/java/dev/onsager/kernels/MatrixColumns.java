package dev.onsager.kernels;

/** The columns of a caller's matrix, factored in place. */
final class MatrixColumns extends ColumnStore {
    private static final int MAX_PARTS = 16;

    /** Half of a second-level cache of 1 MB. */
    private static final int CACHED_DOUBLES = 1 << 16;

    /** Columns that are far apart each take an entry of the address cache, so a tile reads no more than this many. */
    private static final int PANEL = 32;

    private final Tile matrix = new Tile();
    private long rows;

    /** Starts with the first {@code done} columns. */
    void reset(Tile a, long height, int done) {
        matrix.at(a, 0, 0);
        rows = height;
        while (size() > 0) {
            remove(size() - 1);
        }
        for (int slot = 0; slot < done; slot++) {
            add(slot);
        }
    }

    @Override
    long rows() {
        return rows;
    }

    @Override
    long partRows() {
        long blocks = Math.ceilDiv(rows(), 2048);
        return Math.ceilDiv(rows(), (long) Tiles.ROWS * Math.clamp(blocks / 4 * 2, blocks > 1 ? 2 : 1, MAX_PARTS))
                * Tiles.ROWS;
    }

    @Override
    int tileRows() {
        return 4096;
    }

    /** Memory is read fastest in long runs, so a block has 512 rows or more even when that overfills the cache. */
    @Override
    int blockRows(int columns, boolean streamed) {
        return Math.clamp(
                Integer.highestOneBit(CACHED_DOUBLES / Math.max(1, columns)), streamed ? 2048 : 512, tileRows());
    }

    /** One new column does too little arithmetic to repay tiles. */
    @Override
    boolean streams(int width) {
        return width == 1;
    }

    @Override
    int panelEnd(int slot) {
        return (slot / PANEL + 1) * PANEL;
    }

    @Override
    Tile locate(int slot, int part, long row, Tile tile) {
        return tile.at(matrix, part * partRows() + row, slot);
    }
}
