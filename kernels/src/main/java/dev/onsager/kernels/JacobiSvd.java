package dev.onsager.kernels;

import java.util.Arrays;

/**
 * The singular values of a triangular factor by one-sided Jacobi rotations on its transpose, which converge fast after
 * a pivoted QR factorisation (Drmač and Veselić, 2008).
 */
final class JacobiSvd {
    private static final int MAX_SWEEPS = 60;
    private static final double EPSILON = Math.ulp(1.0);

    /** Column j is column j of Tᵀ·V, then column j of V. */
    private double[] stacked = {};

    private double[] squares = {};

    /** Replaces the column-major T by its pseudoinverse, and returns the rank. */
    int replaceByPseudoinverse(double[] t, int n, double cutoff) {
        stacked = HeapVectors.atLeast(stacked, 2L * n * n);
        squares = HeapVectors.atLeast(squares, n);
        Arrays.fill(stacked, 0, 2 * n * n, 0);
        for (int j = 0; j < n; j++) {
            for (int i = j; i < n; i++) {
                stacked[2 * n * j + i] = t[j + i * n];
            }
            stacked[2 * n * j + n + j] = 1;
        }
        double largest = measure(n);
        for (int sweeps = 1; sweep(n, largest); sweeps++) {
            if (sweeps == MAX_SWEEPS) {
                throw new ArithmeticException("the singular values did not converge in " + MAX_SWEEPS + " sweeps");
            }
            largest = measure(n);
        }
        // Tᵀ = UΣVᵀ, so T⁺ = (UΣ)·Σ⁻²·Vᵀ.
        Arrays.fill(t, 0, n * n, 0);
        int rank = 0;
        for (int k = 0; k < n; k++) {
            if (squares[k] > cutoff * cutoff * largest) {
                rank++;
                for (int j = 0; j < n; j++) {
                    HeapVectors.addMultiple(stacked[2 * n * k + n + j] / squares[k], stacked, 2 * n * k, t, j * n, n);
                }
            }
        }
        return rank;
    }

    private double measure(int n) {
        double largest = 0;
        for (int j = 0; j < n; j++) {
            squares[j] = HeapVectors.dot(stacked, 2 * n * j, stacked, 2 * n * j, n);
            largest = Math.max(largest, squares[j]);
        }
        return largest;
    }

    /** Rotates each pair of columns that is not yet orthogonal, and tells whether there was one. */
    private boolean sweep(int n, double largest) {
        double tolerance = Math.sqrt(n + 4.0) * EPSILON;
        // A column this small is far below any cutoff, and its direction is noise.
        double negligible = largest * Math.pow(EPSILON, 3);
        boolean rotated = false;
        for (int p = 0; p < n; p++) {
            for (int q = p + 1; q < n; q++) {
                double product = HeapVectors.dot(stacked, 2 * n * p, stacked, 2 * n * q, n);
                if (Math.min(squares[p], squares[q]) > negligible
                        && product * product > tolerance * tolerance * squares[p] * squares[q]) {
                    double cotangent = (squares[q] - squares[p]) / (2 * product);
                    double tangent =
                            Math.copySign(1, cotangent) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
                    double cosine = 1 / Math.sqrt(1 + tangent * tangent);
                    HeapLoops.rotate(cosine, cosine * tangent, stacked, 2 * n * p, 2 * n * q, 2 * n);
                    squares[p] -= tangent * product;
                    squares[q] += tangent * product;
                    rotated = true;
                }
            }
        }
        return rotated;
    }
}
