package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.HAS_FMA;
import static dev.onsager.kernels.Lanes.L;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

/** One thread's products of up to {@link GemvLoops#BATCH} columns with one vector or two. A vector is a tile's first column. */
final class GemvBlock {
    private static final int BATCH = GemvLoops.BATCH;

    /** One for each column; the second vector's follow. */
    final double[] weights = new double[2 * BATCH + 8];

    private final double[] lanes = new double[(2 * BATCH + 8) * COUNT];

    /** y += α·A·x, where x may be a row. */
    void add(double alpha, Tile a, int rows, int count, Tile x, Tile y) {
        loadWeights(alpha, x, count, 0);
        addWeighted(a, rows, count, y);
    }

    /** y += α·A·x and v += α·A·u. */
    void add(double alpha, Tile a, int rows, int count, Tile x, Tile y, Tile u, Tile v) {
        if (rows < COUNT) {
            add(alpha, a, rows, count, x, y);
            add(alpha, a, rows, count, u, v);
            return;
        }
        loadWeights(alpha, x, count, 0);
        loadWeights(alpha, u, count, BATCH);
        for (int c = count; c % 4 != 0; c++) {
            weights[c] = weights[BATCH + c] = 0;
        }
        GemvLoops.add4x2(a, rows, count, weights, y, v);
    }

    /** y += A·{@link #weights}. */
    void addWeighted(Tile a, int rows, int count, Tile y) {
        if (rows >= COUNT) {
            for (int c = count; c % 8 != 0; c++) {
weights[c] = 0;
}
            GemvLoops.add8x1(a, rows, count, weights, y);
            return;
        }
        for (int i = 0; i < rows; i++) {
            double sum = y.get(i, 0);
            for (int c = 0; c < count; c++) {
                sum = Lanes.fma(a.get(i, c), weights[c], sum);
            }
            y.set(i, 0, sum);
        }
    }

    /** y += α·Aᵀ·x. */
    void addTransposed(double alpha, Tile a, int rows, int count, Tile x, Tile y) {
        addSums(alpha, dots(a, rows, count, x), 0, count, y);
    }

    /** y += α·Aᵀ·x and v += α·Aᵀ·u. */
    void addTransposed(double alpha, Tile a, int rows, int count, Tile x, Tile y, Tile u, Tile v) {
        if (rows < COUNT) {
            addTransposed(alpha, a, rows, count, x, y);
            addTransposed(alpha, a, rows, count, u, v);
            return;
        }
        GemvLoops.dots4x2(a, rows, count, x, u, lanes);
        int second = (count + 3) & -4;
        HeapLoops.sumLanes(lanes, 2 * second);
        addSums(alpha, lanes, 0, count, y);
        addSums(alpha, lanes, second, count, v);
    }

    /** Aᵀ·x, valid until the next call. */
    double[] dots(Tile a, int rows, int count, Tile x) {
        if (rows >= COUNT) {
            GemvLoops.dots8x1(a, rows, count, x, lanes);
            HeapLoops.sumLanes(lanes, count);
            return lanes;
        }
        for (int c = 0; c < count; c++) {
            double sum = 0;
            for (int i = 0; i < rows; i++) {
                sum = Lanes.fma(a.get(i, c), x.get(i, 0), sum);
            }
            lanes[c] = sum;
        }
        return lanes;
    }

    private void loadWeights(double alpha, Tile x, int count, int at) {
        int whole = x.isTransposed() ? 0 : count & -COUNT;
        GemvLoops.loadWeights(alpha, x, whole, weights, at);
        for (int c = whole; c < count; c++) {
            weights[at + c] = alpha * x.get(c, 0);
        }
    }

    private static void addSums(double alpha, double[] sums, int from, int count, Tile y) {
        int whole = count & -COUNT;
        GemvLoops.addSums(alpha, sums, from, whole, y);
        for (int c = whole; c < count; c++) {
            y.set(c, 0, y.get(c, 0) + alpha * sums[from + c]);
        }
    }
}
