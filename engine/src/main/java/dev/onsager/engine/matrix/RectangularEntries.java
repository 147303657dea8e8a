package dev.onsager.engine.matrix;

import dev.onsager.kernels.Gemv;
import dev.onsager.kernels.IidMatrix;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Rectangular;
import dev.onsager.kernels.Source;
import dev.onsager.kernels.WeightedGram;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rectangular matrix or its transpose, stored or generated, times a scale. */
record RectangularEntries(Workers workers, double scale, Rectangular held, boolean holdsTranspose)
        implements Ensemble.DenseEntries {
    /**
     * Independent entries from a source, which are stored if there is memory for them. X is held as Xᵀ, row by row, so
     * that XᵀDXv needs each row only once.
     */
    static RectangularEntries of(
            Workers workers, double scale, Source source, RandomMatrix matrix, @Nullable MemorySegment memory) {
        long n = matrix.rows(), d = matrix.columns();
        if (memory != null) {
            source.fill(workers, memory);
        }
        return new RectangularEntries(
                workers, scale, memory == null ? new IidMatrix(source, d, n) : Matrix.of(memory, d, n, d), true);
    }

    @Override
    public void multiply(boolean transposed, List<MemorySegment> x, List<MemorySegment> y) {
        Gemv.multiply(workers, scale, held, transposed != holdsTranspose, x, y);
    }

    @Override
    public boolean thereAndBack(
            boolean transposed, MemorySegment weights, MemorySegment v, MemorySegment there, MemorySegment back) {
        if (transposed != holdsTranspose) {
            Gemv.multiplyThereAndBack(workers, scale, held, weights, v, there, back);
        }
        return transposed != holdsTranspose;
    }

    @Override
    public void gram(boolean transposed, MemorySegment weights, Matrix out) {
        WeightedGram.upper(workers, scale * scale, held, transposed == holdsTranspose, weights, out);
    }

    @Override
    public double get(long i, long j) {
        return scale * (holdsTranspose ? ((Matrix) held).get(j, i) : ((Matrix) held).get(i, j));
    }
}
