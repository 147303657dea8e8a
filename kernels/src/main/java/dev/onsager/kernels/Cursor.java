package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/** One thread's view of a matrix during a product: a batch of columns on a block of rows, stored or generated. */
final class Cursor {
    /** The most rows in view. The pieces of the vectors that go with them stay in the second-level cache. */
    static final int ROWS = 8192;

    /** The most columns of a stored matrix in view. */
    static final int COLUMNS = 128;

    /** The most columns of a generated matrix in view. */
    private static final int GENERATED_COLUMNS = 8;

    /** Leaves room to generate whole groups of random numbers on both sides of a column. */
    private static final int STRIDE = ROWS + 2 * RandomLoops.GROUP + 8;

    /** The columns in view. */
    final Tile view = new Tile();

    private final Workers workers;
    private final Scratch scratch;
    private final Strip target = new Strip();
    private final MemorySegment generated;

    private Cursor(Workers workers, Scratch scratch) {
        this.workers = workers;
        this.scratch = scratch;
        generated = workers.grow(MemorySegment.NULL, (long) GENERATED_COLUMNS * STRIDE);
    }

    /** How many columns to have in view. Those that are read several times must stay in the second-level cache. */
    static int columns(Entries matrix, boolean reread) {
        return matrix.isStored() && !reread ? COLUMNS : GENERATED_COLUMNS;
    }

    static Cursor[] forEachThread(Workers workers) {
        Scratch[] scratches = Scratch.forEachThread(workers);
        Cursor[] all = new Cursor[scratches.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = new Cursor(workers, scratches[i]);
        }
        return all;
    }

    /**
     * Brings {@code count} columns, {@code gap} apart from {@code first}, into view on {@code rows} rows from
     * {@code row}.
     */
    Tile locate(Entries matrix, long first, int count, int gap, long row, int rows) {
        // One piece of a large generated matrix can take minutes.
        workers.checkStop();
        if (matrix.isStored()) {
            long index = matrix.index(row, first);
            return view.at(matrix.storage(), index, matrix.index(row, first + gap) - index);
        }
        for (int c = 0; c < count; c++) {
            long index = matrix.index(row, first + (long) c * gap), skipped = index % RandomLoops.GROUP;
            int whole = Math.ceilDiv((int) skipped + rows, RandomLoops.GROUP) * RandomLoops.GROUP;
            target.at(generated, (long) c * STRIDE + RandomLoops.GROUP - skipped);
            matrix.generate(scratch, index - skipped, whole, first + (long) c * gap, target);
        }
        return view.at(generated, RandomLoops.GROUP, STRIDE);
    }
}
