package dev.onsager.kernels;

import java.util.Objects;
import java.util.random.RandomGenerator;

/**
 * One coordinate of a randomised digital sequence in base 2, such as Sobol's. The randomisation is Matoušek's linear
 * scramble followed by a digital shift, so each point is uniform and the sequence keeps its balance.
 */
public final class SobolColumn {
    /** Points come in runs of this length, which share the high bits of their index. */
    static final int RUN = 512;

    private final long points;
    private final long[] directions;
    private final long[] firstRun = new long[RUN];

    /**
     * Scrambles one coordinate.
     *
     * @param directionNumbers binary fractions with their first digit in the top bit; k of them give 2ᵏ points
     * @param random the source of the scramble
     */
    public SobolColumn(long[] directionNumbers, RandomGenerator random) {
        Checks.vectorApi();
        points = 1L << Math.min(directionNumbers.length, Long.SIZE - 2);
        directions = new long[Math.max(directionNumbers.length, Integer.numberOfTrailingZeros(RUN))];
        for (int digit = 0; digit < Long.SIZE; digit++) {
            long image = (random.nextLong() | Long.MIN_VALUE) >>> digit;
            for (int k = 0; k < directionNumbers.length; k++) {
                directions[k] ^= (directionNumbers[k] << digit >> (Long.SIZE - 1)) & image;
            }
        }
        firstRun[0] = random.nextLong();
        for (int i = 1; i < RUN; i++) {
            firstRun[i] = firstRun[i & (i - 1)] ^ directions[Integer.numberOfTrailingZeros(i)];
        }
    }

    /**
     * Writes a block of points: odd multiples of 2⁻⁵³ in (0, 1).
     *
     * @param scratch the calling thread's working space
     * @param first the index of the first point
     * @param out where they go
     * @param count how many
     */
    public void uniforms(Scratch scratch, long first, Strip out, int count) {
        generate(false, scratch, first, out, count);
    }

    /**
     * Writes the standard normal quantiles of a block of points, with a relative error below 10⁻¹⁰.
     *
     * @param scratch the calling thread's working space
     * @param first the index of the first point
     * @param out where they go
     * @param count how many
     */
    public void normals(Scratch scratch, long first, Strip out, int count) {
        generate(true, scratch, first, out, count);
    }

    private void generate(boolean normal, Scratch s, long first, Strip out, int count) {
        Objects.checkFromIndexSize(first, count, points);
        for (int done = 0; done < count; ) {
            int skip = (int) ((first + done) % RUN);
            int taken = Math.min(RUN - skip, count - done);
            long high = 0;
            for (long bits = first + done - skip; bits != 0; bits &= bits - 1) {
                high ^= directions[Long.numberOfTrailingZeros(bits)];
            }
            Strip target = taken == RUN ? s.cursors[3].at(out, done) : s.t5;
            RandomLoops.shiftedUniforms(firstRun, high, normal ? s.t4 : target);
            if (normal) {
                ErrorFunctionLoops.normalQuantile(s, s.t4, target, RUN * Double.BYTES);
            }
            if (taken < RUN) {
                s.cursors[3].at(out, done).copyFrom(s.cursors[2].at(s.t5, skip), taken);
            }
            done += taken;
        }
    }
}
