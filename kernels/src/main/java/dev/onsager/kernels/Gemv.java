package dev.onsager.kernels;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The product of a rectangular matrix, or of its transpose, with one vector or with several in a single pass over the
 * matrix. Outputs are overwritten, so what they held has no effect, and must not overlap another argument.
 */
public final class Gemv {

    private Gemv() {}

    /**
     * Computes y = α·A·x or y = α·Aᵀ·x.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param transposed whether to multiply by Aᵀ
     * @param x the vector, off-heap
     * @param y the result, off-heap
     */
    public static void multiply(
            Workers workers, double alpha, Rectangular a, boolean transposed, MemorySegment x, MemorySegment y) {
        synchronized (workers) {
            GemvJob job = workers.state(GemvJob.OF_WORKERS);
            job.multiply(
                    alpha,
                    a,
                    a.rows(),
                    a.columns(),
                    transposed,
                    begin(job, a, transposed).add(a, x, y));
        }
    }

    /**
     * Computes two such products.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param transposed whether to multiply by Aᵀ
     * @param x1 the first vector
     * @param x2 the second vector
     * @param y1 the first result
     * @param y2 the second result
     */
    public static void multiply(
            Workers workers,
            double alpha,
            Rectangular a,
            boolean transposed,
            MemorySegment x1,
            MemorySegment x2,
            MemorySegment y1,
            MemorySegment y2) {
        synchronized (workers) {
            GemvJob job = workers.state(GemvJob.OF_WORKERS);
            job.multiply(
                    alpha,
                    a,
                    a.rows(),
                    a.columns(),
                    transposed,
                    begin(job, a, transposed).add(a, x1, y1).add(a, x2, y2));
        }
    }

    /**
     * Computes any number of such products.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param transposed whether to multiply by Aᵀ
     * @param x the vectors
     * @param y a result for each
     */
    public static void multiply(
            Workers workers,
            double alpha,
            Rectangular a,
            boolean transposed,
            List<MemorySegment> x,
            List<MemorySegment> y) {
        synchronized (workers) {
            GemvJob job = workers.state(GemvJob.OF_WORKERS);
            job.multiply(
                    alpha,
                    a,
                    a.rows(),
                    a.columns(),
                    transposed,
                    begin(job, a, transposed).addAll(a, x, y));
        }
    }

    /**
     * Computes p = α·Aᵀ·x and y = α·A·diag(w)·p, the step of conjugate gradients on normal equations, reading A from
     * memory once.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param w one weight for each column
     * @param x one entry for each row
     * @param p the first result, with an entry for each column
     * @param y the second result, with an entry for each row
     */
    public static void multiplyThereAndBack(
            Workers workers,
            double alpha,
            Rectangular a,
            MemorySegment w,
            MemorySegment x,
            MemorySegment p,
            MemorySegment y) {

        synchronized (workers) {
            GemvJob job = workers.state(GemvJob.OF_WORKERS);
            job.thereAndBack(alpha, a, begin(job, a, true).add(a, x, p).add(a, w, a.columns(), y, a.rows()));
        }
    }

    /**
     * Computes A·x or Aᵀ·x on copies of arrays.
     *
     * @param workers the threads to use
     * @param a the matrix, column after column
     * @param rows its number of rows
     * @param columns its number of columns
     * @param transposed whether to multiply by Aᵀ
     * @param x the vector
     * @return the product
     */
    public static double[] multiply(
            Workers workers, double[] a, int rows, int columns, boolean transposed, double[] x) {
        try (Arena arena = Arena.ofShared()) {
            Matrix matrix = Matrix.copyOf(arena, rows, columns, a);
            Matrix y = Matrix.allocate(arena, transposed ? columns : rows, 1);
            multiply(
                    workers,
                    1,
                    matrix,
                    transposed,
                    Matrix.copyOf(arena, x.length, 1, x).segment(),
                    y.segment());
            return y.toArray();
        }
    }

    private static Operands begin(GemvJob job, Rectangular a, boolean transposed) {
        return job.operands.begin(transposed ? a.rows() : a.columns(), transposed ? a.columns() : a.rows());
    }
}
