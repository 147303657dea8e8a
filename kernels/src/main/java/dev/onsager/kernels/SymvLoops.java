package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.HAS_FMA;
import static dev.onsager.kernels.Lanes.L;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.load;
import static dev.onsager.kernels.Lanes.memoryOf;
import static dev.onsager.kernels.Lanes.offHeap;
import static dev.onsager.kernels.Lanes.store;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/**
 * The micro-kernels behind {@link Symv}. Each entry is read once and used twice: y += entry·weight for itself, and sum
 * += entry·x for its mirror image. {@code starts} holds the byte offset of row 0 of each column in a batch.
 */
final class SymvLoops {
    /** The most columns in one call. */
    static final int BATCH = 128;

    /** What one thread knows about the batch in hand. Rows are byte offsets, and so are x, y and the gap. */
    static final class Band {
        /** The rows off the diagonal, for each eight columns. */
        final int[] from = new int[BATCH / 8], to = new int[BATCH / 8];

        /** x at each column; the second vector's follow after {@link #BATCH}. */
        final double[] weights = new double[2 * BATCH];

        /** One vector of partial sums for each weight. */
        final double[] sums = new double[2 * BATCH * COUNT];

        /** Where the first vector and its result start, and how much further on the second ones do. */
        long x, y, gap;

        /** As y, for the copy that takes the diagonal blocks and the sums. */
        long own;
    }

    private SymvLoops() {}

