package dev.onsager.kernels;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Cholesky factorisation in place: A = LLᵀ in the lower triangle, or A = RᵀR in the upper one. The other triangle has
 * no effect and is not written. The scratch memory is a few megabytes for each thread, at any size.
 *
 * <p>A matrix that fails is put back, so that a caller can raise its diagonal and try again. That is exact up to 256
 * rows. In a larger one, the finished columns are multiplied back, which restores them up to rounding.
 */
public final class Cholesky {
    private static final Function<Workers, Border> BORDER = Border::new;

    private record Border(WorkMatrix column, Tile entries, Tile factor) {
        Border(Workers workers) {
            this(new WorkMatrix(workers), new Tile(), new Tile());
        }
    }

    private Cholesky() {}

    /**
     * Factors a positive definite matrix.
     *
     * @param workers the threads to use
     * @param a the square matrix
     * @param triangle the half that holds it, and then its factor
     * @throws PivotException at the first pivot that is not a normal positive number
     */
    public static void factor(Workers workers, Matrix a, Triangle triangle) {
        run(workers, a, triangle, CholeskyJob.DEFINITE);
    }

    /**
     * Factors a copy of a positive definite matrix.
     *
     * @param workers the threads to use
     * @param a the square matrix, column after column
     * @param size its number of rows
     * @param triangle the half that holds it
     * @return the factor in the same half, column after column, with zeros in the other
     * @throws PivotException at the first pivot that is not a normal positive number
     */
    public static double[] factor(Workers workers, double[] a, int size, Triangle triangle) {
        try (Arena arena = Arena.ofConfined()) {
            Matrix copy = Matrix.copyOf(arena, size, size, a);
            factor(workers, copy, triangle);
            double[] factor = copy.toArray();
            for (int j = 0; j < size; j++) {
                boolean upper = triangle == Triangle.UPPER;
                Arrays.fill(factor, j * size + (upper ? j + 1 : 0), j * size + (upper ? size : j), 0);
            }
            return factor;
        }
    }

    /**
     * Factors a positive semidefinite matrix without pivoting. A zero pivot gives a zero column of L, or row of R.
     *
     * @param workers the threads to use
     * @param a the square matrix
     * @param triangle the half that holds it, and then its factor
     * @param tolerance a pivot counts as zero within this share of its diagonal entry; rounding alone gives about n·ε
     *     times the condition number of the part before it
     * @return the number of pivots that were not zero
     * @throws PivotException if the matrix is indefinite beyond the tolerance, or holds NaN
     */
    public static long factorSemidefinite(Workers workers, Matrix a, Triangle triangle, double tolerance) {
        if (!(tolerance >= 0 && tolerance < 1)) {
            throw new IllegalArgumentException("tolerance must be in [0, 1), not " + tolerance);
        }
        return run(workers, a, triangle, tolerance);
    }

    /**
     * Extends a factorisation by one row and column, in O(n²) time.
     *
     * @param workers supplies scratch memory
     * @param a the factor of the leading block, bordered by the matrix's last row (lower) or column (upper)
     * @param triangle the half in use
     * @throws PivotException if the extended matrix is not positive definite
     */
    public static void extend(Workers workers, Matrix a, Triangle triangle) {
        check(a);
        if (a.rows() == 0) {
            throw new IllegalArgumentException("there is no last column in an empty matrix");
        }
        int last = (int) a.rows() - 1;
        boolean upper = triangle == Triangle.UPPER;
        synchronized (workers) {
            Triangular.requirePivots(a, last);
            Border scratch = workers.state(BORDER);
            Matrix border = scratch.column.atLeast(last, 1);
            for (int i = 0; i < last; i++) {
                border.set(i, 0, upper ? a.get(i, last) : a.get(last, i));
            }
            double pivot = border(
                    Triangular.of(workers),
                    scratch.factor.at(a, 0, 0),
                    last,
                    triangle,
                    scratch.entries.at(border, 0, 0),
                    a.get(last, last));
            if (!(pivot >= Double.MIN_NORMAL && pivot <= Double.MAX_VALUE)) {
                throw badPivot(last, pivot);
            }
            for (int i = 0; i < last; i++) {
                a.set(upper ? i : last, upper ? last : i, border.get(i, 0));
            }
            a.set(last, last, Math.sqrt(pivot));
        }
    }

    /**
     * One step of the factorisation: overwrites a new column's entries above the diagonal with the factor's, and
     * returns the square of the new pivot.
     */
    static double border(Triangular solver, Tile factor, int size, Triangle triangle, Tile column, double diagonal) {
        solver.solve(factor, size, triangle, triangle == Triangle.UPPER, column, 1);
        double square = diagonal;
        for (int i = 0; i < size; i++) {
            square -= column.get(i, 0) * column.get(i, 0);
        }
        return square;
    }

    static PivotException badPivot(int column, double pivot) {
        return new PivotException(column, "the pivot is " + pivot + ", so the matrix is not positive definite");
    }

    private static int run(Workers workers, Matrix a, Triangle triangle, double tolerance) {
        check(a);
        synchronized (workers) {
            return workers.state(CholeskyJob.OF_WORKERS).factor(a, triangle, tolerance);
        }
    }

    private static void check(Matrix a) {
        Checks.shape("the matrix", a, a.rows(), a.rows());
    }
}
