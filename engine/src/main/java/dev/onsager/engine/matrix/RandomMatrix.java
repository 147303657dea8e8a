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
    /** Entries that the caller supplied, or their transpose. */
    public record Given(Matrix entries, boolean transposed) {}

    public boolean symmetric() {
        return ensemble.symmetric();
    }

    /** The standard deviation of an entry. */
    double scale() {
        return Math.sqrt(variance);
    }

    /** Whether its entries are drawn from an {@link Invariant} law, so that it can be lazy and be coupled. */
    public boolean isInvariant() {
        return given == null && ensemble instanceof Invariant;
    }

    public boolean hasGaussianLimit() {
        return ensemble.limit() == Ensemble.Limit.GAUSSIAN;
    }

    public double storedDoubles() {
        return ensemble.storedDoubles((double) rows, (double) columns);
    }
}
