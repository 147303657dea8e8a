package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/**
 * An endless sequence of random numbers, each a pure function of (seed, trial, stream, index), so any part can be
 * generated on any thread in any order.
 *
 * <p>The bits come from Threefry2x64-14 (Salmon, Moraes, Dror and Shaw, 2011) with key (seed, trial) and counter (c,
 * stream). Counter c = 8g + l gives entries 16g + l and 16g + 8 + l, whatever the vector width. Normals come from the
 * Box–Muller transform with a 64-bit radius, so they are finite and reach 9.49σ. The uniforms and the normals of one
 * stream share their bits: use a stream for one of the two.
 *
 * @param seed the first key word
 * @param trial the second key word
 * @param stream the second counter word
 */
public record RandomStream(long seed, long trial, long stream) {
    /**
     * Names the generator, for files that record how their numbers were made. Random123's threefry.h reports that 13
     * rounds failed a test with strided keys and counters, and that no flaw is known from 14.
     */
    public static final String GENERATOR = "threefry2x64-14";

    /** Long enough to hide the hand-over between threads. */
    private static final int PIECE = 1 << 14;

    private static final Function<Workers, Fill> FILL = Fill::new;

    /**
     * Fills a vector with the stream's first standard normals.
     *
     * @param workers the threads to use
     * @param out off-heap doubles
     */
    public void normals(Workers workers, MemorySegment out) {
        Checks.offHeap("out", out);
        synchronized (workers) {
            workers.state(FILL).run(this, out);
        }
    }

    /**
     * Writes a block of standard normals.
     *
     * @param scratch the calling thread's working space
     * @param first the index of the first one
     * @param out where they go
     * @param count how many
     */
    public void normals(Scratch scratch, long first, Strip out, int count) {
        RandomLoops.generate(this, true, scratch, first, out, count);
    }

    /**
     * Writes a block of uniform numbers: odd multiples of 2⁻⁵³ in (0, 1).
     *
     * @param scratch the calling thread's working space
     * @param first the index of the first one
     * @param out where they go
     * @param count how many
     */
    public void uniforms(Scratch scratch, long first, Strip out, int count) {
        RandomLoops.generate(this, false, scratch, first, out, count);
    }

    private static final class Fill implements Workers.Task {
        private final Workers workers;
        private final Scratch[] scratches;
        private RandomStream source = new RandomStream(0, 0, 0);
        private MemorySegment out = MemorySegment.NULL;

        Fill(Workers workers) {
            this.workers = workers;
            scratches = Scratch.forEachThread(workers);
        }

        void run(RandomStream stream, MemorySegment target) {
            source = stream;
            out = target;
            int pieces = Math.toIntExact(Math.ceilDiv(out.byteSize() / Double.BYTES, PIECE));
            workers.run(pieces, pieces > 1 && workers.canShare(out), this);
        }

        @Override
        public void run(int index, int worker) {
            long first = (long) index * PIECE;
            int count = (int) Math.min(PIECE, out.byteSize() / Double.BYTES - first);
            source.normals(scratches[worker], first, scratches[worker].cursors[0].at(out, first), count);
        }
    }
}
