package dev.onsager.engine.matrix;

import dev.onsager.kernels.Coordinates;

/**
 * A Haar matrix with n rows and m columns is the start of an n × n orthogonal matrix O. On its short side, a vector of
 * O's has n − m more rows, which no program sees. Each product with Oᵀ brings at most one new direction among them, so
 * they are held as a few coordinates ahead of the visible ones.
 *
 * @param count how many; 0 for other matrices
 */
public record HiddenRows(int count) {
    /** Enough for so many products with the transpose. */
    public static HiddenRows of(RandomMatrix matrix, long transposedProducts) {
        return new HiddenRows(
                matrix.hasGaussianLimit() ? 0 : (int) Math.min(matrix.rows() - matrix.columns(), transposedProducts));
    }

    /** A program's operand, as one of O. */
    public Coordinates pad(Direction direction, Coordinates operand) {
        return count == 0 || direction.transposed() ? operand : operand.shifted(count);
    }

    /** What a program sees of a result of O. */
    public Coordinates visible(Direction direction, Coordinates result) {
        return direction.transposed() ? result.slice(count, Integer.MAX_VALUE) : result;
    }
}
