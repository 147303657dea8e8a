package dev.onsager.kernels;

/** An {@link IidMatrix} of standard normals. */
public final class GaussianMatrix extends IidMatrix {
    /**
     * Names a matrix.
     *
     * @param source the stream of its entries
     * @param rows the number of rows
     * @param columns the number of columns
     */
    public GaussianMatrix(RandomStream source, long rows, long columns) {
        super(source, rows, columns);
    }
}
