package dev.onsager.kernels;

/**
 * A matrix that takes no memory: each product generates it again. Entry (i, j) is number {@code i + j * rows} of its
 * source, so {@link Source#fill} stores it.
 */
public sealed class IidMatrix extends Rectangular permits GaussianMatrix {
    private final Source source;

    /**
     * Names a matrix.
     *
     * @param source its entries
     * @param rows the number of rows
     * @param columns the number of columns
     */
    public IidMatrix(Source source, long rows, long columns) {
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
        source.write(scratch, first, out, count);
    }
}
