package dev.onsager.kernels;

import java.util.Objects;

/**
 * The rows that one thread has in its cache during a pass of a {@link GrowingQr}. Valid during the call that gets it.
 */
public final class RowBlock {
    /** The most rows in a block. */
    public static final int MAX_ROWS = PackedColumns.MAX_BLOCK_ROWS;

    final Tile buffer = new Tile();
    final Panel incoming = new Panel();
    int part, count;
    long first;
    private final int worker;
    private final Scratch scratch;
    private final Strip strip = new Strip();

    /** Row-wise work that runs inside a pass, after its combinations are formed and before its inner products. */
    @FunctionalInterface
    public interface Work {
        /**
         * Works on one block. The blocks of a part come in order, on one thread; it must not use the pass's workers.
         *
         * @param block the rows
         */
        void run(RowBlock block);
    }

    RowBlock(int worker, Scratch scratch) {
        this.worker = worker;
        this.scratch = scratch;
    }

    /** {@return which thread this is, below {@link Workers#threads()}} */
    public int worker() {
        return worker;
    }

    /** {@return this thread's working space} */
    public Scratch scratch() {
        return scratch;
    }

    /**
     * {@return which of the {@link GrowingQr#parts()} the rows belong to} Sums kept for each part do not depend on the
     * threads.
     */
    public int part() {
        return part;
    }

    /** {@return the first row, a multiple of 32} */
    public long first() {
        return first;
    }

    /** {@return the number of rows} The strips have room for it rounded up to a multiple of 32. */
    public int count() {
        return count;
    }

    /**
     * {@return these rows of a combination, valid until the next call}
     *
     * @param index what {@link GrowingQr#queue} returned for it
     */
    public Strip combination(int index) {
        return buffer.strip(0, index, strip);
    }

    /**
     * {@return where these rows of an incoming column must be written}
     *
     * @param index which of them, from 0
     */
    public Strip incoming(int index) {
        return incoming.column(Objects.checkIndex(index, incoming.size()));
    }
}
