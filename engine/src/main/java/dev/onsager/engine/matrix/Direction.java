package dev.onsager.engine.matrix;

/** One way to multiply by a matrix: A, X or Xᵀ. A symmetric matrix is its own opposite. */
public record Direction(RandomMatrix matrix, boolean transposed) {
    public Direction opposite() {
        return matrix.symmetric() ? this : new Direction(matrix, !transposed);
    }

    /** The length of a result. */
    public long rows() {
        return transposed ? matrix.columns() : matrix.rows();
    }

    /** The length of an operand. */
    public long columns() {
        return transposed ? matrix.rows() : matrix.columns();
    }

    /** A result's mean square entry, per mean square entry of an independent operand. */
    public double gain() {
        return matrix.variance() * (double) columns();
    }

    public String name() {
        return transposed ? matrix.name() + ".T" : matrix.name();
    }
}
