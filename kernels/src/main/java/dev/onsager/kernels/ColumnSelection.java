package dev.onsager.kernels;

import java.util.Arrays;

/**
 * Picks independent columns by Cholesky with diagonal pivoting on their Gram matrix. That is the order in which pivoted
 * QR would take them, down to remainders of about √ε, at the cost of a matrix product.
 */
final class ColumnSelection {
    /** Squared remainders below this share of the first are too blurred by rounding to rank. */
    private static final double RESOLUTION = 1e-11;

    private final Gemm gemm;
    private final WorkMatrix gram;

    /** Column c holds the factor's entries for column c of the matrix. */
    private final WorkMatrix factor;

    private final Panel candidates = new Panel();
    private final Panel chosen = new Panel();
    private int[] order = {};
    private double[] remainders = {}, known = {};

    ColumnSelection(Workers workers, Gemm gemm) {
        this.gemm = gemm;
        gram = new WorkMatrix(workers);
        factor = new WorkMatrix(workers);
    }

    /** Returns how many it picked: at least one, at most {@code limit}, and only with squares above {@code floor}. */
    int select(Matrix a, double floor, int limit) {
        int n = (int) a.columns();
        Matrix g = gram.shaped(n, n);
        Matrix l = factor.shaped(n + 8L, n);
        l.segment().fill((byte) 0);
        gemm.transposedTimes(a, 0, n, a, g);
        order = order.length < n ? new int[n] : order;
        remainders = HeapVectors.atLeast(remainders, n);
        known = HeapVectors.atLeast(known, n);
        candidates.of(l, 0, 0, n);
        for (int j = 0; j < n; j++) {
            order[j] = j;
            remainders[j] = g.get(j, j);
        }
        double threshold = floor;
        for (int k = 0; k < limit; k++) {
            // The candidates are the first n − k places; the chosen ones collect at the end.
            int last = n - 1 - k;
            moveBestTo(last, l);
            if (k > 0 && remainders[last] <= threshold) {
                return k;
            }
            threshold = Math.max(threshold, RESOLUTION * remainders[last]);
            eliminate(g, l, k, last);
        }
        return limit;
    }

    /** The k-th column that the last selection picked. */
    int column(int k) {
        return order[(int) gram.columns() - 1 - k];
    }

    private void moveBestTo(int last, Matrix l) {
        int best = last;
        for (int i = 0; i < last; i++) {
            best = remainders[i] > remainders[best] ? i : best;
        }
        int column = order[best];
        double remainder = remainders[best];
        order[best] = order[last];
        remainders[best] = remainders[last];
        candidates.column(best).at(l.segment(), l.index(0, order[best]));
        order[last] = column;
        remainders[last] = remainder;
        candidates.truncate(last);
    }

    private void eliminate(Matrix g, Matrix l, int k, int last) {
        int pivot = order[last];
        Arrays.fill(known, 0, last, 0);
        candidates.addDots(chosen.of(l, 0, pivot, pivot + 1), Math.ceilDiv(k, 8) * 8, known, 0, 0);
        double inverse = 1 / Math.sqrt(remainders[last]);
        for (int i = 0; i < last; i++) {
            double entry = (g.get(Math.min(order[i], pivot), Math.max(order[i], pivot)) - known[i]) * inverse;
            candidates.column(i).set(k, entry);
            remainders[i] -= entry * entry;
        }
    }
}
