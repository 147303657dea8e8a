package dev.onsager.kernels;

import java.util.Arrays;

/** Matrix products on {@link Panel}s, between scratch matrices whose rows are padded to whole cache lines. */
final class Gemm {
    /** A block of this many rows and columns stays in the second-level cache. */
    private static final int ROWS = 512, DEPTH = 128;

    /** The result columns of one task. */
    private static final int WIDTH = 48;

    private static final long PARALLEL_PRODUCTS = 200_000;

    private final Workers workers;
    private final Lane[] lanes;
    private final Workers.Task dots = this::dotsTask;
    private final Workers.Task combinations = this::combinationsTask;
    private Matrix a = Matrix.EMPTY, b = Matrix.EMPTY, c = Matrix.EMPTY;
    private int first;
    private int depth;
    private int width;
    private double sign;

    private static final class Lane {
        final Panel in = new Panel();
        final Panel out = new Panel();
        final Strip column = new Strip();
        final double[] numbers = new double[DEPTH * WIDTH];
    }

    Gemm(Workers workers) {
        this.workers = workers;
        lanes = new Lane[workers.threads()];
        Arrays.setAll(lanes, i -> new Lane());
    }

    /** Sets rows {@code from} to {@code to - 1} of C to those of AᵀB; only the upper triangle if B is A. */
    void transposedTimes(Matrix left, int from, int to, Matrix right, Matrix out) {
        run(left, from, to, right, (int) right.columns(), out, dots);
    }

    /** Adds sign·A·B to the first {@code columns} of C, using columns {@code from} to {@code to - 1} of A. */
    void addTimes(double factor, Matrix left, int from, int to, Matrix right, Matrix out, int columns) {
        sign = factor;
        run(left, from, to, right, columns, out, combinations);
    }

    private void run(Matrix left, int from, int to, Matrix right, int columns, Matrix out, Workers.Task task) {
        a = left;
        b = right;
        c = out;
        first = from;
        depth = to;
        width = columns;
        workers.run(Math.ceilDiv(width, WIDTH), a.rows() * (to - from) * width >= PARALLEL_PRODUCTS, task);
    }

    private void dotsTask(int task, int worker) {
        Lane lane = lanes[worker];
        int left = task * WIDTH;
        int right = Math.min(width, left + WIDTH);
        int end = a == b ? Math.min(depth, right) : depth;
        for (int top = first; top < end; top += DEPTH) {
            int count = Math.min(DEPTH, end - top);
            Arrays.fill(lane.numbers, 0, count * (right - left), 0);
            for (long row = 0; row < a.rows(); row += 2 * ROWS) {
                lane.in.of(a, row, top, top + count);
                lane.in.addDots(
                        lane.out.of(b, row, left, right),
                        (int) Math.min(2 * ROWS, a.rows() - row),
                        lane.numbers,
                        0,
                        count);
            }
            for (int j = left; j < right; j++) {
                lane.column.at(c.segment(), c.index(top, j)).copyFrom(lane.numbers, (j - left) * count, count);
            }
        }
    }

    private void combinationsTask(int task, int worker) {
        Lane lane = lanes[worker];
        int left = task * WIDTH;
        int right = Math.min(width, left + WIDTH);
        for (int top = first; top < depth; top += DEPTH) {
            int count = Math.min(DEPTH, depth - top);
            for (int j = left; j < right; j++) {
                lane.column.at(b.segment(), b.index(top, j)).copyTo(lane.numbers, (j - left) * count, count);
            }
            for (int i = 0; sign != 1 && i < count * (right - left); i++) {
                lane.numbers[i] *= sign;
            }
            for (long row = 0; row < a.rows(); row += ROWS) {
                lane.in.of(a, row, top, top + count);
                lane.in.addCombinations(
                        lane.numbers, 0, count, lane.out.of(c, row, left, right), (int) Math.min(ROWS, a.rows() - row));
            }
        }
    }
}
