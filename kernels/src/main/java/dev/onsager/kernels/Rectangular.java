package dev.onsager.kernels;

/** A matrix that {@link Gemv} multiplies by: stored, or generated as it is read. */
public abstract sealed class Rectangular extends Entries permits Matrix, IidMatrix {
    private final long rows;
    private final long columns;

    Rectangular(long rows, long columns) {
        if (rows < 0 || columns < 0) {
            throw new IllegalArgumentException("a matrix cannot be " + rows + " × " + columns);
        }
        this.rows = rows;
        this.columns = columns;
    }

    /** {@return the number of rows} */
    public long rows() {
        return rows;
    }

    /** {@return the number of columns} */
    public long columns() {
        return columns;
    }
}
