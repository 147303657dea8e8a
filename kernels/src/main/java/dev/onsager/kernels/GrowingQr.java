package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * An orthonormal basis Q of long vectors that grows as they arrive, by blocked Gram–Schmidt on packed off-heap panels.
 * It turns vectors into coordinates and back, and reads its memory once for each step of an iterative method.
 *
 * <p>All work happens in passes over the rows. A pass forms the combinations of Q that were {@linkplain #queue queued},
 * lets the caller's {@link RowBlock.Work} turn those into new vectors while they are in the cache, and multiplies the
 * new vectors with Q. The second projection that Gram–Schmidt needs rides along in the next pass. A vector takes a pass
 * more only if its new part is below about 10⁻³ of it.
 *
 * <p>Coordinates are accurate to 32 negligible lengths, which is 10⁻¹³ of the vector. Results have the same bits on any
 * number of threads, and whether generated columns are stored or not. Not for use by two threads at once. After a pass
 * has thrown, the basis cannot be used again.
 */
public final class GrowingQr {
    /** A remainder below this share of a vector is rounding error, and no new direction. */
    public static final double NEGLIGIBLE = 0x1p-48;

    private final Workers workers;
    private final Scratchpad pad;
    private final PackedColumns columns;
    private final CoordinateList queued;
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
     * @param pad supplies the threads and the memory, and takes the coordinates that are returned
     * @param shape the expected size
     */
    public GrowingQr(Scratchpad pad, Shape shape) {
        this.pad = pad;
        workers = pad.workers;
        columns = new PackedColumns(workers, pad.allocator, shape.rows, shape.written + shape.generated, shape.slots());
        queued = new CoordinateList(pad);
        state = new Factorisation(columns, new RaggedColumns(pad.allocator));
        try (var _ = pad.scope()) {
            state.parallel = workers.canShare(pad.zeros(1).entries());
        }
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
     * @param coordinates c, which is copied
     * @return its index for {@link RowBlock#combination}
     */
    public int queue(Coordinates coordinates) {
        if (coordinates.size() > rank()) {
            throw new IllegalArgumentException(
                    coordinates.size() + " coordinates are too many for a basis of rank " + rank());
        }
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
     * newest directions may be up to 10⁻⁶ from orthonormal, though not so that the vectors that brought them would show
     * it.
     *
     * @param work writes the incoming columns
     * @param count how many it writes, which may be none
     * @return for each vector x, Qᵀx followed by xᵀx
     */
    public List<Coordinates> project(RowBlock.Work work, int count) {
        synchronized (workers) {
            Tile found = workers.state(GramSchmidtJob.OF_WORKERS).project(state, count, queued.columns, work, true);
            queued.truncate(0);
            List<Coordinates> all = new ArrayList<>(count);
            for (int j = 0; j < count; j++) {
                all.add(pad.blank(rank() + 1));
                MemorySegment.copy(
                        found.segment, found.column(j), all.get(j).entries(), 0, (rank() + 1L) * Double.BYTES);
            }
            return all;
        }
    }

    /**
     * Runs a pass that extends the basis by some written vectors and then by some generated ones. Each adds a
     * direction, unless what is left of it is {@link #NEGLIGIBLE}.
     *
     * @param work writes the incoming columns
     * @param written how many it writes
     * @param scales for each of those, a length to judge its remainder by if its own is smaller: 0, unless it is a
     *     difference of longer vectors. It is asked once the work has run, so the work may measure it
     * @param sources the generated vectors, which should be nearly orthogonal to all others, as random ones are
     * @return each vector's coordinates, as many as the rank was once it was taken in
     * @throws PivotException if a vector holds NaN or an infinity
     */
    public List<Coordinates> append(RowBlock.Work work, int written, IntToDoubleFunction scales, List<Source> sources) {
        int count = written + sources.size();

        synchronized (workers) {
            for (int j = 0; j < count; j++) {
                columns.add(j < written ? null : sources.get(j - written), j < written || storedSources-- > 0);
            }
            GramSchmidtJob job = workers.state(GramSchmidtJob.OF_WORKERS);
            job.append(state, count, queued.columns, work, written, NEGLIGIBLE, scales);
            queued.truncate(0);
            List<Coordinates> all = new ArrayList<>(count);
            for (int j = 0; j < count; j++) {
                Coordinates column = pad.blank(rank());
                all.add(column.slice(0, job.copyCoordinates(j, new Strip().at(column.entries(), 0))));
            }
            return all;
        }
    }

    /**
     * Extends the basis by the columns of a matrix.
     *
     * @param a the vectors, which are left unchanged
     * @return each one's coordinates, as many as the rank was once it was taken in
     * @throws PivotException if a vector holds NaN or an infinity
     */
    public List<Coordinates> append(Matrix a) {
        return touching(a, () -> append(reading(a), Math.toIntExact(a.columns()), _ -> 0, List.of()));
    }

    /**
     * Measures the columns of a matrix.
     *
     * @param a the vectors
     * @return for each vector x, Qᵀx
     */
    public List<Coordinates> project(Matrix a) {
        return touching(a, () -> project(reading(a), Math.toIntExact(a.columns()))).stream()
                .map(found -> found.slice(0, rank()))
                .toList();
    }

    /**
     * Computes Q·C, in a pass that also forms whatever was queued, and drops it.
     *
     * @param coordinates the columns of C
     * @param out takes the vectors
     */
    public void combine(List<Coordinates> coordinates, Matrix out) {
        Checks.shape("out", out, columns.rows(), coordinates.size());
        int[] places = coordinates.stream().mapToInt(this::queue).toArray();
        RowBlock.Work writing = block -> {
            for (int j = 0; j < places.length; j++) {
                new Strip()
                        .at(out.segment(), out.index(block.first(), j))
                        .copyFrom(block.combination(places[j]), block.count());
            }
        };
        var _ = touching(out, () -> {
            run(writing);
            return List.of();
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

    /** A pass over a confined matrix stays on the calling thread. */
    private List<Coordinates> touching(Matrix a, Supplier<List<Coordinates>> pass) {
        boolean usual = state.parallel;
        state.parallel &= workers.canShare(a.segment());
        try {
            return pass.get();
        } finally {
            state.parallel = usual;
        }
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
