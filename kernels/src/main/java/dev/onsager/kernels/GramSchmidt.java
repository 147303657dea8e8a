package dev.onsager.kernels;

import java.util.function.Function;

/**
 * QR factorisation with an explicit Q, by blocked Gram–Schmidt with as much reorthogonalisation as the data need.
 *
 * <p>Q is orthonormal to working precision at any condition number, and R is upper triangular with a diagonal that is
 * not negative. A column that depends on earlier ones gets 0, or rounding noise, on that diagonal, and Q is completed
 * with a direction along which later columns may still have a part. Columns may have any finite scale.
 */
public final class GramSchmidt {
    private static final Function<Workers, GramSchmidtJob> JOB = GramSchmidtJob::new;

    private GramSchmidt() {}

    /**
     * Factors A = QR in place.
     *
     * @param workers the threads to use
     * @param a A on entry and Q on return; no wider than tall
     * @param r square, with a row for each column of A; overwritten with R
     * @throws PivotException if a column holds NaN or an infinity
     */
    public static void qr(Workers workers, Matrix a, Matrix r) {
        append(workers, a, 0, r);
    }

    /**
     * Extends a factorisation by further columns.
     *
     * @param workers the threads to use
     * @param a orthonormal columns, then the new ones, which are overwritten with the rest of Q; no wider than tall
     * @param done the number of orthonormal columns
     * @param r square, with a row for each column of {@code a}; its first {@code done} columns are left alone
     * @throws PivotException if a column holds NaN or an infinity
     */
    public static void append(Workers workers, Matrix a, long done, Matrix r) {
        if (a.columns() > a.rows()) {
            throw new IllegalArgumentException(a.columns() + " columns of " + a.rows() + " rows cannot be orthonormal");
        }
        if (done < 0 || done > a.columns()) {
            throw new IllegalArgumentException(done + " of " + a.columns() + " columns cannot be done");
        }
        Checks.shape("r", r, a.columns(), a.columns());
        Checks.disjoint("r", r.segment(), "a", a.segment());
        synchronized (workers) {
            workers.state(JOB).append(a, (int) done, Math.toIntExact(a.columns()), r);
        }
    }

    /** As {@link #append}, on the first {@code end} columns and without the checks. */
    static void appendUpTo(Workers workers, Matrix a, int done, int end, Matrix r) {
        workers.state(JOB).append(a, done, end, r);
    }
}
