package dev.onsager.engine.matrix;

import dev.onsager.kernels.Source;
import dev.onsager.kernels.Symmetric;
import dev.onsager.kernels.SymmetricMatrix;
import dev.onsager.kernels.Symv;
import dev.onsager.kernels.WignerMatrix;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A symmetric matrix, stored or generated, times a scale. */
record SymmetricEntries(Workers workers, double scale, Symmetric held) implements Ensemble.DenseEntries {
    /** Independent entries from a source, which are stored if there is memory for them. */
    static SymmetricEntries of(
            Workers workers, double scale, Source source, long size, @Nullable MemorySegment memory) {
        WignerMatrix generated = new WignerMatrix(source, size);
        return new SymmetricEntries(workers, scale, memory == null ? generated : generated.store(workers, memory));
    }

    @Override
    public void multiply(boolean transposed, List<MemorySegment> x, List<MemorySegment> y) {
        Symv.multiply(workers, scale, held, x, y);
    }

    @Override
    public double get(long row, long column) {
        return scale * ((SymmetricMatrix) held).get(row, column);
    }
}
