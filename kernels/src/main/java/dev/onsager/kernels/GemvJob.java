package dev.onsager.kernels;

import java.util.Arrays;
import java.util.function.Function;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.HAS_FMA;
import static dev.onsager.kernels.Lanes.L;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

/**
 * Runs a rectangular product. A·x is shared out by rows and Aᵀ·x by columns, so each result entry is summed by one thread
 * in a fixed order.
 */
final class GemvJob {
    static final Function<Workers, GemvJob> OF_WORKERS = GemvJob::new;

    /** Fewer entries than this take less time than handing them to another thread. */
    private static final long PARALLEL_ENTRIES = 40_000;

    /** Short columns go there and back in groups of this many entries, which stay in the first-level cache. */
    private static final long REREAD_ENTRIES = 4096;

    private static final int MAX_PARTS = 16;

    final Operands operands = new Operands();

    private final Workers workers;
    private final Buffers[] buffers;
    private final Workers.Task byRows = this::rowPiece, byColumns = this::columnPiece, bothWays = this::bothWaysPiece;
    private final Tile partials = new Tile();
    private Entries matrix = partials;
    private double alpha;
    private long rows, columns, piece;

    /** One thread's buffers. */
    private static final class Buffers {
        final Cursor cursor;
        final GemvBlock block = new GemvBlock();
        final Tile x = new Tile(), y = new Tile(), u = new Tile(), v = new Tile();

        Buffers(Cursor cursor) {
            this.cursor = cursor;
        }
    }

    private GemvJob(Workers workers) {
        this.workers = workers;
        buffers = Arrays.stream(Cursor.forEachThread(workers)).map(Buffers::new).toArray(Buffers[]::new);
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
        Arrays.fill(own.block.weights, 1);
        for (long row = 0; row < rows; row += Cursor.ROWS) {
            Blocks.zero(own.y.at(given.y[1], row, 0), rowsFrom(row), 1);
            own.block.addWeighted(own.x.at(partials, row, 0), rowsFrom(row), parts, own.y);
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
        return rows * columns * count >= PARALLEL_ENTRIES && workers.canShare(a.storage()) && operands.canShare(workers);
    }

    private void rowPiece(int index, int worker) {
        Buffers own = buffers[worker];
        long row = index * piece;
        int count = (int) Math.min(piece, rows - row), vectors = operands.count, batch = batch();
        for (int k = 0; k < vectors; k++) {
            Blocks.zero(own.y.at(operands.y[k], row, 0), count, 1);
        }
        for (long column = 0; column < columns && count > 0; column += batch) {
            int width = (int) Math.min(batch, columns - column);
            Tile a = own.cursor.locate(matrix, column, width, row, count);
            for (int k = 0; k < vectors; k += 2) {
                own.x.at(operands.x[k], column, 0);
                own.y.at(operands.y[k], row, 0);
                if (k + 1 < vectors) {
                    own.u.at(operands.x[k + 1], column, 0);
                    own.block.add(alpha, a, count, width, own.x, own.y, own.u, own.v.at(operands.y[k + 1], row, 0));
                } else {
                    own.block.add(alpha, a, count, width, own.x, own.y);
                }
            }
        }
    }

    private void columnPiece(int index, int worker) {
        long first = index * piece;
        dots(buffers[worker], first, (int) Math.min(piece, columns - first), operands.count);
    }

    /** Writes α·Aᵀx for some columns to y. */
    private void dots(Buffers own, long first, int count, int vectors) {
        for (int k = 0; k < vectors; k++) {
            Blocks.zero(own.y.at(operands.y[k], first, 0), count, 1);
        }
        int batch = batch();
        for (long row = 0; row < rows; row += Cursor.ROWS) {
            for (long column = first; column < first + count; column += batch) {
                int width = (int) Math.min(batch, first + count - column), height = rowsFrom(row);
                Tile a = own.cursor.locate(matrix, column, width, row, height);
                for (int k = 0; k < vectors; k += 2) {
                    own.x.at(operands.x[k], row, 0);
                    own.y.at(operands.y[k], column, 0);
                    if (k + 1 < vectors) {
                        own.u.at(operands.x[k + 1], row, 0);
                        own.v.at(operands.y[k + 1], column, 0);
                        own.block.addTransposed(alpha, a, height, width, own.x, own.y, own.u, own.v);
                    } else {
                        own.block.addTransposed(alpha, a, height, width, own.x, own.y);
                    }
                }
            }
        }
    }

    private void bothWaysPiece(int part, int worker) {
        Buffers own = buffers[worker];
        for (long row = 0; row < rows; row += Cursor.ROWS) {
            Blocks.zero(own.v.at(partials, row, part), rowsFrom(row), 1);
        }
        long end = Math.min(columns, (part + 1) * piece);
        int group = Math.clamp((REREAD_ENTRIES / Math.max(1, rows)) & -8, 8, batch());
        for (long column = part * piece; column < end; column += group) {
            int width = (int) Math.min(group, end - column);
            dots(own, column, width, 1);
            for (int c = 0; c < width; c++) {
                own.block.weights[c] = alpha * operands.y[0].get(column + c, 0) * operands.x[1].get(column + c, 0);
            }
            for (long row = 0; row < rows; row += Cursor.ROWS) {
                // A single block is still in view, which spares a generated matrix its second generation.
                Tile a = rows <= Cursor.ROWS ? own.cursor.view : own.cursor.locate(matrix, column, width, row, rowsFrom(row));
                own.block.addWeighted(a, rowsFrom(row), width, own.v.at(partials, row, part));
            }
        }
    }

    private int batch() {
        return Cursor.columns(matrix, operands.count > 2);
    }

    private int rowsFrom(long row) {
        return (int) Math.min(Cursor.ROWS, rows - row);
    }
}
