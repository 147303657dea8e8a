package dev.onsager.kernels;

import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A = QR for {@link Coordinates} that arrive one at a time. It is the Gram–Schmidt of {@link GramSchmidt}, and as
 * accurate. A column that depends on earlier ones adds no column to Q and no row to R.
 */
public final class CoordinateQr {
    private final Scratchpad pad;
    private final CoordinateList q, r;
    private final Factorisation state;
    /** The columns of R that added a direction, which make a triangle; filled in when a solve needs them. */
    private final CoordinateList independent;

    private int columnsSeen;

    /**
     * Creates a factorisation with no columns.
     *
     * @param pad supplies its memory, and takes its results
     */
    public CoordinateQr(Scratchpad pad) {
        this.pad = pad;
        q = new CoordinateList(pad);
        r = new CoordinateList(pad);
        independent = new CoordinateList(pad);
        state = new Factorisation(q.columns, null);
    }

    /** {@return Q, which must not be changed} */
    public CoordinateList q() {
        return q;
    }

    /** {@return R, with a column for each of A's and a row for each of Q's columns; it must not be changed} */
    public CoordinateList r() {
        return r;
    }

    /** {@return the number of columns of A} */
    public int size() {
        return r.size();
    }

    /**
     * Appends a column.
     *
     * @param column of any finite scale
     * @param negligible a remainder up to this share of the column is no new direction; raised to 4ε if below it
     * @return whether it added a direction
     * @throws PivotException if it holds NaN or an infinity; only {@code truncate(0)} is of use after that
     */
    public boolean append(Coordinates column, double negligible) {
        if (!(negligible >= 0 && negligible < 1)) {
            throw new IllegalArgumentException("negligible must be in [0, 1), not " + negligible);
        }
        synchronized (pad.workers) {
            GramSchmidtJob job = pad.workers.state(GramSchmidtJob.OF_WORKERS);
            q.add(column);
            job.append(state, 1, null, null, 1, Math.max(negligible, 4 * GramSchmidtJob.EPSILON), null);
            var _ = job.copyCoordinates(0, r.columns.addColumn(q.size()));
            return job.isNew(0);
        }
    }

    /**
     * {@return the length of a column's new part; 0 if it added no direction}
     *
     * @param index from 0
     */
    public double pivot(int index) {
        return isNew(Objects.checkIndex(index, size())) ? r.get(index).last() : 0;
    }

    /**
     * {@return the x for which A·x is nearest to b} A column that added no direction gets the weight 0.
     *
     * @param b the target
     * @param count how many of the first columns take part
     */
    public Coordinates leastSquares(Coordinates b, int count) {
        Objects.checkIndex(count, size() + 1);
        for (; columnsSeen < count; columnsSeen++) {
            if (isNew(columnsSeen)) {
                independent.add(r.get(columnsSeen));
            }
        }
        Coordinates x = independent.solve(q.dots(b, r.columns.longest(count)));
        return x.size() == count ? x : pad.generate(count, j -> isNew(j) ? x.get(r.columns.longest(j)) : 0);
    }

    /**
     * {@return R as a square triangle on the heap, by columns, with a row of zeros for each column that added no
     * direction}
     */
    public double[][] triangle() {
        int[] places = IntStream.range(0, size()).filter(this::isNew).toArray();
        double[][] columns = r.toArrays();
        for (int j = 0; j < columns.length; j++) {
            double[] components = columns[j];
            columns[j] = new double[j + 1];
            for (int i = 0; i < components.length; i++) {
                columns[j][places[i]] = components[i];
            }
        }
        return columns;
    }

    /**
     * Drops the last columns, and keeps their memory for the next.
     *
     * @param count how many stay
     */
    public void truncate(int count) {
        r.truncate(count);
        q.truncate(r.columns.longest(count));
        independent.truncate(Math.min(independent.size(), q.size()));
        columnsSeen = Math.min(columnsSeen, count);
    }

    private boolean isNew(int column) {
        return r.columns.longest(column + 1) > r.columns.longest(column);
    }
}
