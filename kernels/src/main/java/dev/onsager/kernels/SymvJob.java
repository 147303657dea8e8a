package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Runs a symmetric product. The columns are cut into parts of equal area, whose number depends on the size alone. Each
 * part adds into its own copy of y, and the copies are summed in order, so threads do not change the bits. What a
 * column adds at its own index goes to one more copy, so the number of columns in a batch does not change them either.
 *
 * <p>Rows and columns are numbered with a shift that puts the triangle's long edge on a multiple of
 * {@link SymvLoops#BLOCK}. Each such number of columns then has whole vectors off the diagonal, and one square block on
 * it.
 */
final class SymvJob implements Workers.Task {
    static final Function<Workers, SymvJob> OF_WORKERS = SymvJob::new;

    private static final int MAX_PARTS = 32, BLOCK = SymvLoops.BLOCK;

    /** A smaller product takes less time than handing half of it to another thread. */
    private static final int PARALLEL_SIZE = 250;

    /** The doubles of one thread's partial sums. */
    private static final long LANES = 2L * Cursor.COLUMNS * COUNT;

    final Operands operands = new Operands();

    private final Workers workers;
    private final Buffers[] buffers;

    /** A column for each x, then for each of the columns' own y, then for each part's. */
    private final Tile work = new Tile(), copies = new Tile();

    private MemorySegment memory = MemorySegment.NULL;
    private Entries matrix = work;
    private boolean upper;
    private int vectors, size, shift, padded, parts;

    /** One thread's buffers. */
    private static final class Buffers {
        final Cursor cursor;
        final SymvLoops.Band band = new SymvLoops.Band();
        final long[] starts = new long[Cursor.COLUMNS];
        final Tile to = new Tile();

        Buffers(Cursor cursor) {
            this.cursor = cursor;
        }
    }

    private SymvJob(Workers workers) {
        this.workers = workers;
        buffers = Arrays.stream(Cursor.forEachThread(workers)).map(Buffers::new).toArray(Buffers[]::new);
    }

    @SuppressWarnings("ReferenceEquality")
    void multiply(double alpha, Entries a, Triangle triangle, int order, Operands given) {
        if (matrix != a) { // Saves a garbage collector barrier.
            matrix = a;
        }
        vectors = given.count;
        upper = triangle == Triangle.UPPER;
        size = order;
        padded = Math.max(BLOCK, (size + BLOCK - 1) & -BLOCK);
        shift = upper ? 0 : padded - size;
        parts = size < PARALLEL_SIZE ? 1 : Math.clamp(size / 1024 * 2L, 2, MAX_PARTS);
        // The threads' partial sums come first. Copies that are an odd number of cache lines apart fall in different
        // sets.
        long stride = Blocks.padded(padded) | 8,
                first = buffers.length * LANES,
                doubles = first + (parts + 2L) * vectors * stride;
        if (memory.byteSize() < doubles * Double.BYTES) {
            memory = workers.grow(memory, doubles);
        }
        work.at(memory, first, stride);
        for (int v = 0; v < vectors; v++) {
            Blocks.zero(copies.at(work, upper ? padded - BLOCK : 0, v), BLOCK, 1);
            Blocks.scale(1, given.x[v], 0, copies.at(work, shift, v), 0, size);
        }
        Blocks.zero(copies.at(work, 0, vectors), padded, parts == 1 ? 2 * vectors : vectors);
        workers.run(size == 0 ? 0 : parts, parts > 1 && workers.canShare(a.storage()), this);
        for (int v = 0; v < vectors; v++) {
            copies.at(memory, first + (vectors + v) * stride + shift, vectors * stride);
            if (size >= COUNT) {
                SymvLoops.sumCopies(alpha, copies, parts + 1, given.y[v], size);
            }
            for (int i = 0; size < COUNT && i < size; i++) {
                given.y[v].set(i, 0, alpha * (copies.get(i, 0) + copies.get(i, 1)));
            }
        }
    }

    @Override
    public void run(int part, int worker) {
        Buffers own = buffers[worker];
        int first = parts == 1 ? 0 : boundary(part), last = parts == 1 ? padded : boundary(part + 1);
        int copy = (part + 2) * vectors, end = upper ? last : padded;
        if (parts > 1) {
            Blocks.zero(own.to.at(work, 0, copy), padded, vectors);
        }
        own.band.lanes = worker * LANES * Double.BYTES;
        int batch = Cursor.columns(matrix, vectors > 2);
        for (int top = upper ? 0 : first; top < end; top += Cursor.ROWS) {
            int bottom = Math.min(top + Cursor.ROWS, end), right = upper ? last : Math.min(last, bottom);
            for (int column = upper ? Math.max(first, top) : first; column < right; column += batch) {
                batch(own, column, Math.min(batch, right - column), top, bottom, copy);
            }
        }
    }

    private int boundary(int part) {
        double area = (double) (upper ? part : parts - part) / parts;
        int fromShortEnd = (int) Math.round(Math.sqrt(area) * padded / BLOCK) * BLOCK;
        return upper ? fromShortEnd : padded - fromShortEnd;
    }

    /** Some columns, on the rows from {@code top} to {@code bottom} that lie in the triangle. */
    private void batch(Buffers own, int first, int count, int top, int bottom, int copy) {
        int low = Math.max(0, shift - first), high = Math.min(count, size + shift - first);
        int rows = Math.min(bottom, upper ? first + count : bottom) - top;
        Tile a = own.cursor.locate(matrix, first + low - shift, high - low, 1, top - shift, rows);
        // Columns of the padding repeat a real one, at weight 0.
        long start = a.offset, step = a.stride, growth = matrix.growth() * 8L;
        for (int c = 0; c < count; c++) {
            own.starts[c] = start;
            if (c >= low && c + 1 < high) {
                start += step;
                step += growth;
            }
        }
        SymvLoops.Band band = own.band;
        band.upper = upper;
        band.count = count;
        band.bytes = (bottom - top) * 8L;
        band.diagonal = (first - top) * 8L;
        band.gap = work.stride;
        for (int v = 0; v < vectors; v += Lanes.TOGETHER) {
            band.x = work.column(v) + top * 8L;
            band.y = band.x + copy * work.stride;
            band.own = band.x + vectors * work.stride;
            pair(own, a.segment, Math.min(Lanes.TOGETHER, vectors - v), low, high);
        }
    }

    /**
     * Multiplies the columns in view, of which those from {@code low} to {@code high} are real, with one vector or two.
     */
    private void pair(Buffers own, MemorySegment a, int width, int low, int high) {
        SymvLoops.Band band = own.band;

        if (width == 2) {
            SymvLoops.twoByFour(a, own.starts, memory, band);
        } else if (BLOCK == 8 && Lanes.LARGE_TILES) {
            SymvLoops.oneByEight(a, own.starts, memory, band);
        } else {
            SymvLoops.oneByFour(a, own.starts, memory, band);
        }
        // These columns meet the diagonal in the rows in view.
        int from = (int) Math.max(low, -band.diagonal >> 3),
                to = (int) Math.min(high, (band.bytes - band.diagonal) >> 3);
        band.firstWhole = from;
        band.endWhole = to & -BLOCK;
        for (int v = 0; v < width; v++) {
            if (from < to && (from | to) % BLOCK != 0) {
                addCorner(own, a, v, upper ? to & -BLOCK : from, upper ? to : BLOCK);
            }
            if (BLOCK == 8) {
                SymvLoops.finishEight(a, own.starts, memory, band, v);
            } else {
                SymvLoops.finishFour(a, own.starts, memory, band, v);
            }
        }
    }

    /** The one block on the diagonal that reaches outside the matrix goes entry by entry. */
    private void addCorner(Buffers own, MemorySegment a, int vector, int from, int to) {
        SymvLoops.Band band = own.band;
        MemorySegment entries = offHeap(a), all = offHeap(memory);
        long x = band.x + vector * band.gap + band.diagonal, y = band.own + vector * band.gap + band.diagonal;
        for (int row = from; row < to; row++) {
            double sum = 0;
            for (int c = from; c < to; c++) {
                int near = Math.min(row, c), far = Math.max(row, c);
                long at = own.starts[upper ? far : near] + band.diagonal + (upper ? near : far) * 8L;
                sum += entries.get(JAVA_DOUBLE_UNALIGNED, at) * all.get(JAVA_DOUBLE_UNALIGNED, x + c * 8L);
            }
            all.set(JAVA_DOUBLE_UNALIGNED, y + row * 8L, all.get(JAVA_DOUBLE_UNALIGNED, y + row * 8L) + sum);
        }
    }
}
