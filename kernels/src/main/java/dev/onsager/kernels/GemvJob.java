package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Runs a rectangular product on {@link Panel}s. A·x is shared out by rows and Aᵀ·x by columns, so each result entry is
 * summed by one thread in a fixed order.
 */
final class GemvJob {
    /** Fewer entries than this take less time than handing them to another thread. */
    private static final long PARALLEL_ENTRIES = 30_000;

    /** Short columns go there and back in groups of this many entries, which stay in the first-level cache. */
    private static final long REREAD_ENTRIES = 4096;

    private static final int COLUMN_BATCH = SymvLoops.BATCH;
    private static final int MAX_PARTS = 16;

    final Operands operands = new Operands();

    private final Workers workers;
    private final Cursor[] cursors;
    private final Buffers[] buffers;
    private final Workers.Task byRows = this::rowPiece;
    private final Workers.Task byColumns = this::columnPiece;
    private final Workers.Task bothWays = this::bothWaysPiece;
    private MemorySegment partials = MemorySegment.NULL;
    private Rectangular matrix = new GaussianMatrix(new RandomStream(0, 0, 0), 0, 0);
    private double alpha;
    private int vectors;
    private long piece;

    /** One thread's small buffers. */
    private static final class Buffers {
        double[] numbers = new double[2 * COLUMN_BATCH];
        final Panel vectors = new Panel();
        final Panel view = new Panel();
        final Panel sum = new Panel();
        final Strip entry = new Strip();
    }

    GemvJob(Workers workers) {
        this.workers = workers;
        cursors = Cursor.forEachThread(workers);
        buffers = new Buffers[workers.threads()];
        Arrays.setAll(buffers, i -> new Buffers());
    }

    void multiply(double factor, Rectangular a, boolean transposed, Operands given) {
        given.check(a, transposed ? a.rows() : a.columns(), transposed ? a.columns() : a.rows());
        boolean parallel = prepare(factor, a, given.count);
        if (transposed) {
            piece = Math.clamp(Math.ceilDiv(a.columns(), 4L * workers.threads()) * 4, 4, COLUMN_BATCH);
            workers.run(Math.toIntExact(Math.ceilDiv(a.columns(), piece)), parallel, byColumns);
        } else {
            int threads = parallel ? workers.threads() : 1;
            long pieces = Math.max(1, Math.ceilDiv(a.rows(), (long) Cursor.ROWS * threads)) * threads;
            piece = Math.max(16, Math.ceilDiv(a.rows(), 16 * pieces) * 16);
            workers.run(Math.toIntExact(Math.ceilDiv(a.rows(), piece)), parallel, byRows);
        }
    }

    /** The operands are x with its result p, and w with the result y. */
    void thereAndBack(double factor, Rectangular a, Operands given) {
        Checks.disjoint(given);
        boolean parallel = prepare(factor, a, 1);
        int parts = Math.clamp(a.columns() / 256 * 2, 1, MAX_PARTS);
        piece = Math.ceilDiv(a.columns(), 4L * parts) * 4;
        partials = workers.grow(partials, parts * partialStride());
        workers.run(parts, parallel, bothWays);
        Buffers own = buffers[0];
        Arrays.fill(own.numbers, 1);
        for (long row = 0; row < a.rows(); row += Cursor.ROWS) {
            own.vectors.clear();
            for (int part = 0; part < parts; part++) {
                own.vectors.add(partials, part * partialStride() + row);
            }
            own.vectors.combine(0, own.numbers, 0, own.sum.clear().add(given.y[1], row), rowsFrom(row));
        }
    }

    private boolean prepare(double factor, Rectangular a, int count) {
        alpha = factor;
        matrix = a;
        vectors = count;
        for (Buffers own : buffers) {
            own.numbers = HeapVectors.atLeast(own.numbers, (long) count * COLUMN_BATCH);
        }
        return a.rows() * a.columns() * count >= PARALLEL_ENTRIES
                && workers.canShare(a.storage())
                && operands.canShare(workers);
    }

