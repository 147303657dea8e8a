package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/** A scratch matrix that keeps its memory, and its view too while the shape stays the same. */
final class WorkMatrix {
    private final Workers workers;
    private final Tile corner = new Tile();
    private MemorySegment memory = MemorySegment.NULL;
    private Matrix view = Matrix.of(memory, 0, 0, 0);

    WorkMatrix(Workers workers) {
        this.workers = workers;
    }

    /** A matrix of this shape and unknown contents, whose columns start on cache lines of different sets. */
    Matrix shaped(long rows, long columns) {
        if (view.rows() != rows || view.columns() != columns) {
            long leading = Math.ceilDiv(rows, 8) * 8 | 8;
            memory = workers.grow(memory, leading * columns);
            view = Matrix.of(memory, rows, columns, leading);
        }
        return view;
    }

    /** As {@link #shaped} with the rows padded to whole vectors, and allocating nothing when the shape changes. */
    Tile tile(long rows, long columns) {
        long leading = Blocks.padded(rows) | 8;
        if (memory.byteSize() < leading * columns * Double.BYTES) {
            memory = workers.grow(memory, leading * columns);
            view = Matrix.EMPTY;
        }
        return corner.at(memory, 0, leading);
    }

    /** As {@link #shaped}, but may be larger. */
    Matrix atLeast(long rows, long columns) {
        return rows <= view.rows() && columns <= view.columns()
                ? view
                : shaped(
                        Math.max(view.rows(), rows + (rows > view.rows() ? rows / 4 : 0)),
                        Math.max(columns, view.columns()));
    }

    long columns() {
        return view.columns();
    }
}
