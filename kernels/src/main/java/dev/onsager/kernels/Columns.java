package dev.onsager.kernels;

/** Copies, scalings and norms of whole columns, without allocating. */
final class Columns {
    /** A transposed square of this side stays in the first-level cache. */
    private static final int TILE = 32;

    private final Strip from = new Strip();
    private final Strip to = new Strip();
    private final Panel panel = new Panel();
    private final double[] sum = new double[1];

    Strip start(Matrix a, long column) {
        return from.at(a.segment(), a.index(0, column));
    }

    void zero(Matrix a) {
        a.segment().fill((byte) 0);
    }

    void copyColumn(Matrix source, long column, Matrix target, long targetColumn) {
        to.at(target.segment(), target.index(0, targetColumn)).copyFrom(start(source, column), source.rows());
    }

    /** Copies the leading rows and columns of {@code source}, or their transpose, to the corner of {@code target}. */
    void copy(Matrix source, long rows, long count, boolean transpose, Matrix target) {
        for (long j = 0; !transpose && j < count; j++) {
            to.at(target.segment(), target.index(0, j)).copyFrom(start(source, j), rows);
        }
        for (long top = 0; transpose && top < rows; top += TILE) {
            int height = (int) Math.min(TILE, rows - top);
            for (long j = 0; j < count; j++) {
                from.at(source.segment(), source.index(top, j));
                to.at(target.segment(), target.index(j, top));
                for (int i = 0; i < height; i++) {
                    to.set(i * target.leadingDimension(), from.get(i));
                }
            }
        }
    }

    double squaredNorm(Matrix a, long first, long end) {
        sum[0] = 0;
        for (long j = first; j < end; j++) {
            panel.of(a, 0, j, j + 1).addDots(panel, (int) a.rows(), sum, 0, 0);
        }
        return sum[0];
    }

    double largestSquaredNorm(Matrix a) {
        double largest = 0;
        for (long j = 0; j < a.columns(); j++) {
            largest = Math.max(largest, squaredNorm(a, j, j + 1));
        }
        return largest;
    }

    double largest(Matrix a) {
        double largest = 0;
        for (long j = 0; j < a.columns(); j++) {
            largest = Math.max(largest, largest(a, j));
        }
        return largest;
    }

    /** The largest magnitude in a column; NaN if it holds one. */
    double largest(Matrix a, long column) {
        Strip entries = start(a, column);
        double largest = 0;
        for (long i = 0; i < a.rows(); i++) {
            largest = Math.max(largest, Math.abs(entries.get(i)));
        }
        return largest;
    }

    void scale(Matrix a, double factor) {
        for (long j = 0; j < a.columns(); j++) {
            scale(a, j, factor);
        }
    }

    void scale(Matrix a, long column, double factor) {
        Strip entries = start(a, column);
        for (long i = 0; i < a.rows(); i++) {
            entries.set(i, factor * entries.get(i));
        }
    }

    /** The power of two that brings a column's largest entry near 1; 1 for a zero column. */
    double normaliser(Matrix a, long column) {
        double largest = largest(a, column);
        if (!Double.isFinite(largest)) {
            throw new PivotException(column, "an entry is " + largest);
        }
        return normaliser(largest);
    }

    static double normaliser(double largest) {
        return largest == 0 ? 1 : Math.scalb(1.0, -Math.max(Math.getExponent(largest), Double.MIN_EXPONENT));
    }

    /** Rescales a copy of {@code original} if its fourth powers would leave the range, and returns the factor. */
    double scaleNearOne(Matrix copy, Matrix original) {
        double squaredNorm = squaredNorm(copy, 0, copy.columns());
        if (squaredNorm > 0x1p-200 && squaredNorm < 0x1p200) {
            return 1;
        }
        double factor = Double.MAX_VALUE;
        for (long j = 0; j < original.columns(); j++) {
            factor = largest(original, j) == 0 ? factor : Math.min(factor, normaliser(original, j));
        }
        scale(copy, factor);
        return factor;
    }
}
