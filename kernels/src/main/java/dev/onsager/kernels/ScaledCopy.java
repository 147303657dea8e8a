package dev.onsager.kernels;

/**
 * A working copy of a caller's matrix, padded with zeros to whole vectors both ways. It is scaled by a power of two if
 * its norm is far from 1, so that no routine on it need guard against overflow or underflow.
 */
final class ScaledCopy {
    private static final double LEAST_SQUARE = 0x1p-60, GREATEST_SQUARE = 0x1p60;

    /** The copy is the original times this. */
    double factor;

    double squaredNorm;

    private final WorkMatrix memory;
    private final Tile source = new Tile();

    ScaledCopy(Workers workers) {
        memory = new WorkMatrix(workers);
    }

    /** The power of two that brings a magnitude near 1; 1 for 0. */
    static double normaliser(double largest) {
        return largest == 0 ? 1 : Math.scalb(1.0, -Math.max(Math.getExponent(largest), Double.MIN_EXPONENT));
    }

    /** Copies the matrix or its transpose, whichever is no wider than tall. */
    Tile tall(Matrix a) {
        boolean wide = a.rows() < a.columns();
        int rows = Math.toIntExact(Math.max(a.rows(), a.columns())), columns = (int) Math.min(a.rows(), a.columns());
        Tile copy = zeros(rows, columns);
        source.at(a, 0, 0);
        Blocks.copy(wide ? source.transpose() : source, copy, rows, columns);
        return normalise(copy, rows, columns, wide);
    }

    /** Copies one triangle to the lower one. The norm is that of the triangle. */
    Tile lower(Matrix a, Triangle triangle) {
        int size = Math.toIntExact(a.rows());
        Tile copy = zeros(size, size);
        Blocks.copyLower(source.asLower(a, triangle), copy, size);
        return normalise(copy, size, size, triangle == Triangle.UPPER);
    }

    /** Undoes the scaling of an eigenvalue or singular value. */
    double original(double value) {
        if (Double.isInfinite(value / factor)) {
            throw new ArithmeticException("the matrix's norm overflows");
        }
        return value / factor + 0.0; // Turns −0 into 0.
    }

    private Tile zeros(int rows, int columns) {
        Tile copy = memory.tile(rows, Blocks.padded(columns));
        Blocks.zero(copy, Blocks.padded(rows), Blocks.padded(columns));
        return copy;
    }

    private Tile normalise(Tile copy, int rows, int columns, boolean transposed) {
        factor = 1;
        squaredNorm = BlockLoops.squaredNorm(copy, Blocks.padded(rows), columns);
        if (squaredNorm > LEAST_SQUARE && squaredNorm < GREATEST_SQUARE) {
            return copy;
        }
        double largest = 0;
        for (int j = 0; j < columns; j++) {
            for (int i = 0; i < rows; i++) {
                if (!Double.isFinite(copy.get(i, j))) {
                    throw new PivotException(transposed ? i : j, "an entry is " + copy.get(i, j));
                }
                largest = Math.max(largest, Math.abs(copy.get(i, j)));
            }
        }
        factor = normaliser(largest);
        Blocks.scale(factor, copy, rows, columns);
        squaredNorm = BlockLoops.squaredNorm(copy, Blocks.padded(rows), columns);
        return copy;
    }
}
