package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;

/**
 * An orthonormal basis Q of long vectors that grows as they arrive, by blocked Gram–Schmidt on packed off-heap panels. It
 * turns vectors into coordinates and back, and reads its memory once for each step of an iterative method.
 *
 * <p>All work happens in passes over the rows. A pass forms the combinations of Q that were {@linkplain #queue queued},
 * lets the caller's {@link RowBlock.Work} turn those into new vectors while they are in the cache, and multiplies the new
 * vectors with Q. The second projection that Gram–Schmidt needs rides along in the next pass. A vector takes a pass more
 * only if its new part is below about 10⁻³ of it.
 *
 * <p>Coordinates are accurate to 32 negligible lengths, which is 10⁻¹³ of the vector. Results have the same bits on any
 * number of threads, and whether generated columns are stored or not. Not for use by two threads at once. After a pass has
 * thrown, the basis cannot be used again.
 */
public final class GrowingQr {
    /** A remainder below this share of a vector is rounding error, and no new direction. */
    public static final double NEGLIGIBLE = 0x1p-48;

    private final Workers workers;
    private final PackedColumns columns;
    private final RaggedMatrix queued;
    private final Factorisation state;
    private int storedSources;

    /**
     * How large a basis will grow. It may grow larger; this only lays out its memory.
     *
     * @param rows the length of the vectors
     * @param written the columns that callers will write
     * @param generated the columns that will come from a {@link Source}
     * @param stored how many of those to store; the rest are generated again in each pass, and take no memory
     */
    public record Shape(long rows, int written, int generated, int stored) {
        /** Checks the counts. */
        public Shape {
            if (rows < 1 || written < 0 || generated < 0 || stored < 0) {
                throw new IllegalArgumentException("a basis needs at least one row, and no negative counts");
            }
        }

        /** {@return the bytes of the expected columns} */
        public long bytes() {
            return slots() * PackedColumns.bytesPerSlot(rows, written + generated);
        }

        int slots() {
            return (int) Math.min(rows + 1, (long) written + Math.min(generated, stored));
        }
    }

    /**
     * Creates an empty basis.
     *
     * @param workers the threads to use
     * @param allocator gives off-heap memory that those threads may use, and may be called from them; it need not be zeroed
     * @param shape the expected size
     */
    public GrowingQr(Workers workers, SegmentAllocator allocator, Shape shape) {
        this.workers = workers;
        columns = new PackedColumns(workers, allocator, shape.rows, shape.written + shape.generated, shape.slots());
        queued = new RaggedMatrix(workers, allocator);
        state = new Factorisation(columns, new RaggedColumns(allocator));
        state.parallel = true;
        storedSources = shape.stored >= shape.generated ? Integer.MAX_VALUE : shape.stored;
    }

    /** {@return the number of directions} */
    public int rank() {
        return columns.size();
    }

    /** {@return how many passes have read the basis} */
    public long passes() {
        return columns.readings;
    }

    /** {@return the number of parts into which each pass cuts the rows} It depends on their number alone. */
    public int parts() {
        return columns.parts();
    }

    /**
     * Asks the next pass to form the vector Q·c.
     *
     * @param coordinates c, off-heap, which is copied; missing entries are 0
     * @return its index for {@link RowBlock#combination}
     */
    public int queue(MemorySegment coordinates) {
        queued.add(coordinates);
        return queued.size() - 1;
    }

    /**
     * Runs a pass that takes in nothing. It reads Q only if a combination is queued.
     *
     * @param work runs on each block of rows
     */
    public void run(RowBlock.Work work) {
        synchronized (workers) {
            var _ = workers.state(GramSchmidtJob.OF_WORKERS).project(state, 0, queued.columns, work, false);
            queued.truncate(0);
        }
    }

