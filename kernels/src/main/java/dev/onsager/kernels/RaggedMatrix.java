package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Objects;
import java.util.function.Function;

/**
 * A growing list of short off-heap columns that may differ in length, such as coordinates in a basis that grows. A
 * missing entry counts as 0, here and in the vectors that it is multiplied with. Work runs on the calling thread, and
 * allocates nothing but room for new columns. Not for use by two threads at once.
 */
public final class RaggedMatrix {
    private static final Function<Workers, Buffers> BUFFERS = Buffers::new;

    final RaggedColumns columns;
    private final Workers workers;

    private static final class Buffers {
        final WorkMatrix vector;
        final Tiles tiles = new Tiles();
        final Tile panel = new Tile(), padded = new Tile();
        final Strip strip = new Strip(), other = new Strip();
        double[] numbers = {};

        Buffers(Workers workers) {
            vector = new WorkMatrix(workers);
        }

        /** A copy of a vector's first entries, with zeros up to whole tiles. */
        Tile pad(MemorySegment x, int rows) {
            int count = (int) Math.min(rows, x.byteSize() / Double.BYTES);
            padded.at(vector.atLeast(Tiles.padded(rows), 1), 0, 0)
                    .strip(0, 0, strip)
                    .copyFrom(other.at(x, 0), count);
            padded.strip(count, 0, strip).fill(Tiles.padded(rows) - count, 0);
            return padded;
        }
    }

    /**
     * Creates a matrix with no columns.
     *
     * @param workers supplies scratch memory
     * @param allocator gives the columns their off-heap memory, which need not be zeroed
     */
    public RaggedMatrix(Workers workers, SegmentAllocator allocator) {
        this.workers = workers;
        columns = new RaggedColumns(allocator);
    }

    /** {@return the number of columns} */
    public int size() {
        return columns.size();
    }

    /**
     * {@return the length of the longest of the first columns}
     *
     * @param count how many columns
     */
    public int rows(int count) {
        return columns.longest(Objects.checkIndex(count, size() + 1));
    }

    /**
     * Appends a copy of a column.
     *
     * @param column off-heap doubles, and none of this matrix's own
     */
    public void add(MemorySegment column) {
        Checks.offHeap("the column", column);
        Strip target = columns.addColumn(Math.toIntExact(column.byteSize() / Double.BYTES));
        MemorySegment.copy(column, 0, target.segment, target.offset, column.byteSize());
    }

    /**
     * Drops the last columns, and keeps their memory for the next.
     *
     * @param count how many stay
     */
    public void truncate(int count) {
        columns.truncate(count);
    }

    /**
     * {@return a column, as long as the longest up to it} It is a view, valid until the next column is added.
     *
     * @param index from 0
     */
    public MemorySegment column(int index) {
        Strip start = columns.column(Objects.checkIndex(index, size()));
        return start.segment.asSlice(start.offset, (long) rows(index + 1) * Double.BYTES);
    }

    /**
     * Computes Aᵀx.
     *
     * @param x off-heap doubles
     * @param out takes the inner products with as many of the first columns as it has entries
     */
    public void transposedTimes(MemorySegment x, MemorySegment out) {
        int count = Math.toIntExact(out.byteSize() / Double.BYTES),
                rows = (int) Math.min(rows(count), x.byteSize() / Double.BYTES);
        synchronized (workers) {
            Buffers buffers = workers.state(BUFFERS);
            Tile padded = buffers.pad(x, rows);
            buffers.tiles.beginDots(count);
            for (int first = 0; first < count; first += RaggedColumns.PANEL) {
                buffers.tiles.addDots(
                        columns.locate(0, first, buffers.panel),
                        columns.usedRows(first, rows),
                        Math.min(RaggedColumns.PANEL, count - first),
                        padded,
                        0,
                        1,
                        first,
                        0);
            }
            buffers.numbers = HeapVectors.atLeast(buffers.numbers, count);
            buffers.tiles.endDots(count, buffers.numbers);
            buffers.strip.at(out, 0).copyFrom(buffers.numbers, 0, count);
        }
    }

    /**
     * Computes y += α·A·w.
     *
     * @param alpha the factor α
     * @param w the weights of the first columns
     * @param y off-heap, and at least as long as those columns
     */
    public void addTimes(double alpha, MemorySegment w, MemorySegment y) {
        int count = Math.toIntExact(w.byteSize() / Double.BYTES), rows = rows(count);
        Objects.checkFromIndexSize(0, rows, y.byteSize() / Double.BYTES);
        synchronized (workers) {
            Buffers buffers = workers.state(BUFFERS);
            buffers.numbers = HeapVectors.atLeast(buffers.numbers, count);
            double[] weights = buffers.numbers;
            buffers.strip.at(w, 0).copyTo(weights, 0, count);
            Tile padded = buffers.pad(y, rows);
            for (int first = 0; first < count; first += RaggedColumns.PANEL) {
                int width = Math.min(RaggedColumns.PANEL, count - first);
                boolean any = false;
                for (int j = first; j < first + width; j++) {
                    weights[j] *= alpha;
                    any |= weights[j] != 0;
                }
                if (any) {
                    Tiles.addProduct(
                            columns.locate(0, first, buffers.panel),
                            columns.usedRows(first, rows),
                            width,
                            weights,
                            first,
                            0,
                            padded,
                            1);
                }
            }
            buffers.strip.at(y, 0).copyFrom(padded.strip(0, 0, buffers.other), rows);
        }
    }

    /**
     * Overwrites x with T⁻¹x, where T is the upper triangle of as many of the first columns as x has entries.
     *
     * @param x off-heap doubles
     * @throws PivotException if a diagonal entry is 0 or missing
     */
    public void solve(MemorySegment x) {
        int count = Objects.checkIndex(Math.toIntExact(x.byteSize() / Double.BYTES), size() + 1);
        Checks.offHeap("x", x);
        for (int j = 0; j < count; j++) {
            if (rows(j + 1) <= j || columns.column(j).get(j) == 0) {
                throw new PivotException(j, "the diagonal entry is 0");
            }
        }
        synchronized (workers) {
            Triangular.of(workers)
                    .solve(
                            columns,
                            count,
                            Triangle.UPPER,
                            false,
                            workers.state(BUFFERS).padded.at(x, 0, 0),
                            1);
        }
    }
}