    private void rowPiece(int index, int worker) {
        Buffers own = buffers[worker];
        long row = index * piece;
        int count = (int) Math.min(piece, matrix.rows() - row);
        Panel out = pieces(own, operands.y, row);
        for (int v = 0; v < vectors; v++) {
            out.column(v).fill(count, 0);
        }
        for (long column = 0; column < matrix.columns(); column += batch()) {
            int width = (int) Math.min(batch(), matrix.columns() - column);
            for (int v = 0; v < vectors; v++) {
                own.entry.at(operands.x[v], column).copyTo(own.numbers, v * width, width);
            }
            for (int i = 0; i < vectors * width; i++) {
                own.numbers[i] *= alpha;
            }
            view(worker, column, width, row, count).addCombinations(own.numbers, 0, width, out, count);
        }
    }

    private void columnPiece(int index, int worker) {
        long first = index * piece;
        dots(worker, first, (int) Math.min(piece, matrix.columns() - first));
    }

    /** Writes α·Aᵀx for some columns to y, and leaves it in the thread's numbers. */
    private void dots(int worker, long first, int width) {
        Buffers own = buffers[worker];
        Arrays.fill(own.numbers, 0, vectors * width, 0);
        for (long row = 0; row < matrix.rows(); row += Cursor.ROWS) {
            Panel in = pieces(own, operands.x, row);
            for (int c = 0; c < width; c += batch()) {
                Panel view = view(worker, first + c, Math.min(batch(), width - c), row, rowsFrom(row));
                view.addDots(in, rowsFrom(row), own.numbers, c, width);
            }
        }
        for (int v = 0; v < vectors; v++) {
            Strip out = own.entry.at(operands.y[v], first);
            for (int c = 0; c < width; c++) {
                own.numbers[v * width + c] *= alpha;
                out.set(c, own.numbers[v * width + c]);
            }
        }
    }

    private void bothWaysPiece(int part, int worker) {
        Buffers own = buffers[worker];
        long partial = part * partialStride();
        for (long row = 0; row < matrix.rows(); row += Cursor.ROWS) {
            own.entry.at(partials, partial + row).fill(rowsFrom(row), 0);
        }
        long end = Math.min(matrix.columns(), (part + 1) * piece);
        int group = Math.clamp((REREAD_ENTRIES / Math.max(1, matrix.rows())) & -4, 4, batch());
        for (long column = part * piece; column < end; column += group) {
            int width = (int) Math.min(group, end - column);
            dots(worker, column, width);
            for (int c = 0; c < width; c++) {
                own.numbers[c] *= alpha * own.entry.at(operands.x[1], column).get(c);
            }
            for (long row = 0; row < matrix.rows(); row += Cursor.ROWS) {
                // A single block is still in view, which spares a generated matrix its second generation.
                Panel view = matrix.rows() <= Cursor.ROWS ? own.view : view(worker, column, width, row, rowsFrom(row));
                view.addCombinations(own.numbers, 0, 0, own.sum.clear().add(partials, partial + row), rowsFrom(row));
            }
        }
    }

    private int batch() {
        return Cursor.columns(matrix, vectors > (Lanes.LARGE_TILES ? 4 : 2));
    }

    private Panel view(int worker, long first, int width, long row, int rows) {
        Cursor cursor = cursors[worker];
        MemorySegment memory = cursor.locate(matrix, first, width, matrix.columns(), row, rows);
        Panel view = buffers[worker].view.clear();
        for (int c = 0; c < width; c++) {
            view.add(memory, cursor.starts[c] / Double.BYTES);
        }
        return view;
    }

    private Panel pieces(Buffers own, MemorySegment[] segments, long row) {
        own.vectors.clear();
        for (int v = 0; v < vectors; v++) {
            own.vectors.add(segments[v], row);
        }
        return own.vectors;
    }

    private int rowsFrom(long row) {
        return (int) Math.min(Cursor.ROWS, matrix.rows() - row);
    }

    private long partialStride() {
        return (matrix.rows() | 7) + 1;
    }
}
