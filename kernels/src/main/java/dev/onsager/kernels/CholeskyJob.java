package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Left-looking Cholesky on the lower triangle of a tile, a panel of columns at a time. A matrix product brings the
 * panel up to date. Its square top is factored in scratch memory, and the rows below are solved with that factor.
 * Nothing of a panel is written before all its pivots are known to be good, nor a row that is too long to be multiplied
 * back.
 */
final class CholeskyJob implements Workers.Task {
    static final Function<Workers, CholeskyJob> OF_WORKERS = CholeskyJob::new;

    /** The tolerance with which no pivot counts as zero. */
    static final double DEFINITE = -1;

    /**
     * The columns of a panel, and the rows of it that are solved together; either block fits the second-level cache.
     */
    private static final int PANEL = 256, ROWS = 96;

    private final Workers workers;
    private final GemmJob gemm;
    private final Buffers[] buffers;
    private final FinishedColumns finished = new FinishedColumns();
    private final WorkMatrix topMemory, spare, rowMemory;
    private final Tile a = new Tile(), top = new Tile(), left = new Tile(), right = new Tile(), out = new Tile();

    /**
     * Four inverse pivots, then the six entries below the diagonal, negated, as {@link ProductLoops#solve4} takes them;
     * then the last three pivots.
     */
    private final double[] corner = new double[13];

    private int size, first, width, rank;

    /** Pivots up to this share of their diagonal entry count as zero. */
    private double tolerance;

    /** The first column whose pivot is bad, or −1, and that pivot. */
    private int failed;

    private double failedPivot;

    /** For each block of rows below the panel's top, its first row that is too long for its diagonal entry, or −1. */
    private int[] tooLong = {};

    /** The row that may be too long, since it has been saved; or −1. */
    private int savedRow;

    /** One thread's buffers. */
    private record Buffers(WorkMatrix rows, Tile source, Tile factor, Triangular solver) {}

    private CholeskyJob(Workers workers) {
        this.workers = workers;
        gemm = workers.state(GemmJob.OF_WORKERS);
        topMemory = new WorkMatrix(workers);
        spare = new WorkMatrix(workers);
        rowMemory = new WorkMatrix(workers);
        buffers = new Buffers[workers.threads()];
        Arrays.setAll(buffers, _ -> new Buffers(new WorkMatrix(workers), new Tile(), new Tile(), new Triangular()));
    }

    /** Returns the rank. */
    int factor(Matrix matrix, Triangle triangle, double zeroTolerance) {
        a.asLower(matrix, triangle);
        savedRow = -1;
        if (!factor(Math.toIntExact(matrix.rows()), zeroTolerance)) {
            restore();
            // The factorisation must fail at a row that is too long, and may do so sooner.
            while (failed < 0) {
                savedRow = firstTooLong();
                Tile saved = rowMemory.tile(savedRow + 1L, 1);
                Blocks.copy(left.at(a, savedRow, 0).transpose(), saved, savedRow + 1, 1);
                var _ = factor(savedRow + 1, zeroTolerance);
                restore();
                Blocks.copy(saved, left.at(a, savedRow, 0).transpose(), savedRow + 1, 1);
            }

            throw failedPivot == 0 && tolerance != DEFINITE
                    ? new PivotException(failed, "the pivot is 0 but its column is not, so the matrix is indefinite")
                    : Cholesky.badPivot(failed, failedPivot);
        }
        return rank;
    }

    /** Tells whether a scratch matrix is positive definite. If it is not, its contents are lost. */
    boolean factorIfDefinite(Tile matrix, int order) {
        a.at(matrix, 0, 0);
        savedRow = -1;
        return factor(order, DEFINITE);
    }

    private boolean factor(int order, double zeroTolerance) {
        size = rank = order;
        tolerance = zeroTolerance;
        failed = -1;
        for (int i = 0; size > PANEL && i < buffers.length; i++) {
            var _ = buffers[i].rows.tile(ROWS, PANEL + 1);
        }
        tooLong = tooLong.length > size / ROWS ? tooLong : new int[size / ROWS + 1];
        Arrays.fill(tooLong, 0, size / ROWS + 1, -1);
        for (first = 0; first < size; first += PANEL) {
            width = Math.min(PANEL, size - first);
            int rankBefore = rank, below = size - first - width;
            top.at(topMemory.tile(width, width + 3L), 0, 0);
            Blocks.copyLower(left.at(a, first, first), top, width);
            addEarlierColumns(-1, first, width, top, GemmJob.Part.LOWER);
            factorTop();
            if (failed < 0 && rank < rankBefore) {
                checkZeroPivots();
            }
            if (failed >= 0) {
                return false;
            }
            Blocks.copyLower(top, left.at(a, first, first), width);
            if (below > 0) {
                addEarlierColumns(-1, first + width, below, out.at(a, (long) first + width, first), GemmJob.Part.ALL);
                workers.run(Math.ceilDiv(below, ROWS), workers.canShare(a.segment), this);
                if (firstTooLong() >= 0) {
                    first += PANEL;
                    return false;
                }
            }
        }
        return true;
    }

