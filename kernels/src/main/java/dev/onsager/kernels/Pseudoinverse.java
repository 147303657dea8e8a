package dev.onsager.kernels;

import java.lang.foreign.Arena;
import java.util.function.Function;

/**
 * The Moore–Penrose pseudoinverse of any matrix, symmetric or not.
 *
 * <p>Singular values up to {@code cutoff} times the largest count as zero. The default cutoff is max(rows, columns)·ε,
 * as in SciPy. A matrix that equals its transpose gives a result that does too.
 *
 * <p>Where the rank is clear, Cholesky or QR factorisations give the result at matrix-multiply speed. Otherwise it
 * comes from {@link SymmetricEigen} or {@link Svd}, which takes a few times as long.
 */
public final class Pseudoinverse {
    private static final Function<Workers, PseudoinverseJob> JOB = PseudoinverseJob::new;

    private Pseudoinverse() {}

    /**
     * Computes A⁺ with the default cutoff.
     *
     * @param workers the threads to use
     * @param a the matrix, left unchanged
     * @param out overwritten with A⁺; has the shape of Aᵀ
     * @return the rank
     */
    public static long compute(Workers workers, Matrix a, Matrix out) {
        return compute(workers, a, out, defaultCutoff(a));
    }

    /**
     * Computes A⁺.
     *
     * @param workers the threads to use
     * @param a the matrix, left unchanged
     * @param out overwritten with A⁺; has the shape of Aᵀ
     * @param cutoff the largest share of the top singular value that counts as zero; raised to ε if below it
     * @return the rank
     * @throws PivotException if A holds NaN or an infinity
     * @throws ArithmeticException if the result overflows
     */
    public static long compute(Workers workers, Matrix a, Matrix out, double cutoff) {
        Checks.shape("out", out, /* rows= */ a.columns(), /* columns= */ a.rows());
        Checks.disjoint("out", out.segment(), "a", a.segment());
        if (!(cutoff >= 0 && cutoff < 1)) {
            throw new IllegalArgumentException("cutoff must be in [0, 1), not " + cutoff);
        }
        double usable = Math.max(cutoff, Math.ulp(1.0));
        synchronized (workers) {
            return workers.state(JOB).compute(a, out, usable, Math.min(usable, defaultCutoff(a)));
        }
    }

    /**
     * Computes A⁺ with the default cutoff, on a copy of an array.
     *
     * @param workers the threads to use
     * @param a the matrix, column after column
     * @param rows its number of rows
     * @param columns its number of columns
     * @return A⁺, column after column
     */
    public static double[] compute(Workers workers, double[] a, int rows, int columns) {
        try (Arena arena = Arena.ofConfined()) {
            Matrix matrix = Matrix.copyOf(arena, rows, columns, a);
            Matrix inverse = Matrix.allocate(arena, /* rows= */ columns, /* columns= */ rows);
            compute(workers, matrix, inverse);
            return inverse.toArray();
        }
    }

    private static double defaultCutoff(Matrix a) {
        return Math.max(a.rows(), a.columns()) * Math.ulp(1.0);
    }
}
