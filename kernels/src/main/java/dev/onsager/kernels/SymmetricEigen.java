package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/**
 * The eigenvalues and eigenvectors of a symmetric matrix, by blocked reduction to tridiagonal form and then divide and
 * conquer, as in LAPACK's dsyevd. Errors are a small multiple of ε times the largest eigenvalue. The scratch memory is
 * about six times the matrix.
 */
public final class SymmetricEigen {
    private SymmetricEigen() {}

    /**
     * Computes A = V·diag(λ)·Vᵀ.
     *
     * @param workers the threads to use
     * @param a the square matrix, left unchanged
     * @param triangle the half that holds it
     * @param values overwritten with λ, in ascending order; off-heap
     * @param vectors overwritten with V, whose columns are orthonormal
     * @throws PivotException if the triangle holds NaN or an infinity
     * @throws ArithmeticException if A's norm overflows
     */
    public static void decompose(Workers workers, Matrix a, Triangle triangle, MemorySegment values, Matrix vectors) {
        check(a, values);
        Checks.shape("vectors", vectors, a.rows(), a.rows());
        Checks.disjoint("vectors", vectors.segment(), "a", a.segment());
        Checks.disjoint("vectors", vectors.segment(), "values", values);
        synchronized (workers) {
            workers.state(SymmetricEigenJob.OF_WORKERS).decompose(a, triangle, values, vectors);
        }
    }

    /**
     * Computes the eigenvalues alone.
     *
     * @param workers the threads to use
     * @param a the square matrix, left unchanged
     * @param triangle the half that holds it
     * @param values overwritten with the eigenvalues, in ascending order; off-heap
     * @throws PivotException if the triangle holds NaN or an infinity
     * @throws ArithmeticException if A's norm overflows
     */
    public static void eigenvalues(Workers workers, Matrix a, Triangle triangle, MemorySegment values) {
        check(a, values);
        synchronized (workers) {
            workers.state(SymmetricEigenJob.OF_WORKERS).decompose(a, triangle, values, null);
        }
    }

    private static void check(Matrix a, MemorySegment values) {
        Checks.shape("the matrix", a, a.rows(), a.rows());
        Checks.vector("values", values, a.rows());
        Checks.disjoint("values", values, "a", a.segment());
    }
}
