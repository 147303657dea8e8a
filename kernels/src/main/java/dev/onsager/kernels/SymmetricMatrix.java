package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** A view of one triangle of a symmetric matrix, in either of BLAS's layouts. It neither copies nor owns its memory. */
public final class SymmetricMatrix extends Symmetric {
    private static final long PACKED = -1;

    private final MemorySegment segment;
    private final long leadingDimension;

    private SymmetricMatrix(MemorySegment segment, long size, long leadingDimension, Triangle triangle) {
        super(size, triangle);
        this.segment = segment;
        this.leadingDimension = leadingDimension;
    }

    /**
     * Views a square matrix, as dsymv does.
     *
     * @param matrix the square matrix
     * @param triangle the half that holds the entries
     * @return the view
     */
    public static SymmetricMatrix full(Matrix matrix, Triangle triangle) {
        Checks.shape("a symmetric matrix", matrix, matrix.rows(), matrix.rows());
        return new SymmetricMatrix(matrix.segment(), matrix.rows(), matrix.leadingDimension(), triangle);
    }

    /**
     * Views a triangle whose columns follow one another without gaps, as dspmv does.
     *
     * @param memory {@link #packedLength} off-heap doubles
     * @param size the number of rows
     * @param triangle the half that holds the entries
     * @return the view
     */
    public static SymmetricMatrix packed(MemorySegment memory, long size, Triangle triangle) {
        Checks.vector("the packed matrix", memory, packedLength(size));
        return new SymmetricMatrix(memory, size, PACKED, triangle);
    }

    /**
     * Reads an entry from the triangle that holds it.
     *
     * @param row from 0
     * @param column from 0
     * @return the entry
     */
    public double get(long row, long column) {
        long low = Objects.checkIndex(Math.min(row, column), size());
        long high = Objects.checkIndex(Math.max(row, column), size());
        return segment.getAtIndex(
                ValueLayout.JAVA_DOUBLE_UNALIGNED, triangle() == Triangle.UPPER ? index(low, high) : index(high, low));
    }

    @Override
    MemorySegment storage() {
        return segment;
    }

    @Override
    int growth() {
        return leadingDimension != PACKED ? 0 : triangle() == Triangle.UPPER ? 1 : -1;
    }

    @Override
    long index(long row, long column) {
        return leadingDimension == PACKED ? packedIndex(row, column) : row + column * leadingDimension;
    }
}
