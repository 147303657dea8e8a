package dev.onsager.engine.matrix;

import dev.onsager.kernels.Matrix;
import org.jspecify.annotations.Nullable;

/**
 * A matrix of a program.
 *
 * @param variance of an entry off the diagonal
 * @param given the caller's entries, which the ensemble then only stands in for
 */
public record RandomMatrix(
        int index,
        String name,
        long rows,
        long columns,
        Ensemble ensemble,
        double variance,
        @Nullable Given given) {
    /** DenseEntries that the caller supplied, or their transpose. */
    public record Given(Matrix entries, boolean transposed) {}

    public boolean symmetric() {
        return ensemble.symmetric();
    }

    /** Random entries are made as standard normals, and multiplied by this. */
    double scale() {
        return given == null ? Math.sqrt(variance) : 1;
    }

    public double storedDoubles() {
        return ensemble.storedDoubles((double) rows, (double) columns);
    }
}
