package dev.onsager.kernels;

/**
 * Computes M⁺ for M = A or Aᵀ, whichever is tall, from a complete orthogonal decomposition M = Q·Tᵀ·Pᵀ with
 * orthonormal Q and P and a triangular T. Then (M⁺)ᵀ = Q·T⁻¹·Pᵀ, provided that T is clear of the cutoff.
 */
final class PseudoinverseJob {
    private final Workers workers;
    private final Gemm gemm;
    private final Triangular solver;
    private final Tile tile = new Tile();
    private final ColumnSelection selection;
    private final JacobiSvd jacobi = new JacobiSvd();
    private final Columns columns = new Columns();
    private final WorkMatrix rest, left, leftFactor, coordinates, right, core, rightTransposed, solved;
    private double[] triangle = {};

    PseudoinverseJob(Workers workers) {
        this.workers = workers;
        gemm = new Gemm(workers);
        solver = Triangular.of(workers);
        selection = new ColumnSelection(workers, gemm);
        rest = new WorkMatrix(workers);
        left = new WorkMatrix(workers);
        leftFactor = new WorkMatrix(workers);
        coordinates = new WorkMatrix(workers);
        right = new WorkMatrix(workers);
        core = new WorkMatrix(workers);
        rightTransposed = new WorkMatrix(workers);
        solved = new WorkMatrix(workers);
    }

    long compute(Matrix a, Matrix out, double cutoff, double noiseShare) {
        boolean wide = a.rows() < a.columns();
        int m = Math.toIntExact(Math.max(a.rows(), a.columns()));
        int n = (int) Math.min(a.rows(), a.columns());
        Matrix w = rest.shaped(padded(m), n);
        columns.zero(w);
        columns.copy(a, a.rows(), a.columns(), wide, w);
        double scale = columns.scaleNearOne(w, a);
        double squaredNorm = columns.squaredNorm(w, 0, n);
        double clearInverse = 1 / (cutoff * cutoff * squaredNorm);
        double squaredNoise = noiseShare * noiseShare * columns.largestSquaredNorm(w);

        Matrix q = left.shaped(w.rows(), n);
        Matrix r = leftFactor.shaped(n, n);
        Matrix b = coordinates.shaped(n, n);
        int rank = 0;
        // A Gram matrix sees half the digits, so each round picks columns from what the earlier ones left over.
        while (rank < n && columns.largestSquaredNorm(w) > squaredNoise) {
            int count = selection.select(w, squaredNoise, n - rank);
            for (int k = 0; k < count; k++) {
                columns.copyColumn(w, selection.column(k), q, rank + k);
            }
            GramSchmidt.appendUpTo(workers, q, rank, rank + count, r);
            if (count == n && invertFullRank(q, r, clearInverse, w)) {
                return finish(w, m, n, scale, wide, out, n);
            }
            gemm.transposedTimes(q, rank, rank + count, w, b);
            gemm.addTimes(-1, q, rank, rank + count, b, w, n);
            rank += count;
        }
        columns.zero(w);
        return finish(w, m, n, scale, wide, out, rank == 0 ? 0 : invert(q, b, rank, cutoff, clearInverse, w));
    }

    /** With independent columns M = QR up to their order, so (M⁺)ᵀ = QR⁻ᵀ. In reverse order, Rᵀ is upper triangular. */
    private boolean invertFullRank(Matrix q, Matrix r, double clearInverse, Matrix result) {
        int n = (int) r.rows();
        Matrix y = solved.shaped(q.rows(), n);
        triangle = HeapVectors.atLeast(triangle, (long) n * n);
        for (int j = 0; j < n; j++) {
            columns.copyColumn(q, n - 1 - j, y, j);
            for (int i = 0; i <= j; i++) {
                triangle[n - 1 - j + (n - 1 - i) * n] = r.get(i, j);
            }
        }
        solveRight(y, n);
        if (!(columns.squaredNorm(y, 0, n) < clearInverse)) {
            return false;
        }
        for (int k = 0; k < n; k++) {
            columns.copyColumn(y, n - 1 - k, result, selection.column(k));
        }
        return true;
    }

    /** Adds (M⁺)ᵀ to {@code result} for M = QB, and returns the rank. */
    private int invert(Matrix q, Matrix b, int size, double cutoff, double clearInverse, Matrix result) {
        int n = (int) b.columns();
        Matrix p = right.shaped(padded(n), size);
        Matrix t = core.shaped(size, size);
        columns.zero(p);
        columns.copy(b, size, n, true, p);
        GramSchmidt.appendUpTo(workers, p, 0, size, t);

        Matrix y = solved.shaped(q.rows(), n);
        triangle = HeapVectors.atLeast(triangle, (long) size * size);
        for (int j = 0; j < size; j++) {
            columns.copyColumn(q, j, y, j);
            columns.start(t, j).copyTo(triangle, j * size, size);
        }
        solveRight(y, size);
        int rank = size;
        if (!(columns.squaredNorm(y, 0, size) < clearInverse)) {
            rank = jacobi.replaceByPseudoinverse(triangle, size, cutoff);
            for (int j = 0; j < size; j++) {
                columns.start(t, j).copyFrom(triangle, j * size, size);
            }
            columns.zero(y);
            // The triangle was −T.
            gemm.addTimes(-1, q, 0, size, t, y, size);
        }
        Matrix pTransposed = rightTransposed.shaped(size, n);
        columns.copy(p, n, size, true, pTransposed);
        gemm.addTimes(1, y, 0, size, pTransposed, result, n);
        return rank;
    }

    private long finish(Matrix transposedInverse, int m, int n, double scale, boolean wide, Matrix out, int rank) {
        if (scale != 1) {
            columns.scale(transposedInverse, scale);
            if (!Double.isFinite(columns.largest(transposedInverse))) {
                throw new ArithmeticException("the pseudoinverse overflows");
            }
        }
        columns.copy(transposedInverse, m, n, !wide, out);
        return rank;
    }

    /** Replaces Y by Y·T⁻¹ for the column-major upper {@link #triangle}, which is left negated. */
    private void solveRight(Matrix y, int n) {
        for (int i = 0; i < n * n; i++) {
            triangle[i] = -triangle[i];
        }
        for (long row = 0; row < y.rows(); row += 64) {
            solver.solveRight(tile.at(y, row, 0), (int) Math.min(64, y.rows() - row), n, triangle, 0, n);
        }
    }

    private static long padded(int rows) {
        return Math.ceilDiv(rows, 8) * 8L;
    }
}
