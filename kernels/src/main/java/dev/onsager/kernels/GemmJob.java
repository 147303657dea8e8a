package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Runs a matrix product as BLIS does: a block of A is packed in the order in which the multiply tile reads it, and
 * stays in the second-level cache while B's columns pass. Each entry is summed by one thread, in runs of a fixed depth.
 */
final class GemmJob implements Workers.Task {
    static final Function<Workers, GemmJob> OF_WORKERS = GemmJob::new;

    /**
     * A block fills about half of the second-level cache, which processors with sixteen registers mostly have less of.
     */
    private static final int ROWS = Lanes.LARGE_TILES ? 240 : 160, DEPTH = 256;

    /**
     * The columns of a transposed B that are packed together, and the stride of the rows after a block's whole tiles.
     */
    private static final int BAND = 24, EDGE = 32;

    /**
     * The groups of columns that are packed together for {@link PackedMultiplyLoops}, and the fewest rows that repay
     * it.
     */
    private static final int GROUPS = 4, GROUPED_ROWS = 56;

    /** A block that spans no more bytes than this is read where it lies. */
    private static final long COMPACT_BYTES = 48 << 10;

    /** Fewer multiplications than this take less time than handing them to another thread. */
    private static final long PARALLEL_PRODUCTS = 200_000;

    /** Which entries of C are wanted. Some entries near the diagonal are written either way. */
    enum Part {
        ALL,
        LOWER
    }

    private final Workers workers;
    private final Buffers[] buffers;
    private final Tile a = new Tile(), b = new Tile(), c = new Tile();
    private double alpha, beta;
    private int rows, columns, depth, rowBlocks, columnBlocks;
    private Part part = Part.ALL;

    /** One thread's buffers. */
    private static final class Buffers {
        final Tile packed = new Tile(), edge = new Tile(), band = new Tile(), padded = new Tile();
        final Tile a = new Tile(), b = new Tile(), c = new Tile();
        final MemorySegment memory;

        Buffers(Workers workers) {
            long block = (ROWS + 2L * EDGE) * DEPTH,
                    bandDoubles = (long) Math.max(BAND, GROUPS * PackedMultiplyLoops.ROW) * DEPTH;
            memory = workers.grow(MemorySegment.NULL, block + bandDoubles + 4L * COUNT);
            band.at(memory, block, BAND).transpose();
            padded.at(memory, block + bandDoubles, COUNT);
        }
    }

    private GemmJob(Workers workers) {
        this.workers = workers;
        buffers = new Buffers[workers.threads()];
        Arrays.setAll(buffers, _ -> new Buffers(workers));
    }

    void multiply(
            double factor, Matrix left, boolean transposeA, Matrix right, boolean transposeB, double kept, Matrix out) {
        a.at(left, 0, 0);
        b.at(right, 0, 0);
        multiply(
                factor,
                transposeA ? a.transpose() : a,
                transposeB ? b.transpose() : b,
                kept,
                c.at(out, 0, 0),
                Math.toIntExact(out.rows()),
                Math.toIntExact(out.columns()),
                Math.toIntExact(transposeA ? left.rows() : left.columns()),
                Part.ALL);
    }

    /**
     * C = factor·A·B + kept·C, for an m × k matrix A and a k × n one B. C may be transposed only if all of it is
     * wanted.
     */
    void multiply(double factor, Tile left, Tile right, double kept, Tile out, int m, int n, int k, Part wanted) {
        if (m == 0 || n == 0) {
            return;
        }
        boolean swaps = out.isTransposed();
        a.at(swaps ? right : left, 0, 0);
        b.at(swaps ? left : right, 0, 0);
        c.at(out, 0, 0);
        if (swaps) {
            a.transpose();
            b.transpose();
            c.transpose();
        }
        alpha = factor;
        beta = kept;
        rows = swaps ? n : m;
        columns = swaps ? m : n;
        depth = k;
        part = wanted;
        boolean parallel = (double) m * n * k >= PARALLEL_PRODUCTS
                && workers.canShare(a.segment)
                && workers.canShare(b.segment)
                && workers.canShare(c.segment);
        divide(parallel ? workers.threads() : 1);
        workers.run(rowBlocks * columnBlocks, parallel, this);
    }

    /** Cuts C into a multiple of the threads. Blocks side by side each pack A, so rows are cut first. */
    private void divide(int threads) {
        int pieces = part == Part.LOWER && threads > 1 ? 2 * threads : threads;
        int wanted = Math.ceilDiv(Math.ceilDiv(rows, ROWS), pieces) * pieces;
        rowBlocks = Math.clamp(rows / (2 * Blocks.TILE_ROWS), Math.ceilDiv(rows, ROWS), wanted);
        columnBlocks = Math.min(Math.ceilDiv(pieces, rowBlocks), Math.ceilDiv(columns, 8));
    }

