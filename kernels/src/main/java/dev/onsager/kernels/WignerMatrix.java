package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * A symmetric matrix that takes no memory: each product generates it again. Its packed upper triangle is the start of
 * its source, with the diagonal times √2.
 */
public sealed class WignerMatrix extends Symmetric permits GoeMatrix {
    private static final double SQRT_2 = Math.sqrt(2);

    private final Source source;

    /**
     * Names a matrix.
     *
     * @param source its entries
     * @param size the number of rows
     */
    public WignerMatrix(Source source, long size) {
        super(size, Triangle.UPPER);
        this.source = source;
    }

    /**
     * Generates the entries once. Products with the result give the same bits as products with this matrix.
     *
     * @param workers the threads to use
     * @param memory {@link #packedLength} off-heap doubles to overwrite
     * @return a packed view of {@code memory}
     */
    public SymmetricMatrix store(Workers workers, MemorySegment memory) {
        SymmetricMatrix stored = SymmetricMatrix.packed(memory, size(), triangle());
        source.fill(workers, memory);
        for (long j = 0; j < size(); j++) {
            long at = packedIndex(j, j);
            memory.setAtIndex(JAVA_DOUBLE_UNALIGNED, at, SQRT_2 * memory.getAtIndex(JAVA_DOUBLE_UNALIGNED, at));
        }
        return stored;
    }

    @Override
    long index(long row, long column) {
        return packedIndex(row, column);
    }

    @Override
    boolean isStored() {
        return false;
    }

    @Override
    void generate(Scratch scratch, long first, int count, long column, Strip out) {
        source.write(scratch, first, out, count);
        long diagonal = index(column, column) - first;
        if (diagonal >= 0 && diagonal < count) {
            out.set(diagonal, SQRT_2 * out.get(diagonal));
        }
    }
}