    /**
     * Runs a pass that measures vectors without extending the basis. Until such a pass or the next {@link #append}, the
     * newest directions may be up to 10⁻⁶ from orthonormal, though not so that the vectors that brought them would show it.
     *
     * @param work writes an incoming column for each column of {@code out}, which may be none
     * @param out {@code rank() + 1} rows: it takes Qᵀx, and then xᵀx
     */
    public void project(RowBlock.Work work, Matrix out) {
        Checks.shape("out", out, rank() + 1L, out.columns());
        synchronized (workers) {
            Tile found = workers.state(GramSchmidtJob.OF_WORKERS)
                    .project(state, (int) out.columns(), queued.columns, work, true);
            queued.truncate(0);
            for (long j = 0; j < out.columns(); j++) {
                MemorySegment.copy(found.segment, found.column(j), out.column(j), 0, out.rows() * Double.BYTES);
            }
        }
    }

    /**
     * Runs a pass that extends the basis by some written vectors and then by some generated ones. Each adds a direction,
     * unless what is left of it is {@link #NEGLIGIBLE}.
     *
     * @param work writes the incoming columns
     * @param written how many it writes
     * @param scales for each of those, a length to judge its remainder by if its own is smaller: 0, unless it is a difference of longer vectors. It is asked once the work has run, so the work may measure it
     * @param sources the generated vectors, which should be nearly orthogonal to all others, as random ones are
     * @param out takes each vector's coordinates; it needs a column for each, and {@code rank()} rows more than that
     * @return for each vector, the rank once it was taken in
     * @throws PivotException if a vector holds NaN or an infinity
     */
    public int[] append(RowBlock.Work work, int written, IntToDoubleFunction scales, List<Source> sources, Matrix out) {
        int count = written + sources.size();
        Checks.shape("out", out, (long) rank() + count, count);
        synchronized (workers) {
            for (int j = 0; j < count; j++) {
                columns.add(j < written ? null : sources.get(j - written), j < written || storedSources-- > 0);
            }
            GramSchmidtJob job = workers.state(GramSchmidtJob.OF_WORKERS);
            job.append(state, count, queued.columns, work, written, NEGLIGIBLE, scales);
            queued.truncate(0);
            int[] ranks = new int[count];
            Strip column = new Strip();
            for (int j = 0; j < count; j++) {
                column.at(out.segment(), out.index(0, j)).fill((int) out.rows(), 0);
                ranks[j] = job.copyCoordinates(j, column);
            }
            return ranks;
        }
    }

    /**
     * Extends the basis by the columns of a matrix.
     *
     * @param a the vectors, which are left unchanged
     * @param out takes their coordinates, as in {@link #append(RowBlock.Work, int, IntToDoubleFunction, List, Matrix)}
     * @return for each vector, the rank once it was taken in
     */
    public int[] append(Matrix a, Matrix out) {
        return append(reading(a), Math.toIntExact(a.columns()), _ -> 0, List.of(), out);
    }

    /**
     * Measures the columns of a matrix.
     *
     * @param a the vectors
     * @param out takes QᵀA, and a last row of their squared lengths
     */
    public void project(Matrix a, Matrix out) {
        Checks.shape("out", out, rank() + 1L, a.columns());
        project(reading(a), out);
    }

    /**
     * Computes Q·C. No combination may be queued.
     *
     * @param coordinates C; missing rows are 0
     * @param out takes the vectors
     */
    public void combine(Matrix coordinates, Matrix out) {
        Checks.shape("out", out, columns.rows(), coordinates.columns());
        if (queued.size() > 0) {
            throw new IllegalStateException("combinations are queued; run their pass first");
        }
        for (long j = 0; j < coordinates.columns(); j++) {
            var _ = queue(coordinates.column(j));
        }
        run(block -> {
            for (int j = 0; j < out.columns(); j++) {
                new Strip()
                        .at(out.segment(), out.index(block.first(), j))
                        .copyFrom(block.combination(j), block.count());
            }
        });
    }

    /**
     * Forgets the newest directions.
     *
     * @param rank how many stay
     */
    public void truncate(int rank) {
        state.truncate(Objects.checkIndex(rank, rank() + 1));
    }

    private RowBlock.Work reading(Matrix a) {
        Checks.shape("a", a, columns.rows(), a.columns());
        return block -> {
            for (int j = 0; j < a.columns(); j++) {
                block.incoming(j).copyFrom(new Strip().at(a.segment(), a.index(block.first(), j)), block.count());
            }
        };
    }
}