    @Override
    public void run(int index, int worker) {
        Buffers own = buffers[worker];
        // In a lower triangle the last rows are the longest, so they go first.
        int block = rowBlocks - 1 - index % rowBlocks, top = firstRow(block), bottom = firstRow(block + 1);
        int left = firstColumn(index / rowBlocks), right = firstColumn(index / rowBlocks + 1);
        right = part == Part.LOWER ? Math.min(right, bottom) : right;
        if (beta == 0) {
            Blocks.zero(own.c.at(c, top, left), bottom - top, right - left);
        } else {
            Blocks.scale(beta, own.c.at(c, top, left), bottom - top, right - left);
        }
        int run = Math.ceilDiv(depth, Math.max(1, Math.ceilDiv(depth, DEPTH)));
        for (int first = 0; first < depth && left < right; first += run) {
            workers.checkStop();
            addBlock(own, top, bottom - top, left, right, first, Math.min(run, depth - first));
        }
    }

    private int firstRow(int block) {
        return block == rowBlocks
                ? rows
                : (int) ((long) rows * block / rowBlocks) / Blocks.TILE_ROWS * Blocks.TILE_ROWS;
    }

    private int firstColumn(int block) {
        return block == columnBlocks ? columns : (int) ((long) columns * block / columnBlocks) & -8;
    }

    private void addBlock(Buffers own, int top, int height, int left, int right, int first, int count) {
        int whole = Blocks.wholeTileRows(height);
        boolean groups = PackedMultiplyLoops.SUPPORTED && whole >= GROUPED_ROWS && right - left >= 24 && count >= 16;
        boolean packs =
                groups || a.isTransposed() || height < COUNT || (right - left > 8 && a.stride * count > COMPACT_BYTES);
        if (packs) {
            pack(own, top, height, whole, first, count);
        } else {
            own.packed.at(a, top, first);
            own.edge.at(a, (long) top + whole, first);
        }
        long next = Blocks.TILE_ROWS * 8L * (packs ? count : 1);
        boolean packsB = b.isTransposed() && b.rowStride * count > COMPACT_BYTES;
        int band = packsB || part == Part.LOWER ? BAND : right - left;
        int rest = groups ? addGroups(own, top, height, left, right, first, count) : left;
        for (int column = rest; column < right; column += band) {
            int width = Math.min(band, right - column);
            Tile weights = own.b.at(b, first, column);
            if (packsB) {
                Blocks.copy(weights, own.band, count, width);
                weights = own.band;
            }
            int skipped = part == Part.LOWER ? Math.max(0, column - top) / Blocks.TILE_ROWS : 0;
            int tiles = whole / Blocks.TILE_ROWS - skipped;
            if (tiles > 0) {
                Blocks.multiplyTiles(
                        alpha,
                        own.packed,
                        own.packed.offset + skipped * next,
                        next,
                        weights,
                        own.c.at(c, top, column),
                        skipped * Blocks.TILE_ROWS,
                        tiles,
                        Blocks.TILE_ROWS,
                        width,
                        count);
            }
            if (height > whole) {
                addEdge(own, weights, own.c.at(c, (long) top + whole, column), height - whole, width, count);
            }
        }
    }

    /** Takes the columns that fill whole groups, and returns the first of the others. */
    private int addGroups(Buffers own, int top, int height, int left, int right, int first, int count) {
        int whole = Blocks.wholeTileRows(height), column = left;
        for (int groups; (groups = Math.min(GROUPS, (right - column) / PackedMultiplyLoops.WIDTH)) > 0; ) {
            Tile weights = own.b.at(b, first, column);
            if (b.isTransposed()) {
                PackedMultiplyLoops.packTransposed(weights, groups, count, own.band);
            } else {
                PackedMultiplyLoops.pack(weights, groups, count, own.band);
            }
            int skipped = part == Part.LOWER ? Math.max(0, column - top) / Blocks.TILE_ROWS : 0,
                    width = groups * PackedMultiplyLoops.WIDTH;
            PackedMultiplyLoops.add2x5(
                    alpha,
                    own.packed,
                    skipped,
                    whole / Blocks.TILE_ROWS,
                    own.band,
                    groups,
                    own.c.at(c, top, column),
                    count);
            if (height > whole) {
                addEdge(own, weights, own.c.at(c, (long) top + whole, column), height - whole, width, count);
            }
            column += width;
        }
        return column;
    }

    private void addEdge(Buffers own, Tile weights, Tile out, int height, int width, int count) {
        if (height >= COUNT) {
            Blocks.multiply(alpha, own.edge, weights, out, height, width, count);
            return;
        }
        for (int column = 0; column < width; column += 4) {
            int some = Math.min(4, width - column);
            Blocks.copy(own.a.at(out, 0, column), own.padded, height, some);
            Blocks.multiply(alpha, own.edge, own.packed.at(weights, 0, column), own.padded, COUNT, some, count);
            Blocks.copy(own.padded, own.a, height, some);
        }
    }

    private void pack(Buffers own, int top, int height, int whole, int first, int count) {
        own.packed.at(own.memory, 0, Blocks.TILE_ROWS);
        if (a.isTransposed()) {
            for (int row = 0; row < whole; row += Blocks.TILE_ROWS) {
                own.c.at(own.memory, (long) row * count, Blocks.TILE_ROWS);
                Blocks.copy(own.a.at(a, (long) top + row, first), own.c, Blocks.TILE_ROWS, count);
            }
        } else {
            BlockLoops.packTiles(own.a.at(a, top, first), whole, count, own.packed, own.packed.stride * count);
        }
        own.edge.at(own.memory, (long) whole * count, EDGE);
        Blocks.copy(own.a.at(a, (long) top + whole, first), own.edge, height - whole, height > whole ? count : 0);
    }
}
