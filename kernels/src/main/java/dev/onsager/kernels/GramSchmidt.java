package dev.onsager.kernels;

import java.util.function.Function;

/**
 * QR factorisation with an explicit Q, by blocked Gram–Schmidt with as much reorthogonalisation as the data need.
 *
 * <p>Q is orthonormal to working precision at any condition number, and R is upper triangular with a diagonal that is
 * not negative. A column that depends on earlier ones gets 0, or rounding noise, on that diagonal, and Q is completed
 * with some direction that is orthogonal to all others. Columns may have any finite scale.
 */
public final class GramSchmidt {
    private static final Function<Workers, GramSchmidt> STATE = GramSchmidt::new;

    private final Workers workers;
    private final GramSchmidtJob job;
    private final MatrixColumns columns = new MatrixColumns();
    private final Factorisation state = new Factorisation(columns, null);
    private final Strip strip = new Strip();
    private final Tile matrix = new Tile(), factor = new Tile();

    private GramSchmidt(Workers workers) {
        this.workers = workers;
        job = workers.state(GramSchmidtJob.OF_WORKERS);
    }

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
            GramSchmidt state = workers.state(STATE);
            state.factor(
                    state.matrix.at(a, 0, 0),
                    a.rows(),
                    (int) done,
                    Math.toIntExact(a.columns()),
                    state.factor.at(r, 0, 0));
        }
    }

    /** As {@link #qr(Workers, Matrix, Matrix)}, without the checks. */
    static void qr(Workers workers, Tile a, int rows, int columns, Tile r) {
        workers.state(STATE).factor(a, rows, 0, columns, r);
    }

    private void factor(Tile a, long rows, int done, int end, Tile r) {
        columns.reset(a, rows, done);
        state.parallel = rows > 2048 && workers.canShare(a.segment);
        // Wide blocks save passes over a tall matrix; narrow ones save coefficient algebra on a square one.
        int block = rows >= 64L * end ? 128 : Math.clamp(end / 128 * 4L, 8, 32);
        for (int first = done; first < end; first += block) {
            int width = Math.min(block, end - first);
            for (int j = 0; j < width; j++) {
                columns.add(first + j);
            }
            job.append(state, width, null, null, width, 4 * GramSchmidtJob.EPSILON, null);
            for (int j = 0; j < width; j++) {
                r.strip(0, (long) first + j, strip).fill(end, 0);
                // A dependent column has no direction yet, so its row of R stays 0.
                for (int row = job.copyCoordinates(j, strip) - 1; row >= 0 && columns.slot(row) != row; row--) {
                    strip.set(columns.slot(row), strip.get(row));
                    strip.set(row, 0);
                }
            }
        }
        complete(a, rows, end);
    }

    /**
     * Fills the places of dependent columns from the standard basis, in which some vector is always far from the span.
     */
    private void complete(Tile a, long rows, int end) {
        long tried = 0;
        for (int slot = 0, next = 0, independent = columns.size(); columns.size() < end; slot++) {
            if (next < independent && columns.slot(next) == slot) {
                next++;
                continue;
            }
            do {
                a.segment.asSlice(a.column(slot), rows * Double.BYTES).fill((byte) 0);
                a.set(tried++ % rows, slot, 1);
                columns.add(slot);
                job.append(state, 1, null, null, 1, 0.5 / Math.sqrt((double) rows), null);
            } while (!job.isNew(0));
        }
    }
}
