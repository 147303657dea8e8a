package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reusable list of columns, each a {@link Strip}, with the two operations that the larger routines are written on:
 * inner products and linear combinations over one cache-sized block of rows. The columns may lie in different
 * segments. Not for use by two threads at once.
 */
public final class Panel {
    private static final int GROUP = 4;

    /** The columns whose partial sums are added up together. */
    private static final int BATCH = 32;

    private Strip[] strips = {};
    private int size;

    /** The most right-hand columns in one tile of inner products. */
    private final int widest;

    private final double[] lanes;
    private final double[] tileWeights = new double[GROUP * GROUP];

    /** Creates an empty panel. */
    public Panel() {
        Checks.vectorApi();
        widest = Lanes.LARGE_TILES ? 4 : 2;
        lanes = new double[widest * BATCH * Lanes.COUNT];
    }

    /**
     * Removes all columns.
     *
     * @return this panel
     */
    public Panel clear() {
        size = 0;
        return this;
    }

    /**
     * Appends a column.
     *
     * @param segment off-heap doubles
     * @param index the entry of {@code segment} at which the column starts
     * @return this panel
     */
    public Panel add(MemorySegment segment, long index) {
        if (size + GROUP > strips.length) {
            int old = strips.length;
            strips = Arrays.copyOf(strips, 2 * old + 2 * GROUP);
            Arrays.setAll(strips, i -> i < old ? strips[i] : new Strip());
        }
        strips[size++].at(segment, index);
        return this;
    }

    Panel add(Tile tile, int count) {
        for (int j = 0; j < count; j++) {
            add(tile.segment, tile.column(j) / Double.BYTES);
        }
        return this;
    }

    Panel addAll(Panel other) {
        for (int j = 0; j < other.size; j++) {
            add(other.strips[j].segment, other.strips[j].offset / Double.BYTES);
        }
        return this;
    }

    /** {@return the number of columns} */
    public int size() {
        return size;
    }

    /**
     * Returns one column.
     *
     * @param index its place in the panel
     * @return the panel's own strip, valid until the panel is cleared
     */
    public Strip column(int index) {
        return strips[index];
    }

    /**
     * Adds the inner product of column i of this panel and column j of {@code other} to {@code sums[at + i + j *
     * stride]}, for all i and j.
     *
     * @param other the right-hand columns; should be the smaller panel
     * @param rows the entries in each column
     * @param sums the running totals
     * @param at where the totals start
     * @param stride the distance between the totals of neighbouring columns of {@code other}
     */
    public void addDots(Panel other, int rows, double[] sums, int at, int stride) {
        addDots(other, 0, other.size, size, rows, sums, at, stride);
    }

    private void addDots(Panel other, int from, int to, int count, int rows, double[] sums, int at, int stride) {
        int bytes = Lanes.wholeBytes(rows);
        padLastGroup();
        for (int top = 0; top < count; top += BATCH) {
            int height = Math.min(BATCH, count - top);
            for (int j = from; j < to; ) {
                // Five columns go faster as three and two than as four and one.
                int width = Math.min(widest, to - j == 5 ? 3 : to - j);
                addBatch(other, top, height, j, width, bytes, sums, at + top + j * stride, stride);
                j += width;
            }
        }
        for (int row = bytes / Double.BYTES; row < rows; row++) {
            for (int j = from; j < to; j++) {
                double y = other.strips[j].get(row);
                for (int i = 0; i < count; i++) {
                    sums[at + i + j * stride] += strips[i].get(row) * y;
                }
            }
        }
    }

    private void addBatch(
            Panel other, int top, int height, int j, int width, int bytes, double[] sums, int at, int stride) {
        int gap = (height + GROUP - 1) & -GROUP;
        for (int i = 0; i < height; i += GROUP) {
            int slot = i * Lanes.COUNT;
            switch (width) {
                case 1 -> PanelLoops.dots4x1(strips, top + i, other.strips, j, bytes, lanes, slot);
                case 2 -> PanelLoops.dots4x2(strips, top + i, other.strips, j, bytes, lanes, slot, gap * Lanes.COUNT);
                case 3 -> PanelLoops.dots4x3(strips, top + i, other.strips, j, bytes, lanes, slot, gap * Lanes.COUNT);
                default -> PanelLoops.dots4x4(strips, top + i, other.strips, j, bytes, lanes, slot, gap * Lanes.COUNT);
            }
        }
        HeapLoops.sumLanes(lanes, width * gap);
        for (int column = 0; column < width; column++) {
            HeapVectors.addMultiple(1, lanes, column * gap, sums, at + column * stride, height);
        }
    }

