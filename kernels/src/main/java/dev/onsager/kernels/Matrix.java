package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Objects;

/** A view of off-heap doubles in BLAS's column-major layout. It neither copies nor owns its memory. */
public final class Matrix extends Rectangular {
    static final Matrix EMPTY = new Matrix(MemorySegment.NULL, 0, 0, 0);

    private final MemorySegment segment;
    private final long leadingDimension;

    private Matrix(MemorySegment memory, long rows, long columns, long leadingDimension) {
        super(rows, columns);
        Checks.offHeap("the matrix", memory);
        if (leadingDimension < rows) {
            throw new IllegalArgumentException("leading dimension " + leadingDimension + " is below " + rows + " rows");
        }
        long doubles = rows == 0 || columns == 0 ? 0 : Math.multiplyExact(columns - 1, leadingDimension) + rows;
        if (doubles > memory.byteSize() / Double.BYTES) {
            throw new IllegalArgumentException("a " + rows + " × " + columns + " matrix with leading dimension "
                    + leadingDimension + " needs " + doubles + " doubles, but the segment holds "
                    + memory.byteSize() / Double.BYTES);
        }
        this.segment = memory.asSlice(0, doubles * Double.BYTES);
        this.leadingDimension = leadingDimension;
    }

    /**
     * Views a caller's memory. For an offset, pass a slice.
     *
     * @param memory off-heap doubles, starting with entry (0, 0)
     * @param rows the number of rows
     * @param columns the number of columns
     * @param leadingDimension the distance in doubles between neighbouring columns
     * @return the view
     */
    public static Matrix of(MemorySegment memory, long rows, long columns, long leadingDimension) {
        Checks.vectorApi();
        return new Matrix(memory, rows, columns, leadingDimension);
    }

    /**
     * Allocates a matrix whose columns follow one another without gaps.
     *
     * @param allocator an off-heap allocator, such as an arena, which also zeroes the entries
     * @param rows the number of rows
     * @param columns the number of columns
     * @return the matrix
     */
    public static Matrix allocate(SegmentAllocator allocator, long rows, long columns) {
        long bytes = Math.multiplyExact(Math.multiplyExact(rows, columns), Double.BYTES);
        return of(allocator.allocate(Math.max(0, bytes), 64), rows, columns, rows);
    }

    /**
     * Copies an array off the heap.
     *
     * @param allocator an off-heap allocator
     * @param rows the number of rows
     * @param columns the number of columns
     * @param entries column after column
     * @return the copy
     */
    public static Matrix copyOf(SegmentAllocator allocator, int rows, int columns, double... entries) {
        if (entries.length != (long) rows * columns) {
            throw new IllegalArgumentException(entries.length + " entries do not fill " + rows + " × " + columns);
        }
        Matrix matrix = allocate(allocator, rows, columns);
        MemorySegment.copy(entries, 0, matrix.segment, JAVA_DOUBLE_UNALIGNED, 0, entries.length);
        return matrix;
    }

    /**
     * Copies an array of rows off the heap.
     *
     * @param allocator an off-heap allocator
     * @param rows of equal length, so that {@code rows[i][j]} is entry (i, j)
     * @return the copy
     */
    public static Matrix copyOfRows(SegmentAllocator allocator, double[][] rows) {
        Matrix matrix = allocate(allocator, rows.length, rows.length == 0 ? 0 : rows[0].length);
        for (int i = 0; i < rows.length; i++) {
            if (rows[i].length != matrix.columns()) {
                throw new IllegalArgumentException(
                        "row " + i + " has " + rows[i].length + " entries but row 0 has " + matrix.columns());
            }
            for (int j = 0; j < rows[i].length; j++) {
                matrix.set(i, j, rows[i][j]);
            }
        }
        return matrix;
    }

    /** {@return a copy of the entries, as an array of rows} */
    public double[][] toRows() {
        double[][] rows = new double[Math.toIntExact(rows())][Math.toIntExact(columns())];
        for (int i = 0; i < rows.length; i++) {
            for (int j = 0; j < rows[i].length; j++) {
                rows[i][j] = get(i, j);
            }
        }
        return rows;
    }

    /** {@return a copy of the entries, column after column} */
    public double[] toArray() {
        double[] entries = new double[Math.toIntExact(rows() * columns())];
        for (int j = 0; j < columns() && rows() > 0; j++) {
            long from = index(0, j) * Double.BYTES;
            MemorySegment.copy(segment, JAVA_DOUBLE_UNALIGNED, from, entries, j * (int) rows(), (int) rows());
        }
        return entries;
    }

    /** {@return the memory from the first entry to the last} */
    public MemorySegment segment() {
        return segment;
    }

    /** {@return the distance in doubles between neighbouring columns} */
    public long leadingDimension() {
        return leadingDimension;
    }

    /**
     * Reads an entry.
     *
     * @param row from 0
     * @param column from 0
     * @return the entry
     */
    public double get(long row, long column) {
        return Lanes.offHeap(segment).getAtIndex(JAVA_DOUBLE_UNALIGNED, checkedIndex(row, column));
    }

    /**
     * Writes an entry.
     *
     * @param row from 0
     * @param column from 0
     * @param value the new entry
     */
    public void set(long row, long column, double value) {
        Lanes.offHeap(segment).setAtIndex(JAVA_DOUBLE_UNALIGNED, checkedIndex(row, column), value);
    }

    /**
     * Views one column as a vector.
     *
     * @param column from 0
     * @return a slice of this matrix's memory
     */
    public MemorySegment column(long column) {
        return block(0, column, rows(), 1).segment;
    }

    /**
     * Views a rectangular part.
     *
     * @param row the part's first row
     * @param column the part's first column
     * @param height its number of rows
     * @param width its number of columns
     * @return a view of the same memory
     */
    public Matrix block(long row, long column, long height, long width) {
        Objects.checkFromIndexSize(row, height, rows());
        Objects.checkFromIndexSize(column, width, columns());
        long from = Math.min(index(row, column) * Double.BYTES, segment.byteSize());
        return new Matrix(segment.asSlice(from), height, width, leadingDimension);
    }

    private long checkedIndex(long row, long column) {
        return index(Objects.checkIndex(row, rows()), Objects.checkIndex(column, columns()));
    }

    @Override
    long index(long row, long column) {
        return row + column * leadingDimension;
    }

    @Override
    MemorySegment storage() {
        return segment;
    }
}
