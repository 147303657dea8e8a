package dev.onsager.kernels;

import java.util.Arrays;

/**
 * The eigenvalues and eigenvectors of a symmetric tridiagonal matrix, by Cuppen's divide and conquer. The matrix is two
 * halves and an update of rank one. Small parts, and eigenvalues alone, go by implicit QR steps with Wilkinson's shift.
 */
final class TridiagonalEigen {
    private static final int LEAF = 32;

    /** Fewer than two steps for each eigenvalue are usual. */
    private static final int MAX_STEPS = 30;

    private final RankOneUpdate update;
    private final RankOneUpdate.Vectors vectors = new RankOneUpdate.Vectors();
    private final WorkMatrix memory;
    private final Tile leaf = new Tile();
    private double[] d = {}, e = {}, cosines = {}, sines = {};

    TridiagonalEigen(Workers workers) {
        update = new RankOneUpdate(workers);
        memory = new WorkMatrix(workers);
    }

    /** Replaces the diagonal by the eigenvalues, in ascending order. The entries beside it are lost. */
    void findValues(double[] diagonal, double[] beside, int size) {
        begin(diagonal, beside, size);
        iterate(0, size, 0);
        Arrays.sort(d, 0, size);
    }

    /** As {@link #findValues}, and writes the eigenvectors to {@code out}, with zeros in its padded rows. */
    void decompose(double[] diagonal, double[] beside, int size, Tile out) {
        begin(diagonal, beside, size);
        vectors.matrix.at(memory.tile(size, size), 0, 0);
        Blocks.identity(vectors.matrix, Blocks.padded(size), size);
        divide(0, size);
        update.copyInOrder(vectors, size, false, out);
        update.sortValues(size, false);
    }

    private void begin(double[] diagonal, double[] beside, int size) {
        d = diagonal;
        e = beside;
        cosines = HeapVectors.atLeast(cosines, size);
        sines = HeapVectors.atLeast(sines, size);
        update.begin(d, e, size);
    }

    private void divide(int first, int end) {
        if (end - first <= LEAF) {
            leaf.at(vectors.matrix, first, 0);
            iterate(first, end, Blocks.padded(end - first));
            update.sort(first, end);
            return;
        }
        int middle = ((first + end) / 2 + 4) & -8;
        double link = e[middle - 1], root = Math.sqrt(Math.abs(link));
        d[middle - 1] -= Math.abs(link);
        d[middle] -= Math.abs(link);
        divide(first, middle);
        divide(middle, end);
        for (int j = first; j < end; j++) {
            update.z[j] = j < middle
                    ? root * vectors.matrix.get(middle - 1L, j)
                    : Math.copySign(root, link) * vectors.matrix.get(middle, j);
        }
        vectors.end = end;
        update.mergeEigenvalues(first, middle, end, vectors);
    }

    /** Diagonalises a part, and turns {@code rows} rows of the leaf's vectors with it. */
    private void iterate(int first, int end, int rows) {
        for (int last = end - 1, steps = 0; last > first; ) {
            int low = last;
            while (low > first && !isNegligible(low - 1)) {
                low--;
            }
            if (low == last) {
                last--;
                continue;
            }
            if (++steps > MAX_STEPS * (end - first)) {
                throw new ArithmeticException("the eigenvalues did not converge");
            }
            step(low, last);
            BlockLoops.rotate(leaf, rows, low, 1, last - low, cosines, sines);
        }
    }

    private boolean isNegligible(int i) {
        return Math.abs(e[i]) <= 0x1p-53 * (Math.abs(d[i]) + Math.abs(d[i + 1])) + update.floor;
    }

    /**
     * Chases the bulge f down from the top. The next rotation waits only for a division, with the square root beside
     * it.
     */
    private void step(int low, int last) {
        double half = (d[last - 1] - d[last]) / 2, square = e[last - 1] * e[last - 1];
        double g = d[low] - d[last] + square / (half + Math.copySign(Math.sqrt(half * half + square), half));
        double s = 1, c = 1, p = 0;
        for (int i = low; i < last; i++) {
            double f = s * e[i], b = c * e[i], top = d[i] - p, squaredLength = g * g + f * f;
            if (squaredLength < 0x1p-800) {
                // Far below any rounding error, and large enough to square.
                g = 0x1p-300;
                squaredLength = g * g;
            }
            double length = Math.sqrt(squaredLength), inverse = 1 / squaredLength;
            double change = ((d[i + 1] - top) * f + 2 * g * b) * inverse;
            c = g * inverse * length;
            s = f * inverse * length;
            if (i > low) {
                e[i - 1] = length;
            }
            p = f * change;
            g = g * change - b;
            d[i] = top + p;
            cosines[i - low] = c;
            sines[i - low] = s;
        }
        d[last] -= p;
        e[last - 1] = g;
    }
}
