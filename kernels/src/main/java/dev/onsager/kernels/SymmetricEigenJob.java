package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a symmetric matrix to tridiagonal form, as LAPACK's dsytrd does, and brings the eigenvectors back from there.
 */
final class SymmetricEigenJob {
    static final Function<Workers, SymmetricEigenJob> OF_WORKERS = SymmetricEigenJob::new;

    /** Of the last matrix, in ascending order. */
    double[] values = {};

    private final SymvJob symv;
    private final ScaledCopy copy;
    private final UpdatedMatrix updated;
    private final Reflectors reflectors;
    private final TridiagonalEigen tridiagonal;
    private final WorkMatrix productMemory;
    private final Tile rest = new Tile(), x = new Tile(), y = new Tile();
    private double[] offDiagonal = {};

    private SymmetricEigenJob(Workers workers) {
        symv = workers.state(SymvJob.OF_WORKERS);
        copy = new ScaledCopy(workers);
        updated = new UpdatedMatrix(workers);
        reflectors = new Reflectors(workers);
        tridiagonal = new TridiagonalEigen(workers);
        productMemory = new WorkMatrix(workers);
    }

    void decompose(Matrix a, Triangle triangle, MemorySegment eigenvalues, @Nullable Matrix vectors) {
        Tile work = copy.lower(a, triangle);
        int size = (int) a.rows();
        if (vectors == null) {
            reduce(work, size);
            tridiagonal.findValues(values, offDiagonal, size);
        } else {
            decompose(work, size);
            Blocks.copy(work, x.at(vectors, 0, 0), size, size);
        }
        for (int i = 0; i < size; i++) {
            eigenvalues.setAtIndex(JAVA_DOUBLE_UNALIGNED, i, copy.original(values[i]));
        }
    }

    /** Replaces a {@link ScaledCopy}, of which the lower triangle counts, by its eigenvectors. */
    void decompose(Tile a, int size) {
        reduce(a, size);
        tridiagonal.decompose(values, offDiagonal, size, a);
        reflectors.applyTo(a, size);
    }

    /** Each step is A ← A − v·wᵀ − w·vᵀ, with p = τ·A·v and w = p − ½τ(pᵀv)·v. */
    private void reduce(Tile a, int size) {
        int end = Blocks.padded(size);
        values = HeapVectors.atLeast(values, size);
        offDiagonal = HeapVectors.atLeast(offDiagonal, size);
        updated.begin(a, size, size);
        reflectors.begin(size, 1, size);
        Tile w = productMemory.tile(size, 1);
        for (int column = 0; column < size; column++) {
            Tile v = reflectors.next();
            updated.copyColumn(column, column & -8, v);
            values[column] = v.get(column, 0);
            if (column + 2 >= size) {
                offDiagonal[column] = column + 1 < size ? v.get(column + 1L, 0) : 0;
                continue;
            }
            offDiagonal[column] = reflectors.add();
            double tau = reflectors.tau();
            int top = (column + 1) & -8;
            symv.multiply(
                    tau,
                    rest.at(a, top, top),
                    Triangle.LOWER,
                    end - top,
                    symv.operands.of(x.at(v, top, 0), y.at(w, top, 0)));
            updated.correctProduct(tau, v, top, w, top);
            BlockLoops.addMultiple(
                    -tau / 2 * Strip.dot(x.segment, x.offset, y.segment, y.offset, end - top), x, y, end - top);
            updated.subtract(v, top, w, top);
            updated.subtract(w, top, v, top);
            updated.catchUpIfFull(top, top, GemmJob.Part.LOWER);
        }
    }
}
