package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;

import java.util.Arrays;
import java.util.function.Function;

/**
 * Runs a rectangular product. A·x is shared out by rows and Aᵀ·x by columns, so each result entry is summed by one
 * thread in a fixed order.
 */
final class GemvJob {
    static final Function<Workers, GemvJob> OF_WORKERS = GemvJob::new;

    /** Fewer entries than this take less time than handing them to another thread. */
    private static final long PARALLEL_ENTRIES = 40_000;

    /** Short columns go there and back in groups of this many entries, which stay in the first-level cache. */
    private static final long REREAD_ENTRIES = 4096;

    private static final int MAX_PARTS = 16;

    /**
     * Neighbouring columns are read as eight short streams, each of which the processor's prefetcher must find anew.
     * With a gap between the columns of a group, each stream runs on into the next group. A smaller matrix than this
     * gains nothing.
     */
    private static final long GAPPED_ENTRIES = 40_000;

    final Operands operands = new Operands();

    private final Workers workers;
    private final Buffers[] buffers;
    private final Workers.Task byRows = this::rowPiece, byColumns = this::columnPiece, bothWays = this::bothWaysPiece;
    private final Tile partials = new Tile();
    private final Strip strip = new Strip();
    private Entries matrix = partials;
    private double alpha;
    private long rows, columns, piece;

    /** One thread's buffers. */
    private static final class Buffers {
        final Cursor cursor;
        final GemvBlock block;
        final Tile x = new Tile(), y = new Tile(), u = new Tile(), v = new Tile();

        Buffers(Workers workers, Cursor cursor) {
            block = new GemvBlock(workers);
            this.cursor = cursor;
        }
    }

    private GemvJob(Workers workers) {
        this.workers = workers;
        buffers = Arrays.stream(Cursor.forEachThread(workers))
                .map(cursor -> new Buffers(workers, cursor))
                .toArray(Buffers[]::new);
    }

    void multiply(double factor, Entries a, long height, long width, boolean transposed, Operands given) {
        int threads = prepare(factor, a, height, width, given.count) ? workers.threads() : 1;
        long length = transposed ? columns : rows, most = transposed ? Cursor.ROWS / 8 : Cursor.ROWS;
        if (threads == 1 && length <= most) {
            piece = length;
            (transposed ? byColumns : byRows).run(0, 0);
            return;
        }
        long pieces = Math.max(1, Math.ceilDiv(length, most * threads)) * threads;
        piece = Math.max(1, Math.ceilDiv(length, 8 * pieces)) * 8;
        workers.run(Math.toIntExact(Math.ceilDiv(length, piece)), threads > 1, transposed ? byColumns : byRows);
    }

