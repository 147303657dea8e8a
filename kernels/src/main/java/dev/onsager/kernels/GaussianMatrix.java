package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/**
 * A matrix of independent standard normals that takes no memory: each product generates it again. Entry (i, j) is
 * normal number {@code i + j * rows} of its stream, so {@link RandomStream#normals(Workers, MemorySegment)} stores it.
 */
public final class GaussianMatrix extends Rectangular {
    private final RandomStream source;

    /**
     * Names a matrix.
     *
     * @param source the stream of its entries
     * @param rows the number of rows
     * @param columns the number of columns
     */
    public GaussianMatrix(RandomStream source, long rows, long columns) {
        super(rows, columns);
        this.source = source;
    }

    @Override
    long index(long row, long column) {
        return row + column * rows();
    }

    @Override
    boolean isStored() {
        return false;
    }

    @Override
    void generate(Scratch scratch, long first, int count, long column, Strip out) {
        source.normals(scratch, first, out, count);
    }
}
