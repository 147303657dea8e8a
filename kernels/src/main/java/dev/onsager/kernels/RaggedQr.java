package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;

/**
 * A = QR for short columns that arrive one at a time and may grow longer, such as coordinates in a {@link GrowingQr}. It
 * is the same Gram–Schmidt with an explicit Q. A column that depends on earlier ones adds no column to Q and no row to R.
 * Work runs on the calling thread. Not for use by two threads at once.
 */
public final class RaggedQr {
    private final Workers workers;
    private final RaggedMatrix q, r;
    private final Factorisation state;

    /** The columns of R that added a direction, which make a triangle; filled in when a solve needs them. */
    private final RaggedMatrix triangle;

    private int triangleSeen;

    /**
     * Creates a factorisation with no columns.
     *
     * @param workers supplies scratch memory
     * @param allocator gives off-heap memory, which need not be zeroed
     */
    public RaggedQr(Workers workers, SegmentAllocator allocator) {
        this.workers = workers;
        q = new RaggedMatrix(workers, allocator);
        r = new RaggedMatrix(workers, allocator);
        triangle = new RaggedMatrix(workers, allocator);
        state = new Factorisation(q.columns, null);
    }

    /** {@return Q, which must not be changed} */
    public RaggedMatrix q() {
        return q;
    }

    /** {@return R, with a column for each one appended and a row for each of Q's; it must not be changed} */
    public RaggedMatrix r() {
        return r;
    }

    /**
     * Appends a column.
     *
     * @param column off-heap doubles, of any finite scale
     * @param negligible a remainder up to this share of the column is no new direction; raised to 4ε if below it
     * @return whether it added a direction
     * @throws PivotException if it holds NaN or an infinity
     */
    public boolean append(MemorySegment column, double negligible) {
        synchronized (workers) {
            GramSchmidtJob job = workers.state(GramSchmidtJob.OF_WORKERS);
            q.add(column);
            job.append(state, 1, null, null, 1, Math.max(negligible, 4 * GramSchmidtJob.EPSILON), null);
            var _ = job.copyCoordinates(0, r.columns.addColumn(q.size()));
            return job.isNew(0);
        }
    }

    /**
     * Finds the x for which A·x is nearest to b. A column that added no direction gets the weight 0.
     *
     * @param b off-heap doubles
     * @param x off-heap, with an entry for each of the first columns that take part
     */
    public void solve(MemorySegment b, MemorySegment x) {
        int count = Math.toIntExact(x.byteSize() / Double.BYTES), rank = r.rows(count);
        for (; triangleSeen < count; triangleSeen++) {
            if (r.rows(triangleSeen + 1) > triangle.size()) {
                triangle.add(r.column(triangleSeen));
            }
        }
        MemorySegment solved = x.asSlice(0, (long) rank * Double.BYTES);
        q.transposedTimes(b, solved);
        triangle.solve(solved);
        for (int j = count - 1; j >= 0 && rank < count; j--) {
            int row = r.rows(j);
            x.setAtIndex(
                    ValueLayout.JAVA_DOUBLE_UNALIGNED,
                    j,
                    r.rows(j + 1) > row ? x.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, row) : 0);
        }
    }

    /**
     * Drops the last columns, and keeps their memory for the next.
     *
     * @param count how many stay
     */
    public void truncate(int count) {
        q.truncate(r.rows(count));
        r.truncate(count);
        triangle.truncate(q.size());
        triangleSeen = Math.min(triangleSeen, count);
    }
}
