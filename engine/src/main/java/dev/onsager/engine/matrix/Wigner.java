package dev.onsager.engine.matrix;

import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Symmetric matrices with independent entries of any law, and twice the variance on the diagonal. */
public record Wigner(EntryLaw law, double varianceError) implements Ensemble {
    @Override
    public boolean symmetric() {
        return true;
    }

    /** This is the claim of universality, which a simulation then tests. */
    @Override
    public Limit limit() {
        return Limit.GAUSSIAN;
    }

    @Override
    public DenseEntries entries(
            RandomMatrix matrix, Workers workers, IntFunction<RandomStream> streams, @Nullable MemorySegment memory) {
        double scale = 1 / Math.sqrt((double) matrix.columns());
        return SymmetricEntries.of(workers, scale, law.source(streams), matrix.rows(), memory);
    }
}
