package dev.onsager.kernels;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One pass of Gram–Schmidt over the rows of the columns W. On each block of rows, while it is in the cache:
 *
 * <ol>
 *   <li>combinations of W are formed, and some columns X are replaced by their remainders (X − W·C)·T⁻¹;
 *   <li>the caller's work runs, and writes the incoming columns;
 *   <li>the replaced and the incoming columns are multiplied with W and with each other.
 * </ol>
 *
 * A few long columns are read four at a time by a {@link Panel}, whose arithmetic hides behind the wait for memory.
 * Many columns are read in {@link Tiles}, which make better use of the cache.
 *
 * <p>Each thread's buffer holds, in this order: the combinations; the early columns, which a former pass appended; the
 * incoming ones; and the unstored columns of W. A caller fills in the fields between {@link #begin} and {@link #run}.
 */
final class Pass implements Workers.Task {
    /** More bytes than this are not in the second-level caches, and more than the second figure not in the third. */
    private static final long CACHED_BYTES = 2L << 20, SHARED_CACHE_BYTES = 8L << 20;

    /** Wider blocks of a caller's matrix are copied to the buffer, whose columns are aligned and close together. */
    private static final int WIDEST_IN_PLACE = 16;

    /** The columns of W, which come before the incoming ones. */
    int known;

    int combinations, earlyFirst, early, incoming;

    /** How many of the early columns, or if there are none of the incoming ones, are replaced. */
    int replaced;

    /** For each combination and replaced column, the {@link #known} weights of W. */
    double[] weights = {};

    final Tile triangle = new Tile();

    boolean measures;

    /** Null if the incoming columns are in the store already. */
    RowBlock.@Nullable Work work;

    /** How many of the incoming columns the work writes; sources generate the others. */
    int written;

    private final Workers workers;
    private final Buffers[] buffers;
    private final double[][] sums = new double[PackedColumns.MAX_PARTS][0];
    private ColumnStore store = new MatrixColumns();

    /** Pairs of a first column and a count, for each run of W. */
    private int[] runs = new int[16];

    private int runEnd, unstored, blockRows;
    private boolean inPlace, streams, streamsCombinations, touches, backwards;

    /** One thread's buffers. */
    private static final class Buffers {
        final RowBlock block;
        final WorkMatrix buffer;
        final Tiles tiles = new Tiles();
        final Triangular solver = new Triangular();
        final Panel left = new Panel(), right = new Panel();
        final Tile stored = new Tile(), buffered = new Tile();
        final Strip from = new Strip(), to = new Strip();

        Buffers(Workers workers, RowBlock block) {
            this.block = block;
            buffer = new WorkMatrix(workers);
        }
    }

    Pass(Workers workers) {
        this.workers = workers;
        Scratch[] scratches = Scratch.forEachThread(workers);
        buffers = new Buffers[scratches.length];
        Arrays.setAll(buffers, i -> new Buffers(workers, new RowBlock(i, scratches[i])));
    }

    void begin(ColumnStore columns, int knownColumns) {
        store = columns;
        known = knownColumns;
        combinations = early = incoming = replaced = written = 0;
        measures = false;
        work = null;
    }

    /**
     * Returns the inner products: for each early and each incoming column, those with W and then with the incoming
     * columns up to itself.
     */
    double[] run(boolean parallel) {
        findRuns();
        store.readings += known > 0 ? 1 : 0;
        int width = combinations + early + incoming, parts = store.parts(), count = sumCount();
        long bytes = store.rows() * known * Double.BYTES;
        inPlace = work == null && incoming <= WIDEST_IN_PLACE && !(store instanceof PackedColumns);
        streams = store.streams(combinations + early + incoming);
        int formed = combinations + replaced;
        streamsCombinations = streams || (store.hasLongColumns() && bytes > CACHED_BYTES && formed > 0 && formed <= 4);
        touches = bytes > CACHED_BYTES && !(store instanceof RaggedColumns);
        // Going to and fro, each pass starts with the rows that the last one left in the cache.
        backwards = bytes > SHARED_CACHE_BYTES && !backwards;
        blockRows = store.blockRows(known + width, streams);
        for (int i = 0; !inPlace && i < (parallel && parts > 1 ? buffers.length : 1); i++) {
            buffers[i].block.buffer.at(buffers[i].buffer.atLeast(blockRows, (long) width + unstored), 0, 0);
        }
        for (int part = 0; part < parts; part++) {
            // The padding keeps two threads' sums out of one cache line.
            sums[part] = HeapVectors.atLeast(sums[part], count + 8L);
        }
        workers.run(parts, parallel && parts > 1, this);
        for (int part = 1; part < parts; part++) {
            HeapVectors.addMultiple(1, sums[part], 0, sums[0], 0, count);
        }
        return sums[0];
    }

    @Override
    public void run(int index, int worker) {
        Buffers own = buffers[worker];
        RowBlock block = own.block;
        block.part = backwards ? store.parts() - 1 - index : index;

        long start = block.part * store.partRows(), rows = Math.min(store.partRows(), store.rows() - start);
        if (streams) {
            Arrays.fill(sums[block.part], 0, sumCount(), 0);
        } else {
            own.tiles.beginDots(sumCount());
        }
        for (long row = 0; row < rows; row += blockRows) {
            workers.checkStop();
            block.first = start + row;
            block.count = (int) Math.min(blockRows, rows - row);
            if (inPlace) {
                store.locate(store.slot(known), block.part, row, block.buffer);
            }
            run(own, row);
        }
        if (!streams) {
            own.tiles.endDots(sumCount(), sums[block.part]);
        }
    }

    private void run(Buffers own, long row) {
        RowBlock block = own.block;
        int rows = store.size() == 0
                ? Tiles.padded(block.count)
                : store.usedRows(store.slot(store.size() - 1), block.count);
        for (int j = 0, place = firstIncoming() + incoming; unstored > 0 && j < known; j++) {
            if (store.slot(j) == ColumnStore.UNSTORED) {
                generate(block, j, block.buffer.strip(0, place++, own.to), rows);
            }
        }
        fetch(own, row, rows);
        if (streamsCombinations) {
            pointAtColumns(own, row);
        }
        if (combinations + replaced > 0) {
            combine(own, row, rows);
        }
        if (work != null) {
            work.run(block);
            for (int j = 0; j < incoming; j++) {
                block.incoming(j).zero(block.count, rows);
                if (!streams && isStored(known + j)) {
                    copy(own, row, known + j, firstIncoming() + j, false);
                }
            }
        }
        if (measures) {
            measure(own, row, rows);
        }
    }

    /** Brings in the early columns, and the incoming ones that the work does not write. */
    private void fetch(Buffers own, long row, int rows) {
        RowBlock block = own.block;
        // An early column that is replaced is part of W, and its weights include itself.
        for (int j = 0; j < combinations + early; j++) {
            if (j < combinations + replaced) {
                block.combination(j).fill(rows, 0);
            } else {
                copy(own, row, earlyFirst + j - combinations, j, true);
            }
        }
        block.incoming.clear();
        for (int j = 0; j < incoming; j++) {
            boolean direct = streams && work != null && isStored(known + j);
            block.incoming.add(
                    direct
                            ? store.locate(store.slot(known + j), block.part, row, own.stored)
                            : own.stored.at(block.buffer, 0, (long) firstIncoming() + j),
                    1);
            if (work == null ? !isStored(known + j) : j >= written) {
                generate(block, known + j, block.incoming(j), rows);
            } else if (work == null && !inPlace) {
                copy(own, row, known + j, firstIncoming() + j, true);
            }
        }
    }

    private void pointAtColumns(Buffers own, long row) {
        own.left.clear();
        for (int j = 0, place = firstIncoming() + incoming; j < known; j++) {
            own.left.add(
                    isStored(j)
                            ? store.locate(store.slot(j), own.block.part, row, own.stored)
                            : own.stored.at(own.block.buffer, 0, place++),
                    1);
        }
    }

    private void combine(Buffers own, long row, int rows) {
        Tile buffer = own.block.buffer;
        if (streamsCombinations) {
            own.left.addCombinations(weights, 0, known, own.right.clear().add(buffer, combinations + replaced), rows);
        } else {
            visit(own, row, Use.COMBINE);
        }
        own.solver.solveRight(own.buffered.at(buffer, 0, combinations), rows, replaced, triangle);
        for (int j = 0; !inPlace && j < replaced; j++) {
            copy(own, row, (early > 0 ? earlyFirst : known) + j, combinations + j, false);
        }
    }

    private void measure(Buffers own, long row, int rows) {
        RowBlock block = own.block;
        if (streams) {
            own.right
                    .clear()
                    .add(own.buffered.at(block.buffer, 0, combinations), early)
                    .addAll(block.incoming);
            own.left.addAll(block.incoming).addDots(own.right, rows, sums[block.part], 0, height());
        } else {
            visit(own, row, Use.MEASURE);
            own.tiles.addUpperDots(
                    own.buffered.at(block.buffer, 0, firstIncoming()),
                    rows,
                    incoming,
                    early * height() + known,
                    height());
        }
    }

    private enum Use {
        COMBINE,
        MEASURE
    }

    /** Takes each tile of each run of W in the block. */
    private void visit(Buffers own, long row, Use use) {
        RowBlock block = own.block;
        for (int run = 0, place = firstIncoming() + incoming; run < runEnd; run += 2) {
            int first = runs[run], count = runs[run + 1], slot = store.slot(first);
            for (int top = 0; top < block.count; top += store.tileRows()) {
                int rows = store.usedRows(slot, Math.min(store.tileRows(), block.count - top));
                Tile w = slot == ColumnStore.UNSTORED
                        ? own.stored.at(block.buffer, top, place)
                        : store.locate(slot, block.part, row + top, own.stored);
                Tile x = own.buffered.at(block.buffer, top, use == Use.COMBINE ? 0 : combinations);
                // The tiles read memory in an order that the processor cannot foresee, so a tile's first reader fetches
                // it.
                if (touches && slot != ColumnStore.UNSTORED && (use == Use.COMBINE || combinations + replaced == 0)) {
                    // The incoming columns mostly come next, and one long run is fetched faster than several short
                    // ones.
                    boolean last = first + count == known && known + incoming <= store.size();
                    own.tiles.touch(w, rows, last ? store.run(first, known + incoming) : count);
                }
                if (use == Use.COMBINE) {
                    Tiles.addProduct(w, rows, count, weights, first, known, x, combinations + replaced);
                } else {
                    own.tiles.addDots(w, rows, count, x, 0, early + incoming, first, height());
                }
            }
            place += slot == ColumnStore.UNSTORED ? count : 0;
        }
    }

    /** Copies a block of a column between the store and the buffer. */
    private void copy(Buffers own, long row, int column, int place, boolean toBuffer) {
        RowBlock block = own.block;
        for (int top = 0, slot = store.slot(column); top < block.count; top += store.tileRows()) {
            Strip stored = store.locate(slot, block.part, row + top, own.stored).strip(0, 0, own.from);
            Strip buffered = block.buffer.strip(top, place, own.to);
            (toBuffer ? buffered : stored)
                    .copyFrom(
                            toBuffer ? stored : buffered,
                            store.usedRows(slot, Math.min(store.tileRows(), block.count - top)));
        }
    }

    private void generate(RowBlock block, int column, Strip out, int rows) {
        store.source(column).write(block.scratch(), block.first, out, block.count);
        out.zero(block.count, rows);
    }

    private boolean isStored(int column) {
        return column < store.size() && store.slot(column) != ColumnStore.UNSTORED;
    }

    private int firstIncoming() {
        return combinations + early;
    }

    private void findRuns() {
        runEnd = unstored = 0;
        for (int column = 0; column < known; column += runs[runEnd - 1]) {
            runs = runEnd < runs.length ? runs : Arrays.copyOf(runs, 2 * runEnd);
            runs[runEnd++] = column;
            runs[runEnd++] = store.run(column, known);
            unstored += store.slot(column) == ColumnStore.UNSTORED ? runs[runEnd - 1] : 0;
        }
    }

    private int height() {
        return known + incoming;
    }

    private int sumCount() {
        return measures ? Math.multiplyExact(height(), early + incoming) : 0;
    }
}
