package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/** Writes any block of a vector on demand, as {@link RandomStream} and {@link SobolColumn} do. */
@FunctionalInterface
public interface Source {
    /**
     * Writes the same entries whenever it is asked for them, from any thread.
     *
     * @param scratch the calling thread's working space
     * @param first the index of the first entry
     * @param out where they go
     * @param count how many
     */
    void write(Scratch scratch, long first, Strip out, int count);

    /**
     * Fills a vector with the first entries.
     *
     * @param workers the threads to use
     * @param out off-heap doubles
     */
    default void fill(Workers workers, MemorySegment out) {
        Checks.offHeap("out", out);
        synchronized (workers) {
            workers.state(FillJob.OF_WORKERS).run(this, out);
        }
    }
}
