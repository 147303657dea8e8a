package dev.onsager.engine.graph;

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
    /** Entries that the caller supplied, or their transpose. */
    public record Given(Matrix entries, boolean transposed) {}

    public boolean symmetric() {
        return ensemble.symmetric;
    }
}
