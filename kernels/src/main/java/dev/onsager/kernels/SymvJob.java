package dev.onsager.kernels;

import static dev.onsager.kernels.SymvLoops.BATCH;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Runs a symmetric product. The columns are cut into parts of equal area, whose number depends on the size alone. Each
 * part adds into its own copy of y, and the copies are summed in order, so threads do not change the bits. What a
 * column adds at its own index goes to one more copy, so the number of columns in a batch does not change them either.
 *
 * <p>Rows and columns are numbered with a shift that puts the triangle's long edge on a multiple of eight. Each eight
 * columns then have whole vectors off the diagonal, and one 8 × 8 block on it.
 */
final class SymvJob implements Workers.Task {
    private static final int MAX_PARTS = 32;
    private static final long[] INSIDE_LOWER = inside(false), INSIDE_UPPER = inside(true);

    final Operands operands = new Operands();

    private final Workers workers;
    private final Buffers[] buffers;
    private final Panel partials = new Panel();
    private final Panel output = new Panel();
    private final double[] factors = new double[MAX_PARTS + 1];
    private MemorySegment work = MemorySegment.NULL;

    private Symmetric matrix = new GoeMatrix(new RandomStream(0, 0, 0), 0);
    private boolean upper;
    private int vectors;
    private int size;
    private int shift;
    private int padded;
    private int parts;

    /** The distance in doubles between vectors in {@code work}: first x, then the columns' own y, then each part's. */
    private long stride;

    /** One thread's buffers. */
    private static final class Buffers {
        final Cursor cursor;
        final SymvLoops.Band band = new SymvLoops.Band();
        final long[] cornerStarts = new long[BATCH];
        final MemorySegment corner;
        final Strip from = new Strip(), to = new Strip();

        Buffers(Workers workers, Cursor cursor) {
            this.cursor = cursor;
            corner = workers.grow(MemorySegment.NULL, 64);
        }
    }

    SymvJob(Workers workers) {
        this.workers = workers;
        buffers = Arrays.stream(Cursor.forEachThread(workers))
                .map(cursor -> new Buffers(workers, cursor))
                .toArray(Buffers[]::new);
    }

    void multiply(double alpha, Symmetric a, Operands given) {
        given.check(a, a.size(), a.size());
        int count = given.count;
        matrix = a;
        vectors = count;
        upper = a.triangle() == Triangle.UPPER;
        size = (int) a.size();
        padded = Math.ceilDiv(size, 8) * 8;
        shift = upper ? 0 : padded - size;
        parts = size < 250 ? 1 : Math.clamp(size / 1024 * 2L, 2, MAX_PARTS);
        stride = padded | 72;
        work = workers.grow(work, (parts + 2L) * count * stride);
        for (int v = 0; v < count; v++) {
            buffers[0]
                    .to
                    .at(work, v * stride + (upper ? Math.max(0L, padded - 8L) : 0))
                    .fill(8, 0);
            MemorySegment.copy(given.x[v], 0, work, (v * stride + shift) * Double.BYTES, (long) size * Double.BYTES);
        }
        workers.run(parts, parts > 1 && workers.canShare(a.storage()), this);
        Arrays.fill(factors, 0, parts + 1, alpha);
        for (int v = 0; v < count; v++) {
            partials.clear();
            for (int copy = 0; copy <= parts; copy++) {
                partials.add(work, ((copy + 1L) * count + v) * stride + shift);
            }
            partials.combine(0, factors, 0, output.clear().add(given.y[v], 0), size);
        }
    }

    @Override
    public void run(int part, int worker) {
        Buffers own = buffers[worker];
        long y = (part + 2L) * vectors * stride;
        int first = boundary(part);
        int last = boundary(part + 1);
        for (int v = 0; v < vectors; v++) {
            own.to.at(work, y + v * stride).fill(padded, 0);
            own.to.at(work, (vectors + v) * stride + first).fill(last - first, 0);
        }
        int end = upper ? last : padded;
        for (int top = upper ? 0 : first; top < end; top += Cursor.ROWS) {
            int bottom = Math.min(top + Cursor.ROWS, end);
            int right = upper ? last : Math.min(last, bottom);
            int batch = Cursor.columns(matrix, vectors > 2);
            for (int column = upper ? Math.max(first, top) : first; column < right; column += batch) {
                batch(own, column, Math.min(batch, right - column), top, bottom, y);
            }
        }
    }

