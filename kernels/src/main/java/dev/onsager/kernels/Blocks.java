package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;

/** Copies, scalings and products of blocks, on the calling thread. */
final class Blocks {
    /** The rows of the multiply tile. */
    static final int TILE_ROWS = (Lanes.LARGE_TILES ? 3 : 2) * COUNT;

    private Blocks() {}

    /** The rows of a scratch matrix: whole vectors at any width. */
    static int padded(long rows) {
        return Math.toIntExact((rows + 7) & -8);
    }

    /** Either tile may be transposed. */
    static void copy(Tile from, Tile to, int rows, int columns) {
        if (from.isTransposed() && from.stride == Double.BYTES) {
            copyColumns(from.transpose(), to.transpose(), /* rows= */ columns, /* columns= */ rows);
            from.transpose();
            to.transpose();
        } else {
            copyColumns(from, to, rows, columns);
        }
    }

    private static void copyColumns(Tile from, Tile to, int rows, int columns) {
        if (!to.isTransposed() && rows >= COUNT) {
            BlockLoops.copy(from, to, rows, columns, 0);
            return;
        }
        int grouped = to.isTransposed() && rows > 0 ? columns & -4 : 0;
        for (int column = 0; column < grouped; column += 4) {
            BlockLoops.copyFourToRows(from, to, rows, column);
        }
        BlockLoops.copyEntries(from, to, rows, grouped, columns, 0);
    }

    /** Copies the lower triangle, and touches nothing else. Either tile may be transposed. */
    static void copyLower(Tile from, Tile to, int size) {
        int vectorised = from.isTransposed() || to.isTransposed() ? 0 : Math.max(0, size - COUNT + 1);
        BlockLoops.copy(from, to, size, vectorised, 1);
        BlockLoops.copyEntries(from, to, size, vectorised, size, 1);
    }

    static void zero(Tile a, int rows, int columns) {
        if (rows >= COUNT) {
            BlockLoops.zero(a, rows, columns);
            return;
        }
        for (int j = 0; j < columns && rows > 0; j++) {
            for (int i = 0; i < rows; i++) {
                a.set(i, j, 0);
            }
        }
    }

    static void identity(Tile a, int rows, int columns) {
        zero(a, rows, columns);
        for (int j = 0; j < Math.min(rows, columns); j++) {
            a.set(j, j, 1);
        }
    }

    /** Sets column {@code target} of B to α times column {@code source} of A, which may be the same. */
    static void scale(double alpha, Tile a, int source, Tile b, int target, int rows) {
        if (rows >= COUNT) {
            BlockLoops.scale(alpha, a.segment, a.column(source), b.segment, b.column(target), rows, a.vectorBytes);
            return;
        }
        for (int i = 0; i < rows; i++) {
            b.set(i, target, alpha * a.get(i, source));
        }
    }

    static void scale(double alpha, Tile a, int rows, int columns) {
        for (int j = 0; j < columns && alpha != 1; j++) {
            scale(alpha, a, j, a, j, rows);
        }
    }

    /** C += α·A·B, for columns of at least one vector and a depth of at least 1. B may be transposed. */
    static void multiply(double alpha, Tile a, Tile b, Tile c, int rows, int columns, int depth) {
        int top = wholeTileRows(rows);
        if (top > 0) {
            multiplyTiles(alpha, a, a.offset, TILE_ROWS * 8L, b, c, 0, top / TILE_ROWS, TILE_ROWS, columns, depth);
        }
        for (int height; top < rows; top += height) {
            height = rows - top > TILE_ROWS ? TILE_ROWS - COUNT : rows - top;
            multiplyTiles(alpha, a, a.offset + top * 8L, 0, b, c, top, 1, height, columns, depth);
        }
    }

    /** The rows that go in tiles of full height. They leave none, or more than one vector, or all. */
    static int wholeTileRows(int rows) {
        int rest = rows % TILE_ROWS;
        return Math.max(0, rows - rest - (rest > 0 && rest <= COUNT ? TILE_ROWS : 0));
    }

    /**
     * Some tiles of one height from C's row {@code top} on. A's start at byte {@code first}, and are {@code next}
     * apart.
     */
    static void multiplyTiles(
            double alpha,
            Tile a,
            long first,
            long next,
            Tile b,
            Tile c,
            int top,
            int tiles,
            int height,
            int columns,
            int depth) {
        long at = c.offset + top * 8L;
        if (height <= 2 * COUNT) {
            MultiplyLoops.add2x4(alpha, a, first, next, b, c, at, tiles, height, columns, depth);
        } else {
            MultiplyLoops.add3x4(alpha, a, first, next, b, c, at, tiles, height, columns, depth);
        }
    }
}
