package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/**
 * The singular value decomposition, by blocked reduction to bidiagonal form and then divide and conquer, as in LAPACK's
 * dgesdd. Errors are a small multiple of ε times the largest singular value.
 */
public final class Svd {
    private Svd() {}

    /**
     * Computes A = U·diag(σ)·Vᵀ, with one value for each row or each column of A, whichever are fewer.
     *
     * @param workers the threads to use
     * @param a the matrix, left unchanged
     * @param u overwritten with U: a row for each row of A, and an orthonormal column for each value
     * @param values overwritten with σ, in descending order; off-heap
     * @param v overwritten with V: a row for each column of A, and an orthonormal column for each value
     * @throws PivotException if A holds NaN or an infinity
     * @throws ArithmeticException if A's norm overflows
     */
    public static void decompose(Workers workers, Matrix a, Matrix u, MemorySegment values, Matrix v) {
        long count = Math.min(a.rows(), a.columns());
        Checks.shape("u", u, a.rows(), count);
        Checks.vector("values", values, count);
        Checks.shape("v", v, /* rows= */ a.columns(), count);
        Checks.disjoint("u", u.segment(), "a", a.segment());
        Checks.disjoint("v", v.segment(), "a", a.segment());
        Checks.disjoint("v", v.segment(), "u", u.segment());
        Checks.disjoint("values", values, "a", a.segment());
        Checks.disjoint("values", values, "u", u.segment());
        Checks.disjoint("values", values, "v", v.segment());
        synchronized (workers) {
            workers.state(SvdJob.OF_WORKERS).decompose(a, u, values, v);
        }
    }
}
