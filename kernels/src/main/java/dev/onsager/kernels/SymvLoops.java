package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.HAS_FMA;
import static dev.onsager.kernels.Lanes.L;
import static dev.onsager.kernels.Lanes.ODD_LANES;
import static dev.onsager.kernels.Lanes.ODD_PAIRS;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.SWAP_LANES;
import static dev.onsager.kernels.Lanes.SWAP_PAIRS;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/**
 * The micro-kernels behind {@link Symv}. Each entry is read once and used twice: y += entry·weight for itself, and sum
 * += entry·x for its mirror image. {@code starts} holds the byte offset of each column's first row in a batch.
 */
final class SymvLoops {
    /** The side of the blocks on the diagonal. */
    static final int BLOCK = Math.max(4, COUNT);

    private static final long[] INSIDE =
            LongStream.concat(inside(true), inside(false)).toArray();

    /** What one thread knows about the batch in hand. Rows and places are in bytes. */
    static final class Band {
        /** Where a vector of partial sums for each column goes; the second vector's follow. */
        long lanes;

        /** The columns whose blocks on the diagonal are in view and within the matrix. */
        int firstWhole, endWhole;

        /** See {@link Tile#vectorBytes}. */
        long vectorBytes = BYTES;

        int block = BLOCK;

        boolean upper;
        int count;

        /** The rows in view, and the row, perhaps not in view, at which the first column meets the diagonal. */
        long bytes, diagonal;

        /** Where the first vector and its result start, and how much further on the second ones do. */
        long x, y, gap;

        /** As y, for the copy that takes the diagonal blocks and the sums. */
        long own;
    }

    private SymvLoops() {}

