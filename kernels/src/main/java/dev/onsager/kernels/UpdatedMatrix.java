package dev.onsager.kernels;

/**
 * A scratch matrix that is held as A − P·Qᵀ, so that updates of rank one can wait until a matrix product makes many at
 * once. Each method works from a row {@code top} and a column {@code left} on, which are multiples of eight and never
 * decrease. Its vectors are columns of tiles, numbered like the matrix's rows or columns.
 */
final class UpdatedMatrix {
    private final GemmJob gemm;
    private final GemvBlock gemv;
    private final WorkMatrix leftMemory, rightMemory;
    private final Tile a = new Tile(),
            p = new Tile(),
            q = new Tile(),
            from = new Tile(),
            to = new Tile(),
            other = new Tile();
    private int rows, columns, waiting, capacity;

    UpdatedMatrix(Workers workers) {
        gemm = workers.state(GemmJob.OF_WORKERS);
        gemv = new GemvBlock(workers);
        leftMemory = new WorkMatrix(workers);
        rightMemory = new WorkMatrix(workers);
    }

    /** The matrix must be padded with zeros as a {@link ScaledCopy} is. */
    void begin(Tile matrix, int height, int width) {
        a.at(matrix, 0, 0);
        rows = Blocks.padded(height);
        columns = Blocks.padded(width);
        // A long wait makes the matrix products efficient, and the products with vectors dear.
        capacity = width <= 128 ? 16 : width <= 512 ? 32 : 64;
        waiting = 0;
        p.at(leftMemory.tile(rows, capacity), 0, 0);
        q.at(rightMemory.tile(columns, capacity), 0, 0);
    }

    void copyColumn(int column, int top, Tile out) {
        Blocks.copy(from.at(a, top, column), to.at(out, top, 0), rows - top, 1);
        if (waiting > 0) {
            gemv.add(
                    -1,
                    from.at(p, top, 0),
                    rows - top,
                    waiting,
                    1,
                    other.at(q, column, 0).transpose(),
                    to);
        }
    }

    void copyRow(int row, int left, Tile out) {
        Blocks.copy(from.at(a, row, left).transpose(), to.at(out, left, 0), columns - left, 1);
        if (waiting > 0) {
            gemv.add(
                    -1,
                    from.at(q, left, 0),
                    columns - left,
                    waiting,
                    1,
                    other.at(p, row, 0).transpose(),
                    to);
        }
    }

    /** Turns y = α·A·x into the product with this matrix. */
    void correctProduct(double alpha, Tile x, int left, Tile y, int top) {
        correct(alpha, q, x, left, columns, p, y, top, rows);
    }

    /** The same for y = α·Aᵀ·x. */
    void correctTransposedProduct(double alpha, Tile x, int top, Tile y, int left) {
        correct(alpha, p, x, top, rows, q, y, left, columns);
    }

    private void correct(double alpha, Tile inner, Tile x, int xFrom, int xTo, Tile outer, Tile y, int yFrom, int yTo) {
        if (waiting > 0) {
            gemv.dots(from.at(inner, xFrom, 0), xTo - xFrom, waiting, 1, to.at(x, xFrom, 0));
            gemv.add(-alpha, from.at(outer, yFrom, 0), yTo - yFrom, waiting, 1, gemv.numbers, to.at(y, yFrom, 0));
        }
    }

    /** Subtracts x·yᵀ. */
    void subtract(Tile x, int top, Tile y, int left) {
        Blocks.copy(from.at(x, top, 0), to.at(p, top, waiting), rows - top, 1);
        Blocks.copy(from.at(y, left, 0), to.at(q, left, waiting++), columns - left, 1);
    }

    /** Call this after each one or two updates. */
    void catchUpIfFull(int top, int left, GemmJob.Part part) {
        if (waiting == capacity) {
            catchUp(top, left, part);
        }
    }

    /** Makes the waiting updates. */
    void catchUp(int top, int left, GemmJob.Part part) {
        gemm.multiply(
                -1,
                from.at(p, top, 0),
                other.at(q, left, 0).transpose(),
                1,
                to.at(a, top, left),
                rows - top,
                columns - left,
                waiting,
                part);
        waiting = 0;
    }
}
