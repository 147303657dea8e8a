package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A movable corner of a column-major matrix or of its transpose, so that stepping through one allocates nothing. */
final class Tile extends Entries implements Triangular.Factor {
    MemorySegment segment = MemorySegment.NULL;

    /** In bytes: the corner, the distance between columns, and that between rows. Few loops take a transposed tile. */
    long offset, stride, rowStride = Double.BYTES;

    /**
     * The step of a loop over rows. Read from a field it is no constant, so C2 builds no pre- and post-loops around a
     * loop of a few turns, and does not unroll it until its registers spill.
     */
    long vectorBytes = Lanes.BYTES;

    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"}) // An equal one may have another scope.
    Tile at(MemorySegment memory, long index, long leadingDimension) {
        // Skipping the store saves a garbage collector barrier on most calls.
        if (segment != memory) {
            segment = memory;
        }
        offset = index * Double.BYTES;
        stride = leadingDimension * Double.BYTES;
        rowStride = Double.BYTES;
        return this;
    }

    Tile at(Matrix matrix, long row, long column) {
        return at(matrix.segment(), matrix.index(row, column), matrix.leadingDimension());
    }

    Tile at(Tile other, long row, long column) {
        long corner = other.column(column) + row * other.rowStride, rowBytes = other.rowStride;
        at(other.segment, corner >> 3, other.stride >> 3).rowStride = rowBytes;
        return this;
    }

    /** Makes this tile its own transpose. */
    Tile transpose() {
        long columnBytes = stride;
        stride = rowStride;
        rowStride = columnBytes;
        return this;
    }

    /** The lower triangle of the result is the given triangle of the matrix. */
    Tile asLower(Matrix matrix, Triangle triangle) {
        at(matrix, 0, 0);
        return switch (triangle) {
            case LOWER -> this;
            case UPPER -> transpose();
        };
    }

    boolean isTransposed() {
        return rowStride != Double.BYTES;
    }

    @Override
    long index(long row, long column) {
        return (column(column) + row * rowStride) >> 3;
    }

    @Override
    MemorySegment storage() {
        return segment;
    }

    @Override
    public Tile locate(int row, int column, Tile corner) {
        return corner.at(this, row, column);
    }

    /** The byte offset of a column. */
    long column(long column) {
        return offset + column * stride;
    }

    double get(long row, long column) {
        return Lanes.offHeap(segment).get(JAVA_DOUBLE_UNALIGNED, column(column) + row * rowStride);
    }

    void set(long row, long column, double value) {
        Lanes.offHeap(segment).set(JAVA_DOUBLE_UNALIGNED, column(column) + row * rowStride, value);
    }

    /** Whether the first column's entries are all ±0. */
    boolean isZero(int rows) {
        long bits = 0;
        MemorySegment entries = Lanes.offHeap(segment).asSlice(offset, (long) rows * Double.BYTES);
        for (int i = 0; i < rows; i++) {
            bits |= entries.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, i);
        }
        return bits << 1 == 0;
    }

    Strip strip(long row, long column, Strip strip) {
        return strip.at(segment, (column(column) >> 3) + row);
    }
}
