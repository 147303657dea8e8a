package dev.onsager.engine.matrix;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The law of a random matrix, with all that depends on it. To add one, implement this. */
public interface Ensemble {
    /** A kind of state evolution. Ensembles that are alike at large sizes share one. */
    enum Limit {
        /** Definition 1. */
        GAUSSIAN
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
    double storedDoubles(double rows, double columns);

    /** The user's entries, or random ones: written to {@code memory}, or without it generated again in each product. */
    DenseEntries entries(RandomMatrix matrix, Workers workers, RandomStream stream, @Nullable MemorySegment memory);

    /**
     * Draws the product with a unit vector u from its law given all earlier products.
     *
     * @param u orthogonal to the earlier operands
     * @param g a fresh Gaussian vector whose entries have the matrix's variance
     * @param asked the opposite direction's orthonormal operands U, of which only those with an answer count
     * @param answers its products P
     */
    Coordinates lazyAnswer(Coordinates u, Coordinates g, CoordinateList asked, CoordinateList answers);

    /** Turns a real product into the comparison process's, and adds its Gaussian column to the coupling. */
    Coordinates coupledProduct(Coupling coupling, Coupling.Step step);
}
