package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * One thread's working space for {@link Entrywise} functions and random numbers, which run as several short loops over
 * buffers that stay in the first-level cache. Its contents never affect a result.
 */
public final class Scratch {
    /** The doubles in one buffer. */
    static final int LENGTH = 512;

    private static final int BUFFERS = 12;

    /** One extra cache line keeps the buffers from sharing cache sets. */
    private static final int STRIDE = LENGTH + 8;

    static final long DOUBLES = (long) BUFFERS * STRIDE;

    /** Temporaries of the function being computed. */
    final Strip t0, t1, t2, t3, t4, t5, t6, t7;

    /** Padded copies of a function's arguments and result. */
    final Strip[] copies;

    /** Room for four vectors of partial results. */
    final double[] lanes = new double[32];

    final long[] integerLanes = new long[16];

    final Strip[] cursors = {new Strip(), new Strip(), new Strip(), new Strip()};

    /**
     * Allocates about 50 kB.
     *
     * @param allocator an off-heap allocator, such as an arena, that outlives this object
     */
    public Scratch(SegmentAllocator allocator) {
        MemorySegment memory = allocator.allocate(DOUBLES * Double.BYTES, 64);
        t0 = buffer(memory, 0);
        t1 = buffer(memory, 1);
        t2 = buffer(memory, 2);
        t3 = buffer(memory, 3);
        t4 = buffer(memory, 4);
        t5 = buffer(memory, 5);
        t6 = buffer(memory, 6);
        t7 = buffer(memory, 7);
        copies = new Strip[] {buffer(memory, 8), buffer(memory, 9), buffer(memory, 10), buffer(memory, 11)};
    }

    /** One for each thread of a team, freed with it. */
    static Scratch[] forEachThread(Workers workers) {
        Scratch[] all = new Scratch[workers.threads()];
        for (int i = 0; i < all.length; i++) {
            all[i] = new Scratch((bytes, alignment) -> workers.grow(MemorySegment.NULL, DOUBLES));
        }
        return all;
    }

    private static Strip buffer(MemorySegment memory, int index) {
        return new Strip().at(memory, (long) index * STRIDE);
    }
}
