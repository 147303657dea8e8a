package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/** One thread's view of a matrix during a product: a batch of columns on a block of rows, stored or generated. */
final class Cursor {
    /** The most rows in view. The pieces of the vectors that go with them stay in the second-level cache. */
    static final int ROWS = 8192;

    /** The most columns of a generated matrix in view. */
    private static final int GENERATED_COLUMNS = 8;

    /** Leaves room to generate whole groups of random numbers on both sides of a column. */
    private static final int STRIDE = ROWS + 40;

    /** The byte offset of the first row of each column in view. */
    final long[] starts = new long[SymvLoops.BATCH];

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
        return matrix.isStored() && !reread ? SymvLoops.BATCH : GENERATED_COLUMNS;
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
     * Brings {@code count} columns from {@code first} into view, on {@code rows} rows from {@code row}, and returns the
     * memory that {@link #starts} refers to. A column below 0 or from {@code end} on is the nearest real one.
     */
    MemorySegment locate(Entries matrix, long first, int count, long end, long row, int rows) {
        // One piece of a large generated matrix can take minutes.
        workers.checkStop();
        for (int c = 0; c < count; c++) {
            long column = Math.max(0, Math.min(first + c, end - 1));
            long index = matrix.index(row, column);
            if (!matrix.isStored()) {
                long skipped = index % RandomLoops.GROUP;
                int whole = Math.ceilDiv((int) skipped + rows, RandomLoops.GROUP) * RandomLoops.GROUP;
                matrix.generate(scratch, index - skipped, whole, column, target.at(generated, (long) c * STRIDE));
                index = (long) c * STRIDE + skipped;
            }
            starts[c] = index * Double.BYTES;
        }
        return matrix.isStored() ? matrix.storage() : generated;
    }
}