    /** Adds to {@code target} what the columns before the panel contribute to some of its rows. */
    private void addEarlierColumns(double sign, int row, int rows, Tile target, GemmJob.Part part) {
        if (first > 0) {
            gemm.multiply(
                    sign, left.at(a, row, 0), right.at(a, first, 0).transpose(), 1, target, rows, width, first, part);
        }
    }

    /** Four columns at a time, on whole vectors. What lands above the diagonal or in the padding is never used. */
    private void factorTop() {
        int multiple = FinishedColumns.rowMultiple(width), end = (width + multiple - 1) & -multiple;
        finished.begin(top, end, width);
        for (int column = 0; column < width && failed < 0; column += 4) {
            int row = column & -multiple;
            out.at(top, row, column);
            finished.subtractOwnRowsFromNext(row);
            factorCorner(column);
            ProductLoops.solve4(out, (end - row) * 8L, 0, 3, corner);
            storeCorner(column);
            finished.add(row);
        }
    }

    /** Works with squared pivots, so that only divisions and no square roots wait for one another. */
    private void factorCorner(int column) {
        MemorySegment l = offHeap(top.segment);
        long c0 = top.column(column) + column * 8L, c1 = c0 + top.stride, c2 = c1 + top.stride, c3 = c2 + top.stride;
        double a10 = l.get(JAVA_DOUBLE_UNALIGNED, c0 + 8),
                a20 = l.get(JAVA_DOUBLE_UNALIGNED, c0 + 16),
                a30 = l.get(JAVA_DOUBLE_UNALIGNED, c0 + 24);
        double i0 = inverse(l.get(JAVA_DOUBLE_UNALIGNED, c0), column);
        double a21 = l.get(JAVA_DOUBLE_UNALIGNED, c1 + 16) - a20 * i0 * a10,
                a31 = l.get(JAVA_DOUBLE_UNALIGNED, c1 + 24) - a30 * i0 * a10;
        double p1 = l.get(JAVA_DOUBLE_UNALIGNED, c1 + 8) - a10 * i0 * a10, i1 = inverse(p1, column + 1);
        double a32 = l.get(JAVA_DOUBLE_UNALIGNED, c2 + 24) - a30 * i0 * a20 - a31 * i1 * a21;
        double p2 = l.get(JAVA_DOUBLE_UNALIGNED, c2 + 16) - a20 * i0 * a20 - a21 * i1 * a21,
                i2 = inverse(p2, column + 2);
        double p3 = l.get(JAVA_DOUBLE_UNALIGNED, c3 + 24) - a30 * i0 * a30 - a31 * i1 * a31 - a32 * i2 * a32,
                i3 = inverse(p3, column + 3);
        double r0 = Math.sqrt(i0), r1 = Math.sqrt(i1), r2 = Math.sqrt(i2);
        double[] t = corner;
        t[0] = r0;
        t[1] = r1;
        t[2] = r2;
        t[3] = Math.sqrt(i3);
        t[4] = -a10 * r0;
        t[5] = -a20 * r0;
        t[6] = -a21 * r1;
        t[7] = -a30 * r0;
        t[8] = -a31 * r1;
        t[9] = -a32 * r2;
        t[10] = p1 * r1;
        t[11] = p2 * r2;
        t[12] = p3 * t[3];
    }

    /** The vectors round in another order. Beside a tiny pivot, that would leave entries which do not belong to it. */
    private void storeCorner(int column) {
        MemorySegment l = offHeap(top.segment);
        long c1 = top.column(column + 1L) + column * 8L, c2 = c1 + top.stride;
        l.set(JAVA_DOUBLE_UNALIGNED, c1 + 8, corner[10]);
        l.set(JAVA_DOUBLE_UNALIGNED, c1 + 16, -corner[6]);
        l.set(JAVA_DOUBLE_UNALIGNED, c1 + 24, -corner[8]);
        l.set(JAVA_DOUBLE_UNALIGNED, c2 + 16, corner[11]);
        l.set(JAVA_DOUBLE_UNALIGNED, c2 + 24, -corner[9]);
        l.set(JAVA_DOUBLE_UNALIGNED, c2 + top.stride + 24, corner[12]);
    }

