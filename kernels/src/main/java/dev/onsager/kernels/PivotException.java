package dev.onsager.kernels;

/** A factorisation or a solve met a pivot that it cannot use: negative, zero, infinite or NaN. */
public final class PivotException extends ArithmeticException {
    private static final long serialVersionUID = 1L;

    /** The pivot's column. */
    private final long index;

    PivotException(long index, String problem) {
        super("column " + index + ": " + problem);
        this.index = index;
    }

    /** {@return the column at which the routine stopped, from 0} */
    public long index() {
        return index;
    }
}