    /** The operands are x with its result p, and w with the result y. */
    void thereAndBack(double factor, Rectangular a, Operands given) {
        boolean parallel = prepare(factor, a, a.rows(), a.columns(), 1);

        int parts = Math.clamp(columns / 256 * 2, 1, MAX_PARTS);
        piece = Math.ceilDiv(columns, 8L * parts) * 8;
        long stride = (rows | 7) + 1;
        partials.at(workers.grow(partials.segment, parts * stride), 0, stride);
        workers.run(parts, parallel, bothWays);
        Buffers own = buffers[0];

        for (long row = 0; row < rows; row += Cursor.ROWS) {
            own.block.numbers.strip(0, 0, strip).fill(parts, 1);
            Blocks.zero(own.y.at(given.y[1], row, 0), rowsFrom(row), 1);
            own.block.add(1, own.x.at(partials, row, 0), rowsFrom(row), parts, 1, own.block.numbers, own.y);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean prepare(double factor, Entries a, long height, long width, int count) {
        if (matrix != a) { // Saves a garbage collector barrier.
            matrix = a;
        }
        alpha = factor;
        rows = height;
        columns = width;

        return rows * columns * count >= PARALLEL_ENTRIES
                && workers.canShare(a.storage())
                && operands.canShare(workers);
    }

    private void rowPiece(int index, int worker) {
        Buffers own = buffers[worker];
        long row = index * piece;
        int count = (int) Math.min(piece, rows - row);
        for (int k = 0; k < operands.count; k++) {
            Blocks.zero(own.y.at(operands.y[k], row, 0), count, 1);
        }
        visit(own, row, count, 0, count == 0 ? 0 : columns, false);
    }

    private void columnPiece(int index, int worker) {
        Buffers own = buffers[worker];
        long first = index * piece, end = Math.min(columns, first + piece);
        for (long row = 0; row == 0 || row < rows; row += Cursor.ROWS) {
            visit(own, row, rowsFrom(row), first, end, true);
        }
    }

    /** Takes the columns in an order that depends on the matrix's shape alone, and not on how many are in view. */
    private void visit(Buffers own, long row, int height, long first, long end, boolean transposed) {
        boolean gapped = rows * columns >= GAPPED_ENTRIES && rows >= 4L * COUNT && rows <= Cursor.ROWS / 2;
        for (long start = first; start < end; start += Cursor.COLUMNS) {
            int count = (int) Math.min(Cursor.COLUMNS, end - start),
                    groups = Math.ceilDiv(count, 8),
                    gap = gapped ? groups : 1;
            if (height >= COUNT && Cursor.columns(matrix, operands.count > 2) >= count) {
                multiplyInView(own, start, count, 1, gap, row, height, transposed);
                continue;
            }
            for (int group = 0; group < groups; group++) {
                int column = (int) GemvLoops.firstColumn(group, gap);
                multiplyInView(
                        own,
                        start + column,
                        Math.min(8, Math.ceilDiv(count - column, gap)),
                        gap,
                        1,
                        row,
                        height,
                        transposed);
            }
        }
    }

    /**
     * The columns in view are {@code spacing} apart in the matrix, and go in groups that are {@code gap} apart in the
     * view.
     */
    private void multiplyInView(
            Buffers own, long column, int count, int spacing, int gap, long row, int height, boolean transposed) {
        Tile a = own.cursor.locate(matrix, column, count, spacing, row, height);
        for (int k = 0; k < operands.count; k += Lanes.TOGETHER) {
            point(own.x, own.y, k, row, column, spacing, transposed);
            if (Lanes.TOGETHER == 2 && k + 1 < operands.count) {
                point(own.u, own.v, k + 1, row, column, spacing, transposed);
                if (transposed) {
                    own.block.multiplyTransposed(alpha, a, height, count, gap, own.x, own.y, own.u, own.v, row > 0);
                } else {
                    own.block.add(alpha, a, height, count, gap, own.x, own.y, own.u, own.v);
                }
            } else if (transposed) {
                own.block.multiplyTransposed(alpha, a, height, count, gap, own.x, own.y, row > 0);
            } else {
                own.block.add(alpha, a, height, count, gap, own.x, own.y);
            }
        }
    }

    private void point(Tile x, Tile y, int vector, long row, long column, int spacing, boolean transposed) {
        x.at(operands.x[vector], transposed ? row : column, 0);
        y.at(operands.y[vector], transposed ? column : row, 0);
        (transposed ? y : x).rowStride *= spacing;
    }

    private void bothWaysPiece(int part, int worker) {
        Buffers own = buffers[worker];

        for (long row = 0; row < rows; row += Cursor.ROWS) {
            Blocks.zero(own.v.at(partials, row, part), rowsFrom(row), 1);
        }
        long end = Math.min(columns, (part + 1) * piece);
        int group = Math.clamp((REREAD_ENTRIES / Math.max(1, rows)) & -8, 8, Cursor.columns(matrix, false));
        for (long column = part * piece; column < end; column += group) {
            int count = (int) Math.min(group, end - column);
            Tile p = own.y.at(operands.y[0], column, 0);
            for (long row = 0; row == 0 || row < rows; row += Cursor.ROWS) {
                Tile a = own.cursor.locate(matrix, column, count, 1, row, rowsFrom(row));
                own.block.multiplyTransposed(
                        alpha, a, rowsFrom(row), count, 1, own.x.at(operands.x[0], row, 0), p, row > 0);
            }
            for (long row = 0; row < rows; row += Cursor.ROWS) {
                for (int c = 0; c < count; c++) {
                    own.block.numbers.set(c, 0, p.get(c, 0) * operands.x[1].get(column + c, 0));
                }
                // A single block is still in view, which spares a generated matrix its second generation.
                Tile a = rows <= Cursor.ROWS
                        ? own.cursor.view
                        : own.cursor.locate(matrix, column, count, 1, row, rowsFrom(row));
                own.block.add(alpha, a, rowsFrom(row), count, 1, own.block.numbers, own.v.at(partials, row, part));
            }
        }
    }

    private int rowsFrom(long row) {
        return (int) Math.min(Cursor.ROWS, rows - row);
    }
}
