package dev.onsager.kernels;

/** The product of two matrices. */
public final class Gemm {
    private Gemm() {}

    /**
     * Computes C = α·op(A)·op(B) + β·C, where op transposes a matrix or leaves it alone.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the left matrix
     * @param transposeA whether to multiply by Aᵀ
     * @param b the right matrix
     * @param transposeB whether to multiply by Bᵀ
     * @param beta the factor β; if it is 0, what C held has no effect
     * @param c the result, which must not overlap A or B
     */
    public static void multiply(
            Workers workers,
            double alpha,
            Matrix a,
            boolean transposeA,
            Matrix b,
            boolean transposeB,
            double beta,
            Matrix c) {
        long rows = transposeA ? a.columns() : a.rows(), depth = transposeA ? a.rows() : a.columns();
        long columns = transposeB ? b.rows() : b.columns();
        Checks.shape("b", b, transposeB ? columns : depth, transposeB ? depth : columns);
        Checks.shape("c", c, rows, columns);
        Checks.disjoint("c", c.segment(), "a", a.segment());
        Checks.disjoint("c", c.segment(), "b", b.segment());
        synchronized (workers) {
            workers.state(GemmJob.OF_WORKERS).multiply(alpha, a, transposeA, b, transposeB, beta, c);
        }
    }
}