    static void oneByEight(MemorySegment matrix, long[] starts, int count, MemorySegment vectors, Band band) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        double[] w = band.weights, sums = band.sums;
        long x = band.x, y = band.y;
        for (int c = 0; c < count; c += 8) {
            int from = band.from[c / 8], bytes = band.to[c / 8] - from;
            MemorySegment xRows = work.asSlice(x + from), yRows = work.asSlice(y + from);

            MemorySegment a0 = a.asSlice(starts[c] + from), a1 = a.asSlice(starts[c + 1] + from);
            MemorySegment a2 = a.asSlice(starts[c + 2] + from), a3 = a.asSlice(starts[c + 3] + from);

            MemorySegment a4 = a.asSlice(starts[c + 4] + from), a5 = a.asSlice(starts[c + 5] + from);
            MemorySegment a6 = a.asSlice(starts[c + 6] + from), a7 = a.asSlice(starts[c + 7] + from);

            DoubleVector w0 = DoubleVector.broadcast(D, w[c]), w1 = DoubleVector.broadcast(D, w[c + 1]);
            DoubleVector w2 = DoubleVector.broadcast(D, w[c + 2]), w3 = DoubleVector.broadcast(D, w[c + 3]);
            DoubleVector w4 = DoubleVector.broadcast(D, w[c + 4]), w5 = DoubleVector.broadcast(D, w[c + 5]);
            DoubleVector w6 = DoubleVector.broadcast(D, w[c + 6]), w7 = DoubleVector.broadcast(D, w[c + 7]);
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
            for (int i = 0; i < bytes; i += BYTES) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                s0 = fma(e0, xs, s0);
                ys = fma(e0, w0, ys);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                s1 = fma(e1, xs, s1);
                ys = fma(e1, w1, ys);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                s2 = fma(e2, xs, s2);
                ys = fma(e2, w2, ys);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                s3 = fma(e3, xs, s3);
                ys = fma(e3, w3, ys);
                DoubleVector e4 = DoubleVector.fromMemorySegment(D, a4, i, ORDER);
                s4 = fma(e4, xs, s4);
                ys = fma(e4, w4, ys);
                DoubleVector e5 = DoubleVector.fromMemorySegment(D, a5, i, ORDER);
                s5 = fma(e5, xs, s5);
                ys = fma(e5, w5, ys);
                DoubleVector e6 = DoubleVector.fromMemorySegment(D, a6, i, ORDER);
                s6 = fma(e6, xs, s6);
                ys = fma(e6, w6, ys);
                DoubleVector e7 = DoubleVector.fromMemorySegment(D, a7, i, ORDER);
                s7 = fma(e7, xs, s7);
                ys = fma(e7, w7, ys);
                ys.intoMemorySegment(yRows, i, ORDER);
            }
            s0.intoArray(sums, c * COUNT);
            s1.intoArray(sums, (c + 1) * COUNT);
            s2.intoArray(sums, (c + 2) * COUNT);
            s3.intoArray(sums, (c + 3) * COUNT);
            s4.intoArray(sums, (c + 4) * COUNT);
            s5.intoArray(sums, (c + 5) * COUNT);
            s6.intoArray(sums, (c + 6) * COUNT);
            s7.intoArray(sums, (c + 7) * COUNT);
        }
    }

    static void oneByFour(MemorySegment matrix, long[] starts, int count, MemorySegment vectors, Band band) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        double[] w = band.weights, sums = band.sums;
        long x = band.x, y = band.y;
        for (int c = 0; c < count; c += 4) {
            int from = band.from[c / 8], bytes = band.to[c / 8] - from;
            MemorySegment xRows = work.asSlice(x + from), yRows = work.asSlice(y + from);

            MemorySegment a0 = a.asSlice(starts[c] + from), a1 = a.asSlice(starts[c + 1] + from);
            MemorySegment a2 = a.asSlice(starts[c + 2] + from), a3 = a.asSlice(starts[c + 3] + from);

            DoubleVector w0 = DoubleVector.broadcast(D, w[c]), w1 = DoubleVector.broadcast(D, w[c + 1]);
            DoubleVector w2 = DoubleVector.broadcast(D, w[c + 2]), w3 = DoubleVector.broadcast(D, w[c + 3]);
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0;
            for (int i = 0; i < bytes; i += BYTES) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                s0 = fma(e0, xs, s0);
                ys = fma(e0, w0, ys);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                s1 = fma(e1, xs, s1);
                ys = fma(e1, w1, ys);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                s2 = fma(e2, xs, s2);
                ys = fma(e2, w2, ys);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                s3 = fma(e3, xs, s3);
                ys = fma(e3, w3, ys);
                ys.intoMemorySegment(yRows, i, ORDER);
            }
            s0.intoArray(sums, c * COUNT);
            s1.intoArray(sums, (c + 1) * COUNT);
            s2.intoArray(sums, (c + 2) * COUNT);
            s3.intoArray(sums, (c + 3) * COUNT);
        }
    }

    static void twoByFour(MemorySegment matrix, long[] starts, int count, MemorySegment vectors, Band band) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        double[] w = band.weights, sums = band.sums;
        long x = band.x, y = band.y, u = x + band.gap, v = y + band.gap;
        for (int c = 0; c < count; c += 4) {
            int from = band.from[c / 8], bytes = band.to[c / 8] - from;
            MemorySegment xRows = work.asSlice(x + from), yRows = work.asSlice(y + from);
            MemorySegment uRows = work.asSlice(u + from), vRows = work.asSlice(v + from);

            MemorySegment a0 = a.asSlice(starts[c] + from), a1 = a.asSlice(starts[c + 1] + from);
            MemorySegment a2 = a.asSlice(starts[c + 2] + from), a3 = a.asSlice(starts[c + 3] + from);

            DoubleVector w0 = DoubleVector.broadcast(D, w[c]), w1 = DoubleVector.broadcast(D, w[c + 1]);
            DoubleVector w2 = DoubleVector.broadcast(D, w[c + 2]), w3 = DoubleVector.broadcast(D, w[c + 3]);
            DoubleVector w4 = DoubleVector.broadcast(D, w[c + BATCH]), w5 = DoubleVector.broadcast(D, w[c + BATCH + 1]);
            DoubleVector w6 = DoubleVector.broadcast(D, w[c + BATCH + 2]),
                    w7 = DoubleVector.broadcast(D, w[c + BATCH + 3]);
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
            for (int i = 0; i < bytes; i += BYTES) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector us = DoubleVector.fromMemorySegment(D, uRows, i, ORDER);
                DoubleVector vs = DoubleVector.fromMemorySegment(D, vRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                // Written out, since this loop is past the size at which C2 reliably inlines even the fma helper.
                if (HAS_FMA) {
                    s0 = e0.fma(xs, s0);
                    s1 = e1.fma(xs, s1);
                    s2 = e2.fma(xs, s2);
                    s3 = e3.fma(xs, s3);
                    s4 = e0.fma(us, s4);
                    s5 = e1.fma(us, s5);
                    s6 = e2.fma(us, s6);
                    s7 = e3.fma(us, s7);
                    ys = e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys))));
                    vs = e3.fma(w7, e2.fma(w6, e1.fma(w5, e0.fma(w4, vs))));
                } else {
                    s0 = e0.mul(xs).add(s0);
                    s1 = e1.mul(xs).add(s1);
                    s2 = e2.mul(xs).add(s2);
                    s3 = e3.mul(xs).add(s3);
                    s4 = e0.mul(us).add(s4);
                    s5 = e1.mul(us).add(s5);
                    s6 = e2.mul(us).add(s6);
                    s7 = e3.mul(us).add(s7);
                    ys = e3.mul(w3).add(e2.mul(w2).add(e1.mul(w1).add(e0.mul(w0).add(ys))));
                    vs = e3.mul(w7).add(e2.mul(w6).add(e1.mul(w5).add(e0.mul(w4).add(vs))));
                }
                ys.intoMemorySegment(yRows, i, ORDER);
                vs.intoMemorySegment(vRows, i, ORDER);
            }
            s0.intoArray(sums, c * COUNT);
            s1.intoArray(sums, (c + 1) * COUNT);
            s2.intoArray(sums, (c + 2) * COUNT);
            s3.intoArray(sums, (c + 3) * COUNT);
            s4.intoArray(sums, (c + BATCH) * COUNT);
            s5.intoArray(sums, (c + BATCH + 1) * COUNT);
            s6.intoArray(sums, (c + BATCH + 2) * COUNT);
            s7.intoArray(sums, (c + BATCH + 3) * COUNT);
        }
    }

    static void addSums(double[] sums, int from, int count, Strip y) {
        MemorySegment yMemory = memoryOf(y);
        for (int i = 0; i < count; i += COUNT) {
            store(
                    load(yMemory, i * Double.BYTES).add(DoubleVector.fromArray(D, sums, from + i)),
                    yMemory,
                    i * Double.BYTES);
        }
    }

    /**
     * The 8 × 8 block on the diagonal, for one vector. {@code inside} has all-one bits for the entries in the triangle;
     * the others may hold anything. The diagonal is counted in the sums only.
     */
    static void diagonal(
            MemorySegment matrix,
            long[] starts,
            int first,
            int row,
            long[] inside,
            MemorySegment vectors,
            Band band,
            int vector) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        for (int lane = 0; lane < 8; lane += COUNT) {
            long at = row + lane * 8L, x = band.x + vector * band.gap + at, y = band.own + vector * band.gap + at;
            DoubleVector xs = DoubleVector.fromMemorySegment(D, work, x, ORDER);
            DoubleVector ys = DoubleVector.fromMemorySegment(D, work, y, ORDER);
            for (int c = 0; c < 8; c++) {
                int slot = vector * BATCH + first + c;
                LongVector bits = LongVector.fromMemorySegment(L, a, starts[first + c] + at, ORDER);
                DoubleVector with =
                        bits.and(LongVector.fromArray(L, inside, 8 * c + lane)).reinterpretAsDoubles();
                DoubleVector without = bits.and(LongVector.fromArray(L, inside, 64 + 8 * c + lane))
                        .reinterpretAsDoubles();
                fma(with, xs, DoubleVector.fromArray(D, band.sums, slot * COUNT))
                        .intoArray(band.sums, slot * COUNT);
                ys = fma(without, DoubleVector.broadcast(D, band.weights[slot]), ys);
            }
            ys.intoMemorySegment(work, y, ORDER);
        }
    }
}