    private double inverse(double pivot, int column) {
        if (column >= width) {
            return 0;
        }
        boolean normal = pivot >= Double.MIN_NORMAL && pivot <= Double.MAX_VALUE;
        return normal && tolerance == DEFINITE ? 1 / pivot : judge(pivot, normal, first + column);
    }

    private double judge(double pivot, boolean normal, int column) {
        double floor = tolerance == DEFINITE ? 0 : tolerance * a.get(column, column);
        if (normal && pivot > floor) {
            return 1 / pivot;
        }
        if (tolerance == DEFINITE
                || !(Math.abs(pivot) <= Math.max(floor, Double.MIN_NORMAL))
                || Double.isInfinite(pivot)) {
            fail(column, pivot);
        }
        rank--;
        return 0;
    }

    private void fail(int column, double pivot) {
        if (failed < 0) {
            failed = column;
            failedPivot = pivot;
        }
    }

    /** Solves some of the rows below the panel's top. */
    @Override
    public void run(int index, int worker) {
        Buffers own = buffers[worker];
        int row = first + width + index * ROWS, rows = Math.min(ROWS, size - row);
        Tile x = solve(own, own.source.at(a, row, first), rows);
        BlockLoops.rowSquares(x, Blocks.padded(rows), width);
        for (int i = 0; i < rows; i++) {
            // The squares of a whole row of the factor add up to its diagonal entry.
            double diagonal = a.get((long) row + i, (long) row + i);
            if (row + i != savedRow
                    && !(x.get(i, width) / 2 <= diagonal + Double.MIN_NORMAL && diagonal <= Double.MAX_VALUE)) {
                tooLong[index] = row + i;
                return;
            }
        }
        Blocks.copy(x, own.source, rows, width);
    }

    private int firstTooLong() {
        for (int block = 0; block <= size / ROWS; block++) {
            if (tooLong[block] >= 0) {
                return tooLong[block];
            }
        }
        return -1;
    }

    private Tile solve(Buffers own, Tile source, int rows) {
        Tile x = own.rows.tile(ROWS, PANEL + 1);
        Blocks.copy(source, x, rows, width);
        own.solver.solveRight(
                x, Blocks.padded(rows), width, own.factor.at(top, 0, 0).transpose());
        return x;
    }

    /** In a semidefinite matrix, a zero pivot's whole column is zero: |sᵢⱼ|² ≤ sᵢᵢ·sⱼⱼ. */
    private void checkZeroPivots() {
        for (int row = first; row < size; row += ROWS) {
            int rows = Math.min(ROWS, size - row);
            Tile rest = spare.tile(ROWS, PANEL);
            Blocks.copy(left.at(a, row, first), rest, rows, width);
            addEarlierColumns(-1, row, rows, rest, GemmJob.Part.ALL);
            Tile x = solve(buffers[0], rest, rows);
            for (int j = 0, column = first; j < width; j++, column++) {
                for (int i = Math.max(0, column + 1 - row); top.get(j, j) == 0 && i < rows; i++) {
                    double entry = rest.get(i, j), diagonal = a.get((long) row + i, (long) row + i);
                    for (int k = 0; k < j; k++) {
                        entry -= x.get(i, k) * top.get(j, k);
                    }
                    if (!(Math.abs(entry) <= 2 * Math.sqrt(tolerance * diagonal) * Math.sqrt(a.get(column, column)))) {
                        fail(column, 0);
                    }
                }
            }
        }
    }

    /** Replaces the finished panels by their part of LLᵀ, from the last to the first. */
    private void restore() {
        width = PANEL;
        boolean latest = true;
        for (first -= PANEL; first >= 0; first -= PANEL, latest = false) {
            top.at(topMemory.tile(PANEL, PANEL), 0, 0);
            Blocks.zero(top, PANEL, PANEL);
            Blocks.copyLower(left.at(a, first, first), top, PANEL);
            Blocks.copyLower(multiplyBack(top, first, PANEL), out.at(a, first, first), PANEL);
            for (int row = first + PANEL, block = 0; row < size; row += ROWS, block++) {
                int rows = Math.min(ROWS, size - row);
                if (latest && tooLong[block] >= 0) {
                    addEarlierColumns(1, row, rows, out.at(a, row, first), GemmJob.Part.ALL);
                } else {
                    Blocks.copy(multiplyBack(left.at(a, row, first), row, rows), out.at(a, row, first), rows, PANEL);
                }
            }
        }
    }

    private Tile multiplyBack(Tile factor, int row, int rows) {
        Tile product = spare.tile(PANEL, PANEL);
        gemm.multiply(1, factor, right.at(top, 0, 0).transpose(), 0, product, rows, PANEL, PANEL, GemmJob.Part.ALL);
        addEarlierColumns(1, row, rows, product, GemmJob.Part.ALL);
        return product;
    }
}
