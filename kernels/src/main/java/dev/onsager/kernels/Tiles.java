package dev.onsager.kernels;

import java.util.Arrays;

/** One thread's matrix products on blocks that are in cache, cut into the register tiles that this processor has. */
final class Tiles {
    /** A number of rows that every tile divides: four of the widest vectors. */
    static final int ROWS = 32;

    /** The most right-hand columns in a tile of inner products. */
    private static final int WIDEST_DOTS = !Lanes.HAS_FMA ? 1 : Lanes.MANY_REGISTERS ? 4 : 3;

    /** Blocks of this shape are read several times, and fit the first-level cache. */
    private static final int DOT_ROWS = 256, DOT_COLUMNS = 8;

    private final Tile left = new Tile(), right = new Tile();

    /** Keeps the compiler from dropping the reads of {@link #touch}. */
    long touched;

    /** One vector of partial sums for each inner product; all 0 between uses. */
    private double[] lanes = {};

    private boolean lanesInUse;

    static int padded(long rows) {
        return Math.toIntExact((rows + ROWS - 1) & -ROWS);
    }

    /** C += A·W, where column j of W starts at {@code at + j * gap}. */
    static void addProduct(Tile a, int rows, int depth, double[] w, int at, int gap, Tile c, int outputs) {
        long whole = Lanes.wholeBytes(rows);
        for (int j = 0; j < outputs && depth > 0; j += 4) {
            int width = Math.min(4, outputs - j), last = j + width - 1, from = at + j * gap;
            boolean narrow = width > 2 && !Lanes.MANY_REGISTERS;
            long tiled = Lanes.HAS_FMA ? whole & -((narrow ? 2L : 4L) * Lanes.BYTES) : 0;
            if (tiled > 0 && width == 1) {
                ProductLoops.add4x1(a, 0, tiled, depth, w, from, gap, c, j);
            } else if (tiled > 0 && width == 2) {
                ProductLoops.add4x2(a, 0, tiled, depth, w, from, gap, c, j);
            } else if (tiled > 0 && narrow) {
                ProductLoops.add2x4(a, 0, tiled, depth, w, from, gap, c, j, last);
            } else if (tiled > 0) {
                ProductLoops.add4x4(a, 0, tiled, depth, w, from, gap, c, j, last);
            }
            if (tiled < whole) {
                ProductLoops.add1x4(a, tiled, whole, depth, w, from, gap, c, j, last);
            }
        }
        for (int row = rows & -Lanes.COUNT; row < rows; row++) {
            for (int j = 0; j < outputs; j++) {
                double sum = c.get(row, j);
                for (int k = 0; k < depth; k++) {
                    sum = Lanes.fma(a.get(row, k), w[at + k + j * gap], sum);
                }
                c.set(row, j, sum);
            }
        }
    }

    /** Starts {@code count} inner products at 0. */
    void beginDots(int count) {
        // Summing works on whole groups of eight vectors.
        lanes = HeapVectors.atLeast(lanes, (count + 8L) * Lanes.COUNT);
        if (lanesInUse) {
            // The last use was cancelled.
            Arrays.fill(lanes, 0);
        }
        lanesInUse = true;
    }

    /**
     * Adds column i of A times column j of B to the inner product at {@code at + i + j * gap}, for j from {@code from}.
     */
    void addDots(Tile a, int rows, int count, Tile b, int from, int to, int at, int gap) {
        if (to - from <= (Lanes.MANY_REGISTERS ? 1 : WIDEST_DOTS)) {
            addDotsInCache(a, rows, count, b, from, to, at, gap);
            return;
        }
        for (int top = 0; top < rows; top += DOT_ROWS) {
            for (int i = 0; i < count; i += DOT_COLUMNS) {
                addDotsInCache(
                        left.at(a, top, i),
                        Math.min(DOT_ROWS, rows - top),
                        Math.min(DOT_COLUMNS, count - i),
                        right.at(b, top, 0),
                        from,
                        to,
                        at + i,
                        gap);
            }
        }
    }

    private void addDotsInCache(Tile a, int rows, int count, Tile b, int from, int to, int at, int gap) {
        long bytes = Lanes.wholeBytes(rows);
        for (int j = from, width; j < to && bytes > 0; j += width) {
            // One column left over would go slower than two tiles of nearly equal width.
            width = to - j == WIDEST_DOTS + 1 ? (to - j + 1) / 2 : Math.min(WIDEST_DOTS, to - j);
            switch (width) {
                case 1 -> DotLoops.dots4x1(a, bytes, count, b, j, lanes, at + j * gap, gap);
                case 2 -> DotLoops.dots4x2(a, bytes, count, b, j, lanes, at + j * gap, gap);
                case 3 -> {
                    if (Lanes.MANY_REGISTERS) {
                        DotLoops.dots4x3(a, bytes, count, b, j, lanes, at + j * gap, gap);
                    } else {
                        DotLoops.dots2x3(a, bytes, count, b, j, lanes, at + j * gap, gap);
                    }
                }
                default -> DotLoops.dots4x4(a, bytes, count, b, j, lanes, at + j * gap, gap);
            }
        }
        for (int row = rows & -Lanes.COUNT; row < rows; row++) {
            for (int j = from; j < to; j++) {
                double y = b.get(row, j);
                for (int i = 0; i < count; i++) {
                    lanes[(at + i + j * gap) * Lanes.COUNT] += a.get(row, i) * y;
                }
            }
        }
    }

    /** As {@link #addDots} of a block with itself, leaving out most products below the diagonal. */
    void addUpperDots(Tile x, int rows, int count, int at, int gap) {
        for (int j = 0; j < count; j += WIDEST_DOTS) {
            int to = Math.min(count, j + WIDEST_DOTS);
            addDots(x, rows, to, x, j, to, at, gap);
        }
    }

    /** Writes the inner products to {@code sums}. */
    void endDots(int count, double[] sums) {
        HeapLoops.sumLanes(lanes, count);
        System.arraycopy(lanes, 0, sums, 0, count);
        // Summing leaves partial results in the first half, and zeros beyond the vectors in use.
        Arrays.fill(lanes, 0, (count + 7) * Lanes.COUNT, 0);
        lanesInUse = false;
    }

    /** Brings some columns from memory into the cache. */
    void touch(Tile a, int rows, int count) {
        int bytes = rows * Double.BYTES;
        // Columns that are packed one after another are one run.
        boolean packed = a.stride <= bytes + 64L;
        for (int j = 0; j < count; j += packed ? count : 1) {
            touched |= DotLoops.touch(a.segment, a.column(j), packed ? (int) ((count - 1) * a.stride) + bytes : bytes);
        }
    }
}
