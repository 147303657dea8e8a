package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/**
 * Where a product finds a matrix's entries: in memory, or in a generator. Both kinds take the same path through the
 * arithmetic, so a stored matrix and its generator give the same bits.
 */
abstract class Entries {
    /** The place of an entry in the storage, or in the random stream. */
    abstract long index(long row, long column);

    /** How much the distance between neighbouring columns grows from one column to the next. */
    int growth() {
        return 0;
    }

    boolean isStored() {
        return true;
    }

    /** The memory that holds the entries; empty if they are generated. */
    MemorySegment storage() {
        return MemorySegment.NULL;
    }

    /** Writes {@code count} entries from place {@code first}, of which those in {@code column} must be right. */
    void generate(Scratch scratch, long first, int count, long column, Strip out) {
        throw new UnsupportedOperationException("this matrix is stored");
    }
}
