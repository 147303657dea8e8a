package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;

/**
 * One thread's products of up to {@link Cursor#COLUMNS} columns with one vector or two. A vector is a tile's first
 * column, and one with an entry for each column may have any stride.
 * The {@code gap} is that of {@link GemvLoops}; more than 1 needs rows for a whole vector.
 */
final class GemvBlock {

    /** The weights of the columns, or their inner products; a second column has those for a second vector. */
    final Tile numbers = new Tile();

    GemvBlock(Workers workers) {
        numbers.at(new WorkMatrix(workers).tile(Cursor.COLUMNS + 8L, 2), 0, 0);
    }

    /** y += α·A·x. */
    void add(double alpha, Tile a, int rows, int count, int gap, Tile x, Tile y) {
        loadWeights(alpha, x, count, 0);
        if (rows >= COUNT) {
            GemvLoops.add8x1(a, rows, count, gap, numbers, y);
            return;
        }
        for (int i = 0; i < rows; i++) {
            double sum = y.get(i, 0);
            for (int c = 0; c < count; c++) {
                sum = Lanes.fma(a.get(i, c), numbers.get(c, 0), sum);
            }
            y.set(i, 0, sum);
        }
    }

    /** y += α·A·x and v += α·A·u. */
    void add(double alpha, Tile a, int rows, int count, int gap, Tile x, Tile y, Tile u, Tile v) {
        if (rows < COUNT) {
            add(alpha, a, rows, count, gap, x, y);
            add(alpha, a, rows, count, gap, u, v);
            return;
        }
        loadWeights(alpha, x, count, 0);
        loadWeights(alpha, u, count, 1);
        GemvLoops.add4x2(a, rows, count, gap, numbers, y, v);
    }

    /** y = α·Aᵀ·x, or y += α·Aᵀ·x if it {@code adds}. */
    void multiplyTransposed(double alpha, Tile a, int rows, int count, int gap, Tile x, Tile y, boolean adds) {
        dots(a, rows, count, gap, x);
        if (!adds && !y.isTransposed() && gap == 1) {
            Blocks.scale(alpha, numbers, 0, y, 0, count);
        } else {
            GemvLoops.spread(alpha, numbers, 1, 0, count, gap, y, adds);
        }
    }

    /** The same, and v from u. */
    void multiplyTransposed(
            double alpha, Tile a, int rows, int count, int gap, Tile x, Tile y, Tile u, Tile v, boolean adds) {
        if (rows < COUNT) {
            multiplyTransposed(alpha, a, rows, count, gap, x, y, adds);
            multiplyTransposed(alpha, a, rows, count, gap, u, v, adds);
            return;
        }
        GemvLoops.dots4x2(a, rows, count, gap, x, u, numbers);
        GemvLoops.spread(alpha, numbers, 2, 0, count, gap, y, adds);
        GemvLoops.spread(alpha, numbers, 2, 1, count, gap, v, adds);
    }

    /** Leaves Aᵀ·x in {@link #numbers}. */
    void dots(Tile a, int rows, int count, int gap, Tile x) {
        if (rows >= COUNT) {
            GemvLoops.dots8x1(a, rows, count, gap, x, numbers);
            return;
        }
        for (int c = 0; c < count; c++) {
            double sum = 0;
            for (int i = 0; i < rows; i++) {
                sum = Lanes.fma(a.get(i, c), x.get(i, 0), sum);
            }
            numbers.set(c, 0, sum);
        }
    }

    private void loadWeights(double alpha, Tile x, int count, int column) {
        if (x.isTransposed()) {
            for (int c = 0; c < count; c++) {
                numbers.set(c, column, alpha * x.get(c, 0));
            }
        } else {
            Blocks.scale(alpha, x, 0, numbers, column, count);
        }
        for (int c = count; c % 8 != 0; c++) {
            numbers.set(c, column, 0);
        }
    }
}
