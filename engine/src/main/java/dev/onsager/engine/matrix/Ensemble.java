package dev.onsager.engine.matrix;

import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The law of a random matrix, with all that depends on it. To add one, implement this or {@link Invariant}. */
public interface Ensemble {
    /** A kind of state evolution. Ensembles that are alike at large sizes share one. */
    enum Limit {
        /** Definition 1. */
        GAUSSIAN,
        /** That of an orthogonal matrix, which keeps every inner product. */
        HAAR
    }

    /** A matrix whose entries all exist. */
    interface DenseEntries {
        /** Multiplies all the vectors in one pass. */
        void multiply(boolean transposed, List<MemorySegment> x, List<MemorySegment> y);

        /** Writes Xv and XᵀDXv for D = diag(weights), if one pass can give both. Tells whether it did. */
        default boolean thereAndBack(
                boolean transposed, MemorySegment weights, MemorySegment v, MemorySegment there, MemorySegment back) {
            return false;
        }

        /** Writes the upper triangle of XᵀDX, for an ensemble that saddle updates take. */
        default void gram(boolean transposed, MemorySegment weights, Matrix out) {
            throw new UnsupportedOperationException();
        }

        /** An entry, if the matrix is in memory. */
        double get(long row, long column);
    }

    boolean symmetric();

    Limit limit();

    /** The doubles that a stored matrix takes. */
    default double storedDoubles(double rows, double columns) {
        return symmetric() ? rows * (rows + 1) / 2 : rows * columns;
    }

    /** The arithmetic that making its entries takes, beyond drawing random numbers. */
    default double flopsToStore(double rows, double columns) {
        return 0;
    }

    /** The share by which the variance may be off, where it was found by integration. */
    default double varianceError() {
        return 0;
    }

    /** Whether an entry can be made without the others. */
    default boolean canStream() {
        return true;
    }

    /**
     * The user's entries, or random ones: written to {@code memory}, or without it generated again in each product.
     *
     * @param streams this trial's random numbers for this matrix, as many streams as it needs
     */
    DenseEntries entries(
            RandomMatrix matrix, Workers workers, IntFunction<RandomStream> streams, @Nullable MemorySegment memory);
}