    static void oneByEight(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        long step = band.vectorBytes;
        for (int c = 0; c < band.count; c += 8) {
            long diagonal = band.diagonal + (c & -BLOCK) * 8L;
            long from = band.upper ? 0 : Math.max(0, diagonal + BLOCK * 8L);
            long bytes = (band.upper ? Math.min(band.bytes, diagonal) : band.bytes) - from;
            MemorySegment xRows = work.asSlice(band.x + from, bytes), yRows = work.asSlice(band.y + from, bytes);
            MemorySegment a0 = a.asSlice(starts[c] + from, bytes);
            MemorySegment a1 = a.asSlice(starts[c + 1] + from, bytes);
            MemorySegment a2 = a.asSlice(starts[c + 2] + from, bytes);
            MemorySegment a3 = a.asSlice(starts[c + 3] + from, bytes);
            MemorySegment a4 = a.asSlice(starts[c + 4] + from, bytes);
            MemorySegment a5 = a.asSlice(starts[c + 5] + from, bytes);
            MemorySegment a6 = a.asSlice(starts[c + 6] + from, bytes);
            MemorySegment a7 = a.asSlice(starts[c + 7] + from, bytes);
            MemorySegment xAt = work.asSlice(band.x + band.diagonal + c * 8L, 64);
            DoubleVector w0 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 0));
            DoubleVector w1 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 8));
            DoubleVector w2 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 16));
            DoubleVector w3 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 24));
            DoubleVector w4 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 32));
            DoubleVector w5 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 40));
            DoubleVector w6 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 48));
            DoubleVector w7 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 56));
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
            for (long i = 0; i < bytes; i += step) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                DoubleVector e4 = DoubleVector.fromMemorySegment(D, a4, i, ORDER);
                DoubleVector e5 = DoubleVector.fromMemorySegment(D, a5, i, ORDER);
                DoubleVector e6 = DoubleVector.fromMemorySegment(D, a6, i, ORDER);
                DoubleVector e7 = DoubleVector.fromMemorySegment(D, a7, i, ORDER);
                s0 = e0.fma(xs, s0);
                s1 = e1.fma(xs, s1);
                s2 = e2.fma(xs, s2);
                s3 = e3.fma(xs, s3);
                s4 = e4.fma(xs, s4);
                s5 = e5.fma(xs, s5);
                s6 = e6.fma(xs, s6);
                s7 = e7.fma(xs, s7);
                ys = e7.fma(w7, e6.fma(w6, e5.fma(w5, e4.fma(w4, e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys))))))));
                ys.intoMemorySegment(yRows, i, ORDER);
            }
            s0.intoMemorySegment(work, band.lanes + (long) c * BYTES, ORDER);
            s1.intoMemorySegment(work, band.lanes + (c + 1L) * BYTES, ORDER);
            s2.intoMemorySegment(work, band.lanes + (c + 2L) * BYTES, ORDER);
            s3.intoMemorySegment(work, band.lanes + (c + 3L) * BYTES, ORDER);
            s4.intoMemorySegment(work, band.lanes + (c + 4L) * BYTES, ORDER);
            s5.intoMemorySegment(work, band.lanes + (c + 5L) * BYTES, ORDER);
            s6.intoMemorySegment(work, band.lanes + (c + 6L) * BYTES, ORDER);
            s7.intoMemorySegment(work, band.lanes + (c + 7L) * BYTES, ORDER);
        }
    }

    static void oneByFour(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        long step = band.vectorBytes;
        for (int c = 0; c < band.count; c += 4) {
            long diagonal = band.diagonal + (c & -BLOCK) * 8L;
            long from = band.upper ? 0 : Math.max(0, diagonal + BLOCK * 8L);
            long bytes = (band.upper ? Math.min(band.bytes, diagonal) : band.bytes) - from;
            MemorySegment xRows = work.asSlice(band.x + from, bytes), yRows = work.asSlice(band.y + from, bytes);
            MemorySegment a0 = a.asSlice(starts[c] + from, bytes);
            MemorySegment a1 = a.asSlice(starts[c + 1] + from, bytes);
            MemorySegment a2 = a.asSlice(starts[c + 2] + from, bytes);
            MemorySegment a3 = a.asSlice(starts[c + 3] + from, bytes);
            MemorySegment xAt = work.asSlice(band.x + band.diagonal + c * 8L, 32);
            DoubleVector w0 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 0));
            DoubleVector w1 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 8));
            DoubleVector w2 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 16));
            DoubleVector w3 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 24));
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0;
            // Two vectors a turn share the arithmetic of their addresses.
            long paired = HAS_FMA ? bytes & -(2L * BYTES) : 0;
            for (long i = 0; i < paired; i += 2 * step) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                s0 = e0.fma(xs, s0);
                s1 = e1.fma(xs, s1);
                s2 = e2.fma(xs, s2);
                s3 = e3.fma(xs, s3);
                e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys)))).intoMemorySegment(yRows, i, ORDER);
                xs = DoubleVector.fromMemorySegment(D, xRows, i + BYTES, ORDER);
                ys = DoubleVector.fromMemorySegment(D, yRows, i + BYTES, ORDER);
                e0 = DoubleVector.fromMemorySegment(D, a0, i + BYTES, ORDER);
                e1 = DoubleVector.fromMemorySegment(D, a1, i + BYTES, ORDER);
                e2 = DoubleVector.fromMemorySegment(D, a2, i + BYTES, ORDER);
                e3 = DoubleVector.fromMemorySegment(D, a3, i + BYTES, ORDER);
                s0 = e0.fma(xs, s0);
                s1 = e1.fma(xs, s1);
                s2 = e2.fma(xs, s2);
                s3 = e3.fma(xs, s3);
                e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys)))).intoMemorySegment(yRows, i + BYTES, ORDER);
            }
            for (long i = paired; i < bytes; i += step) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                if (HAS_FMA) {
                    s0 = e0.fma(xs, s0);
                    s1 = e1.fma(xs, s1);
                    s2 = e2.fma(xs, s2);
                    s3 = e3.fma(xs, s3);
                    ys = e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys))));
                } else {
                    s0 = e0.mul(xs).add(s0);
                    s1 = e1.mul(xs).add(s1);
                    s2 = e2.mul(xs).add(s2);
                    s3 = e3.mul(xs).add(s3);
                    ys = e3.mul(w3).add(e2.mul(w2).add(e1.mul(w1).add(e0.mul(w0).add(ys))));
                }
                ys.intoMemorySegment(yRows, i, ORDER);
            }
            s0.intoMemorySegment(work, band.lanes + (long) c * BYTES, ORDER);
            s1.intoMemorySegment(work, band.lanes + (c + 1L) * BYTES, ORDER);
            s2.intoMemorySegment(work, band.lanes + (c + 2L) * BYTES, ORDER);
            s3.intoMemorySegment(work, band.lanes + (c + 3L) * BYTES, ORDER);
        }
    }

    static void twoByFour(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        long step = band.vectorBytes;
        for (int c = 0; c < band.count; c += 4) {
            long diagonal = band.diagonal + (c & -BLOCK) * 8L;
            long from = band.upper ? 0 : Math.max(0, diagonal + BLOCK * 8L);
            long bytes = (band.upper ? Math.min(band.bytes, diagonal) : band.bytes) - from;
            MemorySegment xRows = work.asSlice(band.x + from, bytes), yRows = work.asSlice(band.y + from, bytes);
            MemorySegment uRows = work.asSlice(band.x + band.gap + from, bytes),
                    vRows = work.asSlice(band.y + band.gap + from, bytes);
            MemorySegment a0 = a.asSlice(starts[c] + from, bytes);
            MemorySegment a1 = a.asSlice(starts[c + 1] + from, bytes);
            MemorySegment a2 = a.asSlice(starts[c + 2] + from, bytes);
            MemorySegment a3 = a.asSlice(starts[c + 3] + from, bytes);
            MemorySegment xAt = work.asSlice(band.x + band.diagonal + c * 8L, 32);
            MemorySegment uAt = work.asSlice(band.x + band.gap + band.diagonal + c * 8L, 32);
            DoubleVector w0 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 0));
            DoubleVector w1 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 8));
            DoubleVector w2 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 16));
            DoubleVector w3 = DoubleVector.broadcast(D, xAt.get(JAVA_DOUBLE_UNALIGNED, 24));
            DoubleVector w4 = DoubleVector.broadcast(D, uAt.get(JAVA_DOUBLE_UNALIGNED, 0));
            DoubleVector w5 = DoubleVector.broadcast(D, uAt.get(JAVA_DOUBLE_UNALIGNED, 8));
            DoubleVector w6 = DoubleVector.broadcast(D, uAt.get(JAVA_DOUBLE_UNALIGNED, 16));
            DoubleVector w7 = DoubleVector.broadcast(D, uAt.get(JAVA_DOUBLE_UNALIGNED, 24));
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
            for (long i = 0; i < bytes; i += step) {
                DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
                DoubleVector us = DoubleVector.fromMemorySegment(D, uRows, i, ORDER);
                DoubleVector vs = DoubleVector.fromMemorySegment(D, vRows, i, ORDER);
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);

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

                ys.intoMemorySegment(yRows, i, ORDER);
                vs.intoMemorySegment(vRows, i, ORDER);
            }
            s0.intoMemorySegment(work, band.lanes + (long) c * BYTES, ORDER);
            s1.intoMemorySegment(work, band.lanes + (c + 1L) * BYTES, ORDER);
            s2.intoMemorySegment(work, band.lanes + (c + 2L) * BYTES, ORDER);
            s3.intoMemorySegment(work, band.lanes + (c + 3L) * BYTES, ORDER);
            s4.intoMemorySegment(work, band.lanes + ((long) c + band.count) * BYTES, ORDER);
            s5.intoMemorySegment(work, band.lanes + (c + 1L + band.count) * BYTES, ORDER);
            s6.intoMemorySegment(work, band.lanes + (c + 2L + band.count) * BYTES, ORDER);
            s7.intoMemorySegment(work, band.lanes + (c + 3L + band.count) * BYTES, ORDER);
        }
    }

    /**
     * Does what the loops above have left: the blocks on the diagonal, and the sums of the lanes. Masks clear the
     * entries outside the triangle, which may hold anything.
     */
    static void finishEight(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band, int vector) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        long x = band.x + vector * band.gap, own = band.own + vector * band.gap;
        long lanes = band.lanes + (long) vector * band.count * BYTES;
        for (int c = 0; c < band.count; c += band.block) {
            long diagonal = band.diagonal + c * 8L;
            MemorySegment weights = work.asSlice(x + diagonal, 64);
            DoubleVector w0 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 0));
            DoubleVector w1 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 8));
            DoubleVector w2 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 16));
            DoubleVector w3 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 24));
            DoubleVector w4 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 32));
            DoubleVector w5 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 40));
            DoubleVector w6 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 48));
            DoubleVector w7 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 56));
            DoubleVector s0 = DoubleVector.fromMemorySegment(D, work, lanes + (long) c * BYTES, ORDER);
            DoubleVector s1 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 1L) * BYTES, ORDER);
            DoubleVector s2 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 2L) * BYTES, ORDER);
            DoubleVector s3 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 3L) * BYTES, ORDER);
            DoubleVector s4 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 4L) * BYTES, ORDER);
            DoubleVector s5 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 5L) * BYTES, ORDER);
            DoubleVector s6 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 6L) * BYTES, ORDER);
            DoubleVector s7 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 7L) * BYTES, ORDER);
            DoubleVector ys = DoubleVector.fromMemorySegment(D, work, own + diagonal, ORDER);
            if (c >= band.firstWhole && c < band.endWhole) {
                int inside = band.upper ? 0 : 2 * BLOCK * BLOCK;
                DoubleVector xs = DoubleVector.fromMemorySegment(D, work, x + diagonal, ORDER);
                LongVector bits0 = LongVector.fromMemorySegment(L, a, starts[c] + diagonal, ORDER);
                s0 = bits0.and(LongVector.fromArray(L, INSIDE, inside))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s0);
                ys = bits0.and(LongVector.fromArray(L, INSIDE, inside + BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w0)
                        .add(ys);
                LongVector bits1 = LongVector.fromMemorySegment(L, a, starts[c + 1] + diagonal, ORDER);
                s1 = bits1.and(LongVector.fromArray(L, INSIDE, inside + 2 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s1);
                ys = bits1.and(LongVector.fromArray(L, INSIDE, inside + 3 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w1)
                        .add(ys);
                LongVector bits2 = LongVector.fromMemorySegment(L, a, starts[c + 2] + diagonal, ORDER);
                s2 = bits2.and(LongVector.fromArray(L, INSIDE, inside + 4 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s2);
                ys = bits2.and(LongVector.fromArray(L, INSIDE, inside + 5 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w2)
                        .add(ys);
                LongVector bits3 = LongVector.fromMemorySegment(L, a, starts[c + 3] + diagonal, ORDER);
                s3 = bits3.and(LongVector.fromArray(L, INSIDE, inside + 6 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s3);
                ys = bits3.and(LongVector.fromArray(L, INSIDE, inside + 7 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w3)
                        .add(ys);
                LongVector bits4 = LongVector.fromMemorySegment(L, a, starts[c + 4] + diagonal, ORDER);
                s4 = bits4.and(LongVector.fromArray(L, INSIDE, inside + 8 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s4);
                ys = bits4.and(LongVector.fromArray(L, INSIDE, inside + 9 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w4)
                        .add(ys);
                LongVector bits5 = LongVector.fromMemorySegment(L, a, starts[c + 5] + diagonal, ORDER);
                s5 = bits5.and(LongVector.fromArray(L, INSIDE, inside + 10 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s5);
                ys = bits5.and(LongVector.fromArray(L, INSIDE, inside + 11 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w5)
                        .add(ys);
                LongVector bits6 = LongVector.fromMemorySegment(L, a, starts[c + 6] + diagonal, ORDER);
                s6 = bits6.and(LongVector.fromArray(L, INSIDE, inside + 12 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s6);
                ys = bits6.and(LongVector.fromArray(L, INSIDE, inside + 13 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w6)
                        .add(ys);
                LongVector bits7 = LongVector.fromMemorySegment(L, a, starts[c + 7] + diagonal, ORDER);
                s7 = bits7.and(LongVector.fromArray(L, INSIDE, inside + 14 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s7);
                ys = bits7.and(LongVector.fromArray(L, INSIDE, inside + 15 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w7)
                        .add(ys);
            }
            DoubleVector even = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 0),
                    odd = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 8);
            DoubleVector pair0 = even.selectFrom(s0, s1).add(odd.selectFrom(s0, s1));
            DoubleVector pair1 = even.selectFrom(s2, s3).add(odd.selectFrom(s2, s3));
            DoubleVector pair2 = even.selectFrom(s4, s5).add(odd.selectFrom(s4, s5));
            DoubleVector pair3 = even.selectFrom(s6, s7).add(odd.selectFrom(s6, s7));
            DoubleVector low = even.selectFrom(pair0, pair1).add(odd.selectFrom(pair0, pair1));
            DoubleVector high = even.selectFrom(pair2, pair3).add(odd.selectFrom(pair2, pair3));
            even.selectFrom(low, high)
                    .add(odd.selectFrom(low, high))
                    .add(ys)
                    .intoMemorySegment(work, own + diagonal, ORDER);
        }
    }

    static void finishFour(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band, int vector) {
        MemorySegment a = offHeap(matrix), work = offHeap(vectors);
        long x = band.x + vector * band.gap, own = band.own + vector * band.gap;
        long lanes = band.lanes + (long) vector * band.count * BYTES;
        for (int c = 0; c < band.count; c += band.block) {
            long diagonal = band.diagonal + c * 8L;
            MemorySegment weights = work.asSlice(x + diagonal, 32);
            DoubleVector w0 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 0));
            DoubleVector w1 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 8));
            DoubleVector w2 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 16));
            DoubleVector w3 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 24));
            DoubleVector s0 = DoubleVector.fromMemorySegment(D, work, lanes + (long) c * BYTES, ORDER);
            DoubleVector s1 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 1L) * BYTES, ORDER);
            DoubleVector s2 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 2L) * BYTES, ORDER);
            DoubleVector s3 = DoubleVector.fromMemorySegment(D, work, lanes + (c + 3L) * BYTES, ORDER);
            for (int lane = 0; lane < BLOCK && c >= band.firstWhole && c < band.endWhole; lane += COUNT) {
                int inside = (band.upper ? 0 : 2 * BLOCK * BLOCK) + lane;
                long row = diagonal + lane * 8L;
                DoubleVector ys = DoubleVector.fromMemorySegment(D, work, own + row, ORDER);
                DoubleVector xs = DoubleVector.fromMemorySegment(D, work, x + row, ORDER);
                LongVector bits0 = LongVector.fromMemorySegment(L, a, starts[c] + row, ORDER);
                s0 = bits0.and(LongVector.fromArray(L, INSIDE, inside))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s0);
                ys = bits0.and(LongVector.fromArray(L, INSIDE, inside + BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w0)
                        .add(ys);
                LongVector bits1 = LongVector.fromMemorySegment(L, a, starts[c + 1] + row, ORDER);
                s1 = bits1.and(LongVector.fromArray(L, INSIDE, inside + 2 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s1);
                ys = bits1.and(LongVector.fromArray(L, INSIDE, inside + 3 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w1)
                        .add(ys);
                LongVector bits2 = LongVector.fromMemorySegment(L, a, starts[c + 2] + row, ORDER);
                s2 = bits2.and(LongVector.fromArray(L, INSIDE, inside + 4 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s2);
                ys = bits2.and(LongVector.fromArray(L, INSIDE, inside + 5 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w2)
                        .add(ys);
                LongVector bits3 = LongVector.fromMemorySegment(L, a, starts[c + 3] + row, ORDER);
                s3 = bits3.and(LongVector.fromArray(L, INSIDE, inside + 6 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(xs)
                        .add(s3);
                ys = bits3.and(LongVector.fromArray(L, INSIDE, inside + 7 * BLOCK))
                        .reinterpretAsDoubles()
                        .mul(w3)
                        .add(ys);
                ys.intoMemorySegment(work, own + row, ORDER);
            }
            // As receivers, the sums need a class that C2 knows.
            s0 = DoubleVector.zero(D).add(s0);
            s1 = DoubleVector.zero(D).add(s1);
            s2 = DoubleVector.zero(D).add(s2);
            s3 = DoubleVector.zero(D).add(s3);
            if (COUNT == 4) {
                DoubleVector low =
                        s0.blend(s1, ODD_LANES).add(s1.blend(s0, ODD_LANES).rearrange(SWAP_LANES));
                DoubleVector high =
                        s2.blend(s3, ODD_LANES).add(s3.blend(s2, ODD_LANES).rearrange(SWAP_LANES));
                low.blend(high, ODD_PAIRS)
                        .add(high.blend(low, ODD_PAIRS).rearrange(SWAP_PAIRS))
                        .add(DoubleVector.fromMemorySegment(D, work, own + diagonal, ORDER))
                        .intoMemorySegment(work, own + diagonal, ORDER);
            } else {
                DoubleVector.broadcast(D, s0.lane(0) + s0.lane(1))
                        .withLane(1, s1.lane(0) + s1.lane(1))
                        .add(DoubleVector.fromMemorySegment(D, work, own + diagonal, ORDER))
                        .intoMemorySegment(work, own + diagonal, ORDER);
                DoubleVector.broadcast(D, s2.lane(0) + s2.lane(1))
                        .withLane(1, s3.lane(0) + s3.lane(1))
                        .add(DoubleVector.fromMemorySegment(D, work, own + diagonal + BYTES, ORDER))
                        .intoMemorySegment(work, own + diagonal + BYTES, ORDER);
            }
        }
    }

    /** Sets y, of at least one vector, to α times the sum of some copies. */
    static void sumCopies(double alpha, Tile copies, int count, Tile y, int rows) {
        MemorySegment from = offHeap(copies.segment), to = offHeap(y.segment);
        for (long row = 0, last = (rows - COUNT) * 8L; row < last + BYTES; row += y.vectorBytes) {
            long at = Math.min(row, last);
            DoubleVector sum = DoubleVector.fromMemorySegment(D, from, copies.offset + at, ORDER);
            for (long copy = copies.stride, end = count * copies.stride; copy < end; copy += copies.stride) {
                sum = DoubleVector.fromMemorySegment(D, from, copies.offset + at + copy, ORDER)
                        .add(sum);
            }
            DoubleVector.broadcast(D, alpha).mul(sum).intoMemorySegment(to, y.offset + at, ORDER);
        }
    }

    /** For each column of a block, the mask of its part of the triangle with the diagonal, and then without. */
    private static LongStream inside(boolean upper) {
        long[] masks = new long[2 * BLOCK * BLOCK];
        for (int column = 0; column < BLOCK; column++) {
            for (int row = 0; row < BLOCK; row++) {
                boolean within = upper ? row < column : row > column;
                masks[2 * column * BLOCK + row] = within || row == column ? -1 : 0;
                masks[(2 * column + 1) * BLOCK + row] = within ? -1 : 0;
            }
        }
        return LongStream.of(masks);
    }
}