    /**
     * Adds to each column j of {@code out} the sum over i of {@code weights[at + i + j * stride]} times column i of
     * this panel. An infinity in the last column may give NaN.
     *
     * @param weights the coefficients
     * @param at where they start
     * @param stride the distance between the coefficients of neighbouring outputs
     * @param out the columns added to, none of which may be in this panel
     * @param rows the entries in each column
     */
    public void addCombinations(double[] weights, int at, int stride, Panel out, int rows) {
        padLastGroup();
        addCombinations(0, size, weights, at, stride, out.strips, out.size, rows);
    }

    /**
     * Sets {@code out}'s only column to {@code constant} plus the sum over i of {@code weights[at + i]} times column i
     * of this panel, added in that order.
     *
     * @param constant the first term
     * @param weights the coefficients
     * @param at where they start
     * @param out one column, which may be this panel's first or second
     * @param rows the entries in each column
     */
    public void combine(double constant, double[] weights, int at, Panel out, int rows) {
        Strip target = out.strips[0];
        if (size == 0) {
            target.fill(rows, constant);
            return;
        }
        affine(
                constant,
                weights[at],
                strips[0],
                size > 1 ? weights[at + 1] : 0,
                size > 1 ? strips[1] : null,
                target,
                rows);
        // A short group's padding would turn an infinite term into NaN, so the last terms go one by one.
        int grouped = size > 2 ? size - (size - 2) % GROUP : size;
        if (grouped > 2) {
            addCombinations(2, grouped, weights, at, 0, out.strips, 1, rows);
        }
        for (int i = grouped; i < size; i++) {
            affine(-0.0, 1, target, weights[at + i], strips[i], target, rows);
        }
    }

    /** out = c + a·x, plus b·y if there is a y. */
    private static void affine(double c, double a, Strip x, double b, @Nullable Strip y, Strip out, int rows) {
        int bytes = Lanes.wholeBytes(rows);
        if (y != null) {
            PanelLoops.affine(c, a, x, b, y, out, bytes);
        } else {
            PanelLoops.affine(c, a, x, out, bytes);
        }
        for (int row = bytes / Double.BYTES; row < rows; row++) {
            double sum = Lanes.fma(x.get(row), a, c);
            out.set(row, y != null ? Lanes.fma(y.get(row), b, sum) : sum);
        }
    }

    private void addCombinations(
            int skip, int end, double[] weights, int at, int stride, Strip[] out, int outputs, int rows) {
        int bytes = Lanes.wholeBytes(rows);
        for (int j = 0; j < outputs; ) {
            int width = outputs - j >= 4 && Lanes.LARGE_TILES ? 4 : Math.min(2, outputs - j);
            for (int first = skip; first < end; first += GROUP) {
                loadWeights(first, weights, at + j * stride, stride, width);
                switch (width) {
                    case 1 -> PanelLoops.add4x1(strips, first, tileWeights, out, j, bytes);
                    case 2 -> PanelLoops.add4x2(strips, first, tileWeights, out, j, bytes);
                    default -> PanelLoops.add4x4(strips, first, tileWeights, out, j, bytes);
                }
            }
            j += width;
        }
        for (int row = bytes / Double.BYTES; row < rows; row++) {
            for (int j = 0; j < outputs; j++) {
                double sum = out[j].get(row);
                for (int i = skip; i < end; i++) {
                    sum = Lanes.fma(strips[i].get(row), weights[at + i + j * stride], sum);
                }
                out[j].set(row, sum);
            }
        }
    }

    /** A short group is filled up with its last column at weight 0, so an infinity there gives NaN. */
    private void loadWeights(int first, double[] weights, int at, int stride, int width) {
        int height = Math.min(GROUP, size - first);
        for (int j = 0; j < width; j++) {
            for (int i = 0; i < GROUP; i++) {
                tileWeights[GROUP * j + i] = i < height ? weights[at + first + i + j * stride] : 0;
            }
        }
    }

    private void padLastGroup() {
        for (int i = size; i < size + (-size & (GROUP - 1)); i++) {
            strips[i].at(strips[size - 1], 0);
        }
    }
}
