package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A matrix that grows by columns of {@link Coordinates}. It keeps copies of them, which outlive every scope. */
public final class CoordinateList {
    private static final Function<Workers, Buffers> BUFFERS = Buffers::new;

    final RaggedColumns columns;
    private final Scratchpad pad;

    private static final class Buffers {
        final Tiles tiles = new Tiles();
        final Tile panel = new Tile(), vector = new Tile();
        final Strip strip = new Strip();
        double[] numbers = {};

        Buffers(Workers unused) {}
    }

    /**
     * Creates a list with no columns.
     *
     * @param pad supplies its memory, and takes its results
     */
    public CoordinateList(Scratchpad pad) {
        this.pad = pad;
        columns = new RaggedColumns(pad.allocator);
    }

    /**
     * {@return a list from a formula}
     *
     * @param pad as for the constructor
     * @param count the number of columns
     * @param column gives each from its place, inside a scope of its own
     */
    public static CoordinateList of(Scratchpad pad, int count, IntFunction<Coordinates> column) {
        CoordinateList list = new CoordinateList(pad);
        for (int j = 0; j < count; j++) {
            try (var _ = pad.scope()) {
                list.add(column.apply(j));
            }
        }
        return list;
    }

    /**
     * {@return a copy of the first columns of an array}
     *
     * @param pad as for the constructor
     * @param columns the columns
     * @param count how many of them
     */
    public static CoordinateList of(Scratchpad pad, double[][] columns, int count) {
        return of(pad, count, j -> pad.of(columns[j]));
    }

    /** {@return the number of columns} */
    public int size() {
        return columns.size();
    }

    /**
     * {@return a view of a column, padded to the longest before it} It is valid until that column is dropped.
     *
     * @param index from 0
     */
    public Coordinates get(int index) {
        Strip start = columns.column(Objects.checkIndex(index, size()));
        return new Coordinates(
                pad,
                pad.outermost,
                start.segment.asSlice(start.offset, (long) columns.longest(index + 1) * Double.BYTES));
    }

    /** {@return a view of the newest column; empty if there is none} */
    public Coordinates last() {
        return size() == 0 ? pad.zeros(0) : get(size() - 1);
    }

    /**
     * Appends a column.
     *
     * @param column the column
     */
    public void add(Coordinates column) {
        MemorySegment entries = column.entries();
        Strip target = columns.addColumn(column.size());
        MemorySegment.copy(entries, 0, target.segment, target.offset, entries.byteSize());
    }

    /**
     * Replaces the newest column, or adds the first. A list that is only ever set serves as a variable.
     *
     * @param column the column
     */
    public void setLast(Coordinates column) {
        Coordinates copy = column.shifted(0);
        truncate(Math.max(0, size() - 1));
        add(copy);
    }

    /**
     * Drops the last columns, and keeps their memory for the next.
     *
     * @param count how many stay
     */
    public void truncate(int count) {
        columns.truncate(Objects.checkIndex(count, size() + 1));
    }

    /**
     * {@return the inner product of each column with a vector}
     *
     * @param x the vector
     */
    public Coordinates dots(Coordinates x) {
        return dots(x, size());
    }

    /**
     * {@return the inner products of the first columns with a vector}
     *
     * @param x the vector
     * @param count how many columns
     */
    public Coordinates dots(Coordinates x, int count) {
        int rows = Math.min(columns.longest(Objects.checkIndex(count, size() + 1)), x.size());
        Coordinates padded = x.slice(0, rows).copy(0, Tiles.padded(rows)), dots = pad.blank(count);
        synchronized (pad.workers) {
            Buffers own = pad.workers.state(BUFFERS);
            own.vector.at(padded.entries(), 0, 0);
            own.tiles.beginDots(count);
            for (int first = 0; first < count; first += RaggedColumns.PANEL) {
                int width = Math.min(RaggedColumns.PANEL, count - first);
                own.tiles.addDots(
                        columns.locate(0, first, own.panel),
                        columns.usedRows(first, rows),
                        width,
                        own.vector,
                        0,
                        1,
                        first,
                        0);
            }
            own.numbers = HeapVectors.atLeast(own.numbers, count);
            own.tiles.endDots(count, own.numbers);
            own.strip.at(dots.entries(), 0).copyFrom(own.numbers, 0, count);
        }
        return dots;
    }

    /**
     * {@return a combination of the columns}
     *
     * @param weights one for each column; any more are ignored
     */
    public Coordinates times(Coordinates weights) {
        int count = Math.min(size(), weights.size()), rows = columns.longest(count);
        Coordinates sum = pad.zeros(Tiles.padded(rows));
        synchronized (pad.workers) {
            Buffers own = pad.workers.state(BUFFERS);
            own.numbers = HeapVectors.atLeast(own.numbers, count);
            own.strip.at(weights.entries(), 0).copyTo(own.numbers, 0, count);
            own.vector.at(sum.entries(), 0, 0);
            for (int first = 0, end; first < count; first = end) {
                end = Math.min(first + RaggedColumns.PANEL, count);
                // Weights are often 0 but for the last few.
                int from = first;
                while (from < end && own.numbers[from] == 0) {
                    from++;
                }
                if (from < end) {
                    Tiles.addProduct(
                            columns.locate(0, from, own.panel),
                            columns.usedRows(from, rows),
                            end - from,
                            own.numbers,
                            from,
                            0,
                            own.vector,
                            1);
                }
            }
        }
        return sum.slice(0, rows);
    }

    /**
     * {@return T⁻¹x, where T is the upper triangle of as many of the first columns as x has entries}
     *
     * @param x the right-hand side
     * @throws PivotException if a diagonal entry is 0 or missing
     */
    public Coordinates solve(Coordinates x) {
        int count = Objects.checkIndex(x.size(), size() + 1);
        for (int j = 0; j < count; j++) {
            if (columns.longest(j + 1) <= j || columns.column(j).get(j) == 0) {
                throw new PivotException(j, "the diagonal entry is 0");
            }
        }
        Coordinates solution = x.shifted(0);
        synchronized (pad.workers) {
            Tile side = pad.workers.state(BUFFERS).vector.at(solution.entries(), 0, 0);
            Triangular.of(pad.workers).solve(columns, count, Triangle.UPPER, false, side, 1);
        }
        return solution;
    }

    /** {@return a copy of each column on the heap} */
    public double[][] toArrays() {
        return IntStream.range(0, size()).mapToObj(j -> get(j).toArray()).toArray(double[][]::new);
    }

    /**
     * {@return the operator norm of the symmetric matrix whose upper triangle this is; infinite if an entry is not
     * finite}
     */
    public double symmetricNorm() {
        int size = size();
        try (var _ = pad.scope()) {
            Matrix upper = Matrix.of(pad.zeros(Math.multiplyExact(size, size)).entries(), size, size, size);
            for (int j = 0; j < size; j++) {
                upper.column(j).copyFrom(get(j).entries().asSlice(0, Math.min(j + 1, get(j).size()) * 8L));
            }
            Coordinates values = pad.blank(size);
            SymmetricEigen.eigenvalues(pad.workers, upper, Triangle.UPPER, values.entries());
            return size == 0 ? 0 : Math.max(-values.get(0), values.get(size - 1));
        } catch (ArithmeticException notFinite) {
            return Double.POSITIVE_INFINITY;
        }
    }
}