    private int boundary(int part) {
        double area = (double) (upper ? part : parts - part) / parts;
        int fromShortEnd = (int) Math.round(Math.sqrt(area) * padded / 8) * 8;
        return upper ? fromShortEnd : padded - fromShortEnd;
    }

    /** Some columns, on the rows from {@code top} to {@code bottom} that lie in the triangle. */
    private void batch(Buffers own, int first, int count, int top, int bottom, long y) {
        SymvLoops.Band band = own.band;
        band.gap = stride * Double.BYTES;
        for (int c = 0; c < count; c += 8) {
            band.from[c / 8] = (upper ? 0 : Math.max(0, first + c + 8 - top)) * Double.BYTES;
            band.to[c / 8] = (Math.min(bottom, upper ? first + c : bottom) - top) * Double.BYTES;
        }
        // Columns of the padding repeat a real one, at weight 0.
        int rows = Math.min(bottom, upper ? first + count : bottom) - top;
        MemorySegment a = own.cursor.locate(matrix, first - shift, count, size, top - shift, rows);
        for (int v = 0; v < vectors; v += 2) {
            band.x = (v * stride + top) * Double.BYTES;
            band.y = band.x + y * Double.BYTES;
            band.own = band.x + vectors * stride * Double.BYTES;
            pair(own, a, first, count, top, bottom, v);
        }
    }

    /** Multiplies the columns in view with vector {@code from}, and with the next if there is one. */
    private void pair(Buffers own, MemorySegment a, int first, int count, int top, int bottom, int from) {
        SymvLoops.Band band = own.band;
        int width = Math.min(2, vectors - from);
        for (int v = 0; v < width; v++) {
            own.from.at(work, (from + v) * stride + first).copyTo(band.weights, v * BATCH, count);
        }
        long[] starts = own.cursor.starts;
        if (width == 2) {
            SymvLoops.twoByFour(a, starts, count, work, band);
        } else if (Lanes.LARGE_TILES) {
            SymvLoops.oneByEight(a, starts, count, work, band);
        } else {
            SymvLoops.oneByFour(a, starts, count, work, band);
        }
        for (int c = Math.max(0, top - first); c < count && first + c < bottom; c += 8) {
            boolean reachesOutside = first + c < shift || first + c + 8 > size + shift;
            int row = (first + c - top) * Double.BYTES;
            if (reachesOutside) {
                copyCorner(own, a, first + c, c, row);
            }
            for (int v = 0; v < width; v++) {
                SymvLoops.diagonal(
                        reachesOutside ? own.corner : a,
                        reachesOutside ? own.cornerStarts : starts,
                        c,
                        row,
                        upper ? INSIDE_UPPER : INSIDE_LOWER,
                        work,
                        band,
                        v);
            }
        }
        HeapLoops.sumLanes(band.sums, (width - 1) * BATCH + count);
        for (int v = 0; v < width; v++) {
            SymvLoops.addSums(band.sums, v * BATCH, count, own.to.at(work, (vectors + from + v) * stride + first));
        }
    }

    /** The one diagonal block that reaches outside the matrix is copied, and padded with zeros. */
    private void copyCorner(Buffers own, MemorySegment a, int column, int slot, int rowBytes) {
        own.to.at(own.corner, 0).fill(64, 0);
        int low = Math.max(0, shift - column);
        int high = Math.min(8, size + shift - column);
        for (int c = 0; c < 8; c++) {
            own.cornerStarts[slot + c] = c * 64L - rowBytes;
            own.from.at(a, (own.cursor.starts[slot + c] + rowBytes) / Double.BYTES);
            for (int row = upper ? low : c; low <= c && c < high && row < (upper ? c + 1 : high); row++) {
                own.to.set(8L * c + row, own.from.get(row));
            }
        }
    }

    /** Masks of an 8 × 8 triangle, column after column: with its diagonal, then without. */
    private static long[] inside(boolean upper) {
        long[] masks = new long[128];
        for (int column = 0; column < 8; column++) {
            for (int row = 0; row < 8; row++) {
                masks[64 + 8 * column + row] = (upper ? row < column : row > column) ? -1 : 0;
                masks[8 * column + row] = row == column ? -1 : masks[64 + 8 * column + row];
            }
        }
        return masks;
    }
}
