package dev.onsager.kernels;

/** A {@link WignerMatrix} of normal entries, with variance 1 off the diagonal and 2 on it. */
public final class GoeMatrix extends WignerMatrix {
    /**
     * Names a matrix.
     *
     * @param source the stream of its entries
     * @param size the number of rows
     */
    public GoeMatrix(RandomStream source, long size) {
        super(source, size);
    }
}
