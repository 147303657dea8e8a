package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/**
 * Reduces a tall matrix to upper bidiagonal form, as LAPACK's dgebrd does, and brings the singular vectors back from
 * there.
 */
final class SvdJob {
    static final Function<Workers, SvdJob> OF_WORKERS = SvdJob::new;

    /** From this many rows for each column, it pays to reduce the R of a QR factorisation. */
    private static final double TALL = 1.5;

    /** Of the last matrix, in descending order. */
    double[] values = {};

    private final Workers workers;
    private final GemmJob gemm;
    private final GemvJob gemv;
    private final ScaledCopy copy;
    private final UpdatedMatrix updated;
    private final Reflectors leftReflectors, rightReflectors;
    private final BidiagonalSvd bidiagonal;
    private final WorkMatrix productMemory, triangleMemory, rightMemory;
    private final Tile rest = new Tile(), x = new Tile(), y = new Tile();
    private double[] aboveDiagonal = {};

    private SvdJob(Workers workers) {
        this.workers = workers;
        gemm = workers.state(GemmJob.OF_WORKERS);
        gemv = workers.state(GemvJob.OF_WORKERS);
        copy = new ScaledCopy(workers);
        updated = new UpdatedMatrix(workers);
        leftReflectors = new Reflectors(workers);
        rightReflectors = new Reflectors(workers);
        bidiagonal = new BidiagonalSvd(workers);
        productMemory = new WorkMatrix(workers);
        triangleMemory = new WorkMatrix(workers);
        rightMemory = new WorkMatrix(workers);
    }

    void decompose(Matrix a, Matrix u, MemorySegment singularValues, Matrix v) {
        boolean wide = a.rows() < a.columns();
        Tile work = copy.tall(a), right;
        Matrix left = wide ? v : u;
        int rows = (int) left.rows(), columns = (int) left.columns();
        if (rows >= TALL * columns && columns >= 32) {
            Tile r = triangleMemory.tile(columns, Blocks.padded(columns));
            Blocks.zero(r, Blocks.padded(columns), Blocks.padded(columns));
            GramSchmidt.qr(workers, work, rows, columns, r);
            right = decompose(r, columns, columns);
            gemm.multiply(1, work, r, 0, x.at(left, 0, 0), rows, columns, columns, GemmJob.Part.ALL);
        } else {
            right = decompose(work, rows, columns);
            Blocks.copy(work, x.at(left, 0, 0), rows, columns);
        }
        Blocks.copy(right, x.at(wide ? u : v, 0, 0), columns, columns);
        for (int i = 0; i < columns; i++) {
            singularValues.setAtIndex(JAVA_DOUBLE_UNALIGNED, i, copy.original(values[i]));
        }
    }

    /** Replaces a matrix that is scaled and padded as a {@link ScaledCopy} is by U, and returns V. */
    Tile decompose(Tile a, int rows, int columns) {
        reduce(a, rows, columns);
        Tile v = rightMemory.tile(columns, columns);
        Blocks.zero(a, Blocks.padded(rows), columns);
        bidiagonal.decompose(values, aboveDiagonal, columns, a, v);
        leftReflectors.applyTo(a, columns);
        rightReflectors.applyTo(v, columns);
        return v;
    }

    /** Each step reflects a column, A ← A − u·(τ·Aᵀu)ᵀ, and then a row, A ← A − (τ·A·v)·vᵀ. */
    private void reduce(Tile a, int rows, int columns) {
        int height = Blocks.padded(rows), width = Blocks.padded(columns);
        values = HeapVectors.atLeast(values, columns);
        aboveDiagonal = HeapVectors.atLeast(aboveDiagonal, columns);
        updated.begin(a, rows, columns);
        leftReflectors.begin(rows, 0, columns);
        rightReflectors.begin(columns, 1, columns);
        Tile product = productMemory.tile(rows, 1);
        for (int step = 0; step < columns; step++) {
            int top = step & -8, left = (step + 1) & -8;
            Tile u = leftReflectors.next();
            updated.copyColumn(step, top, u);
            values[step] = leftReflectors.add();
            if (step + 1 == columns) {
                return;
            }
            double tau = leftReflectors.tau();
            rest.at(a, top, left);
            gemv.multiply(
                    tau,
                    rest,
                    (long) height - top,
                    (long) width - left,
                    true,
                    gemv.operands.of(x.at(u, top, 0), y.at(product, left, 0)));
            updated.correctTransposedProduct(tau, u, top, product, left);
            updated.subtract(u, top, product, left);

            Tile v = rightReflectors.next();
            updated.copyRow(step, left, v);
            aboveDiagonal[step] = rightReflectors.add();
            tau = rightReflectors.tau();
            gemv.multiply(
                    tau,
                    rest,
                    (long) height - top,
                    (long) width - left,
                    false,
                    gemv.operands.of(x.at(v, left, 0), y.at(product, top, 0)));
            updated.correctProduct(tau, v, left, product, top);
            updated.subtract(product, top, v, left);
            updated.catchUpIfFull(top, left, GemmJob.Part.ALL);
        }
    }
}
