package dev.onsager.kernels;

import java.util.Arrays;

/**
 * One pass of Gram–Schmidt over the rows of [Q X]: an optional triangular solve on X, then the products [Q X]ᵀX while
 * the rows are still in cache. The rows are cut into parts by their number alone, and the parts are summed in order.
 */
final class BlockPass implements Workers.Task {
    private static final int MAX_PARTS = 16;

    /** Half of a second-level cache of 1 MB. */
    private static final int CACHED_DOUBLES = 1 << 16;

    /** Substitution works on two sheets of this many columns at a time, which stay in that cache. */
    private static final int SHEET = 64;

    private final Workers workers;
    private final Lane[] lanes;
    private final double[][] sums = new double[MAX_PARTS][0];
    private double[] weights = {};

    private Matrix matrix = Matrix.EMPTY;
    private int done;
    private int width;
    private int blockRows;
    private long partRows;
    private boolean solves;
    private boolean measures;

    private static final class Lane {
        final Panel in = new Panel();
        final Panel out = new Panel();
        final double[] triangle = new double[10];
    }

    BlockPass(Workers workers) {
        this.workers = workers;
        lanes = new Lane[workers.threads()];
        Arrays.setAll(lanes, i -> new Lane());
    }

    /** Returns [Q X]ᵀX, column-major, valid on and above X's diagonal. Q has {@code finished} columns. */
    double[] measure(Matrix a, int finished, int count) {
        matrix = a;
        done = finished;
        width = count;
        return run(false, true);
    }

    /** Replaces X by (X − QC)T⁻¹ for {@code factor} = [C; T], and measures again if asked to. */
    double[] transform(double[] factor, boolean measureAgain) {
        int size = (done + width) * width;
        weights = HeapVectors.atLeast(weights, size);
        for (int i = 0; i < size; i++) {
            weights[i] = -factor[i];
        }
        return run(true, measureAgain);
    }

    /** Replaces the first columns of a matrix by their product with T⁻¹, for a column-major upper triangular T. */
    void solve(Matrix a, int count, double[] triangle) {
        matrix = a;
        done = 0;
        width = count;
        transform(triangle, false);
    }

    private double[] run(boolean solve, boolean measure) {
        solves = solve;
        measures = measure;
        int size = (done + width) * width;
        // Few new columns are bound by memory, which likes long runs; many need their block in the second-level cache.
        int cached = Math.clamp(Integer.highestOneBit(CACHED_DOUBLES / (done + width)), 512, 2048);
        blockRows = width <= 2 && !(solve && measure) ? 4096 : cached;
        long blocks = Math.ceilDiv(matrix.rows(), blockRows);
        int parts = Math.clamp(blocks < 4 ? blocks : blocks / 4 * 2, 1, MAX_PARTS);
        partRows = Math.ceilDiv(matrix.rows(), 8L * parts) * 8;
        for (int part = 0; measure && part < parts; part++) {
            sums[part] = HeapVectors.atLeast(sums[part], size);
            Arrays.fill(sums[part], 0, size, 0);
        }
        workers.run(parts, parts > 1 && workers.canShare(matrix.segment()), this);
        for (int part = 1; measure && part < parts; part++) {
            HeapVectors.addMultiple(1, sums[part], 0, sums[0], 0, size);
        }
        return sums[0];
    }

    @Override
    public void run(int part, int worker) {
        Lane lane = lanes[worker];
        long end = Math.min(matrix.rows(), (part + 1) * partRows);
        for (long row = part * partRows; row < end; row += blockRows) {
            int rows = (int) Math.min(blockRows, end - row);
            if (solves) {
                substitute(lane, row, rows);
            }
            if (measures) {
                lane.in.of(matrix, row, 0, done + width);
                lane.in.addUpperDots(lane.out.of(matrix, row, done, done + width), rows, sums[part], done + width);
            }
        }
    }

    /** Substitution, four columns at a time. Multiplying by T⁻¹ instead would lose A = QR at high condition. */
    private void substitute(Lane lane, long row, int rows) {
        int height = done + width;
        for (int first = done; first < height; first += 4) {
            int last = Math.min(first + 4, height);
            int sheet = first - (first - done) % SHEET;
            for (int from = 0; first == sheet && from < sheet; from += SHEET) {
                subtract(lane, row, rows, from, Math.min(from + SHEET, sheet), sheet, Math.min(sheet + SHEET, height));
            }
            subtract(lane, row, rows, sheet, first, first, last);
            int solved = last - first == 4 ? solveFour(lane, first, rows) : 0;
            for (int j = first; solved < rows && j < last; j++) {
                int at = (j - done) * height;
                lane.triangle[0] = -1 / weights[at + j];
                lane.in.of(matrix, row + solved, j, j + 1);
                for (int i = first; i < j; i++) {
                    lane.in.add(matrix.segment(), matrix.index(row + solved, i));
                    lane.triangle[1 + i - first] = weights[at + i] * lane.triangle[0];
                }
                lane.in.combine(0, lane.triangle, 0, lane.out.of(matrix, row + solved, j, j + 1), rows - solved);
            }
        }
    }

    /** Takes the multiples of columns {@code from} to {@code to - 1} out of {@code first} to {@code last - 1}. */
    private void subtract(Lane lane, long row, int rows, int from, int to, int first, int last) {
        int height = done + width;
        lane.in.of(matrix, row, from, to);
        lane.in.addCombinations(
                weights, (first - done) * height + from, height, lane.out.of(matrix, row, first, last), rows);
    }

    /** Solves the whole vectors of the four columns in {@code lane.out}, and returns how many rows that was. */
    private int solveFour(Lane lane, int first, int rows) {
        int next = 4;
        for (int j = 0; j < 4; j++) {
            int at = (first + j - done) * (done + width) + first;
            lane.triangle[j] = -1 / weights[at + j];
            for (int i = 0; i < j; i++) {
                lane.triangle[next++] = weights[at + i];
            }
        }
        PanelLoops.solve4(lane.out.strips(), lane.triangle, Lanes.wholeBytes(rows));
        return rows & -Lanes.COUNT;
    }
}
