package dev.onsager.kernels;

/** A symmetric matrix that {@link Symv} multiplies by: stored, or generated as it is read. */
public abstract sealed class Symmetric extends Entries permits SymmetricMatrix, WignerMatrix {
    private final long size;
    private final Triangle triangle;

    Symmetric(long size, Triangle triangle) {
        if (size < 0 || size > Integer.MAX_VALUE / 2) {
            throw new IllegalArgumentException("a symmetric matrix cannot have " + size + " rows");
        }
        this.size = size;
        this.triangle = triangle;
    }

    /**
     * Counts the entries of one triangle.
     *
     * @param size the number of rows
     * @return the doubles in a packed matrix
     */
    public static long packedLength(long size) {
        return size * (size + 1) / 2;
    }

    /** {@return the number of rows, and of columns} */
    public long size() {
        return size;
    }

    /** {@return the half that holds the entries} */
    public Triangle triangle() {
        return triangle;
    }

    /** The place of an entry of the triangle in BLAS's packed layout. */
    long packedIndex(long row, long column) {
        return row + (triangle == Triangle.UPPER ? packedLength(column) : column * size - packedLength(column));
    }
}
