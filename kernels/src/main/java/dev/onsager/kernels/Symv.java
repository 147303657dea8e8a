package dev.onsager.kernels;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The product of a symmetric matrix with one vector, or with several in a single pass over the matrix. Outputs are
 * overwritten, so what they held has no effect. A vector's product has the same bits alone and among others.
 */
public final class Symv {

    private Symv() {}

    /**
     * Computes y = α·A·x.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param x off-heap doubles, one for each column
     * @param y the result, which must not overlap an input
     */
    public static void multiply(Workers workers, double alpha, Symmetric a, MemorySegment x, MemorySegment y) {
        synchronized (workers) {
            SymvJob job = workers.state(SymvJob.OF_WORKERS);
            job.multiply(
                    alpha,
                    a,
                    a.triangle(),
                    (int) a.size(),
                    job.operands.begin(a.size(), a.size()).add(a, x, y));
        }
    }

    /**
     * Computes y₁ = α·A·x₁ and y₂ = α·A·x₂.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param x1 the first vector
     * @param x2 the second vector
     * @param y1 the first result, which must not overlap another argument
     * @param y2 the second result, likewise
     */
    public static void multiply(
            Workers workers,
            double alpha,
            Symmetric a,
            MemorySegment x1,
            MemorySegment x2,
            MemorySegment y1,
            MemorySegment y2) {
        synchronized (workers) {
            SymvJob job = workers.state(SymvJob.OF_WORKERS);
            job.multiply(
                    alpha,
                    a,
                    a.triangle(),
                    (int) a.size(),
                    job.operands.begin(a.size(), a.size()).add(a, x1, y1).add(a, x2, y2));
        }
    }

    /**
     * Computes yᵢ = α·A·xᵢ for any number of vectors. Each takes scratch memory of up to 34 times its own.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a the matrix
     * @param x the vectors
     * @param y a result for each, which must not overlap another argument
     */
    public static void multiply(
            Workers workers, double alpha, Symmetric a, List<MemorySegment> x, List<MemorySegment> y) {
        synchronized (workers) {
            SymvJob job = workers.state(SymvJob.OF_WORKERS);
            job.multiply(
                    alpha,
                    a,
                    a.triangle(),
                    (int) a.size(),
                    job.operands.begin(a.size(), a.size()).addAll(a, x, y));
        }
    }

    /**
     * Computes A·x on copies of arrays.
     *
     * @param workers the threads to use
     * @param a the square matrix, column after column
     * @param triangle the half that holds the entries
     * @param x the vector
     * @return the product
     */
    public static double[] multiply(Workers workers, double[] a, Triangle triangle, double[] x) {
        try (Arena arena = Arena.ofShared()) {
            Symmetric matrix = SymmetricMatrix.full(Matrix.copyOf(arena, x.length, x.length, a), triangle);
            Matrix y = Matrix.allocate(arena, x.length, 1);
            multiply(workers, 1, matrix, Matrix.copyOf(arena, x.length, 1, x).segment(), y.segment());
            return y.toArray();
        }
    }
}
