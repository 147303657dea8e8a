package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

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
public record RandomStream(long seed, long trial, long stream) implements Source {
    /**
     * Names the generator, for files that record how their numbers were made. Random123's threefry.h reports that 13
     * rounds failed a test with strided keys and counters, and that no flaw is known from 14.
     */
    public static final String GENERATOR = "threefry2x64-14";

    /**
     * Fills a vector with the stream's first standard normals.
     *
     * @param workers the threads to use
     * @param out off-heap doubles
     */
    public void normals(Workers workers, MemorySegment out) {
        fill(workers, out);
    }

    /** As a source, a stream gives its normals. */
    @Override
    public void write(Scratch scratch, long first, Strip out, int count) {
        normals(scratch, first, out, count);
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
}
