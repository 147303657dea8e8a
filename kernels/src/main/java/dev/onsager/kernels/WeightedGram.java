package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Function;

/** The matrix ADAᵀ or AᵀDA for a diagonal D with no negative entry, as in the Hessian of a regression. */
public final class WeightedGram {
    private static final Function<Workers, Buffers> BUFFERS = Buffers::new;

    /** The vectors of A in one matrix product, and the fewest columns of the result in one. */
    private static final int DEPTH = 256, LEAST_BAND = 64;

    /** The result is computed in up to this many bands of columns, which leaves out most of the lower triangle. */
    private static final int BANDS = 8;

    private record Buffers(WorkMatrix scaled, Scratch scratch) {
        Buffers(Workers workers) {
            this(new WorkMatrix(workers), Scratch.forEachThread(workers)[0]);
        }
    }

    private WeightedGram() {}

    /**
     * Computes the upper triangle of α·ADAᵀ, or of α·AᵀDA. A vector whose weight is 0 costs nothing.
     *
     * @param workers the threads to use
     * @param alpha the factor α
     * @param a a stored or a generated matrix, which give the same bits
     * @param transposed whether to compute AᵀDA
     * @param weights D's diagonal, off-heap
     * @param out takes the result; its entries below the diagonal are left unspecified
     * @throws IllegalArgumentException if a weight is negative or NaN
     */
    public static void upper(
            Workers workers, double alpha, Rectangular a, boolean transposed, MemorySegment weights, Matrix out) {
        long size = transposed ? a.columns() : a.rows(), count = transposed ? a.rows() : a.columns();
        Checks.vector("weights", weights, count);
        Checks.shape("out", out, size, size);
        synchronized (workers) {
            Buffers buffers = workers.state(BUFFERS);
            Matrix scaled = buffers.scaled.shaped(size, DEPTH);
            int taken = 0;
            boolean isFirst = true;
            for (long k = 0; k < count; k++) {
                double weight = weights.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, k);
                if (!(weight >= 0)) {
                    throw new IllegalArgumentException("weight " + k + " is " + weight + ", and must be at least 0");
                }
                if (weight > 0) {
                    copy(buffers.scratch, a, transposed, k, Math.sqrt(weight), scaled, taken++);
                }
                if (taken == DEPTH) {
                    add(workers, alpha, scaled, isFirst, out);
                    taken = 0;
                    isFirst = false;
                }
            }
            add(workers, alpha, scaled.block(0, 0, size, taken), isFirst, out);
        }
    }

    private static void copy(
            Scratch scratch, Rectangular a, boolean transposed, long k, double factor, Matrix scaled, int place) {
        int size = Math.toIntExact(scaled.rows()), run = transposed ? 1 : size;
        Tile target = new Tile().at(scaled, 0, place);
        Strip to = new Strip(), from = new Strip();
        for (int i = 0; i < size; i += run) {
            long first = transposed ? a.index(k, i) : a.index(0, k);
            if (a instanceof Matrix stored) {
                target.strip(i, 0, to).copyFrom(from.at(stored.segment(), first), run);
            } else {
                a.generate(scratch, first, run, transposed ? i : k, target.strip(i, 0, to));
            }
        }
        Blocks.scale(factor, target, 0, target, 0, size);
    }

    private static void add(Workers workers, double alpha, Matrix scaled, boolean isFirst, Matrix out) {
        long size = out.rows(), band = Math.max(LEAST_BAND, Math.ceilDiv(size, BANDS * 8L) * 8);
        for (long left = 0; left < size; left += band) {
            long right = Math.min(size, left + band);
            Gemm.multiply(
                    workers,
                    alpha,
                    scaled.block(0, 0, right, scaled.columns()),
                    false,
                    scaled.block(left, 0, right - left, scaled.columns()),
                    true,
                    isFirst ? 0 : 1,
                    out.block(0, left, right, right - left));
        }
    }
}
