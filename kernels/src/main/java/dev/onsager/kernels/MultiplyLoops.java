package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.HAS_FMA;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/**
 * The multiply tile under {@link Gemm} and the factorisations: C += α·A·B in the columns from {@code from} to {@code to}, on several tiles of
 * equal height. A tile's last vector ends at its last row, and may overlap the one before. Missing columns repeat the last
 * one. Both then store the same values twice. B may be transposed.
 */
final class MultiplyLoops {
    private MultiplyLoops() {}

    /** For 32 registers. A's tiles start at byte {@code aFirst} and are {@code aNext} apart; C's start at {@code cFirst}. */
    static void add3x4(
            double alpha,
            Tile a,
            long aFirst,
            long aNext,
            Tile b,
            Tile c,
            long cFirst,
            int tiles,
            int rows,
            int from,
            int to,
            int depth) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment), out = offHeap(c.segment);
        long aStep = a.stride,
                aBytes = (depth - 1) * aStep + BYTES,
                bStep = b.rowStride,
                bBytes = (depth - 1) * bStep + 8;
        long bStride = b.stride, cStride = c.stride, height = rows * 8L, last = height - BYTES;
        for (long column = from; column < to; column += Math.min(4, to - column)) {
            long bAt = b.offset + column * bStride, cAt = cFirst + column * cStride, end = cAt + tiles * height;
            long j3 = Math.min(3, to - 1 - column), j2 = Math.min(2, j3), j1 = Math.min(1, j3);
            MemorySegment b0 = right.asSlice(bAt, bBytes), b1 = right.asSlice(bAt + j1 * bStride, bBytes);
            MemorySegment b2 = right.asSlice(bAt + j2 * bStride, bBytes),
                    b3 = right.asSlice(bAt + j3 * bStride, bBytes);
            for (long aAt = aFirst; cAt < end; aAt += aNext, cAt += height) {
                MemorySegment a0 = left.asSlice(aAt, aBytes),
                        a1 = left.asSlice(aAt + BYTES, aBytes),
                        a2 = left.asSlice(aAt + last, aBytes);
                MemorySegment c0 = out.asSlice(cAt, height), c1 = out.asSlice(cAt + j1 * cStride, height);
                MemorySegment c2 = out.asSlice(cAt + j2 * cStride, height),
                        c3 = out.asSlice(cAt + j3 * cStride, height);
                DoubleVector zero = DoubleVector.zero(D), factor = DoubleVector.broadcast(D, alpha);
                DoubleVector s00 = zero, s01 = zero, s02 = zero, s03 = zero;
                DoubleVector s10 = zero, s11 = zero, s12 = zero, s13 = zero;
                DoubleVector s20 = zero, s21 = zero, s22 = zero, s23 = zero;
                for (long i = 0, k = 0; i < aBytes; i += aStep, k += bStep) {
                    DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                    DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                    DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                    DoubleVector w0 = DoubleVector.broadcast(D, b0.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w1 = DoubleVector.broadcast(D, b1.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w2 = DoubleVector.broadcast(D, b2.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w3 = DoubleVector.broadcast(D, b3.get(JAVA_DOUBLE_UNALIGNED, k));
                    s00 = x0.fma(w0, s00);
                    s10 = x1.fma(w0, s10);
                    s20 = x2.fma(w0, s20);
                    s01 = x0.fma(w1, s01);
                    s11 = x1.fma(w1, s11);
                    s21 = x2.fma(w1, s21);
                    s02 = x0.fma(w2, s02);
                    s12 = x1.fma(w2, s12);
                    s22 = x2.fma(w2, s22);
                    s03 = x0.fma(w3, s03);
                    s13 = x1.fma(w3, s13);
                    s23 = x2.fma(w3, s23);
                }
                s00 = DoubleVector.fromMemorySegment(D, c0, 0, ORDER).add(factor.mul(s00));
                s10 = DoubleVector.fromMemorySegment(D, c0, BYTES, ORDER).add(factor.mul(s10));
                s20 = DoubleVector.fromMemorySegment(D, c0, last, ORDER).add(factor.mul(s20));
                s01 = DoubleVector.fromMemorySegment(D, c1, 0, ORDER).add(factor.mul(s01));
                s11 = DoubleVector.fromMemorySegment(D, c1, BYTES, ORDER).add(factor.mul(s11));
                s21 = DoubleVector.fromMemorySegment(D, c1, last, ORDER).add(factor.mul(s21));
                s02 = DoubleVector.fromMemorySegment(D, c2, 0, ORDER).add(factor.mul(s02));
                s12 = DoubleVector.fromMemorySegment(D, c2, BYTES, ORDER).add(factor.mul(s12));
                s22 = DoubleVector.fromMemorySegment(D, c2, last, ORDER).add(factor.mul(s22));
                s03 = DoubleVector.fromMemorySegment(D, c3, 0, ORDER).add(factor.mul(s03));
                s13 = DoubleVector.fromMemorySegment(D, c3, BYTES, ORDER).add(factor.mul(s13));
                s23 = DoubleVector.fromMemorySegment(D, c3, last, ORDER).add(factor.mul(s23));
                s00.intoMemorySegment(c0, 0, ORDER);
                s10.intoMemorySegment(c0, BYTES, ORDER);
                s20.intoMemorySegment(c0, last, ORDER);
                s01.intoMemorySegment(c1, 0, ORDER);
                s11.intoMemorySegment(c1, BYTES, ORDER);
                s21.intoMemorySegment(c1, last, ORDER);
                s02.intoMemorySegment(c2, 0, ORDER);
                s12.intoMemorySegment(c2, BYTES, ORDER);
                s22.intoMemorySegment(c2, last, ORDER);
                s03.intoMemorySegment(c3, 0, ORDER);
                s13.intoMemorySegment(c3, BYTES, ORDER);
                s23.intoMemorySegment(c3, last, ORDER);
            }
        }
    }

    /** For whole groups of eight columns. It reads A half as often, which counts where A is not in the first-level cache. */
    static void add3x8(
            double alpha,
            Tile a,
            long aFirst,
            long aNext,
            Tile b,
            Tile c,
            long cFirst,
            int tiles,
            int rows,
            int from,
            int to,
            int depth) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment), out = offHeap(c.segment);
        long aStep = a.stride,
                aBytes = (depth - 1) * aStep + BYTES,
                bStep = b.rowStride,
                bBytes = (depth - 1) * bStep + 8;
        long bStride = b.stride, cStride = c.stride, height = rows * 8L, last = height - BYTES;
        for (long column = from; column < to; column += Math.min(8, to - column)) {
            long bAt = b.offset + column * bStride, cAt = cFirst + column * cStride, end = cAt + tiles * height;
            MemorySegment b0 = right.asSlice(bAt, bBytes), b1 = right.asSlice(bAt + bStride, bBytes);
            MemorySegment b2 = right.asSlice(bAt + 2 * bStride, bBytes), b3 = right.asSlice(bAt + 3 * bStride, bBytes);
            MemorySegment b4 = right.asSlice(bAt + 4 * bStride, bBytes), b5 = right.asSlice(bAt + 5 * bStride, bBytes);
            MemorySegment b6 = right.asSlice(bAt + 6 * bStride, bBytes), b7 = right.asSlice(bAt + 7 * bStride, bBytes);
            for (long aAt = aFirst; cAt < end; aAt += aNext, cAt += height) {
                MemorySegment a0 = left.asSlice(aAt, aBytes),
                        a1 = left.asSlice(aAt + BYTES, aBytes),
                        a2 = left.asSlice(aAt + last, aBytes);
                MemorySegment c0 = out.asSlice(cAt, height), c1 = out.asSlice(cAt + cStride, height);
                MemorySegment c2 = out.asSlice(cAt + 2 * cStride, height), c3 = out.asSlice(cAt + 3 * cStride, height);
                MemorySegment c4 = out.asSlice(cAt + 4 * cStride, height), c5 = out.asSlice(cAt + 5 * cStride, height);
                MemorySegment c6 = out.asSlice(cAt + 6 * cStride, height), c7 = out.asSlice(cAt + 7 * cStride, height);
                DoubleVector zero = DoubleVector.zero(D), factor = DoubleVector.broadcast(D, alpha);
                DoubleVector s00 = zero,
                        s01 = zero,
                        s02 = zero,
                        s03 = zero,
                        s04 = zero,
                        s05 = zero,
                        s06 = zero,
                        s07 = zero;
                DoubleVector s10 = zero,
                        s11 = zero,
                        s12 = zero,
                        s13 = zero,
                        s14 = zero,
                        s15 = zero,
                        s16 = zero,
                        s17 = zero;
                DoubleVector s20 = zero,
                        s21 = zero,
                        s22 = zero,
                        s23 = zero,
                        s24 = zero,
                        s25 = zero,
                        s26 = zero,
                        s27 = zero;
                for (long i = 0, k = 0; i < aBytes; i += aStep, k += bStep) {
                    DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                    DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                    DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                    DoubleVector w0 = DoubleVector.broadcast(D, b0.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w1 = DoubleVector.broadcast(D, b1.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w2 = DoubleVector.broadcast(D, b2.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w3 = DoubleVector.broadcast(D, b3.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w4 = DoubleVector.broadcast(D, b4.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w5 = DoubleVector.broadcast(D, b5.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w6 = DoubleVector.broadcast(D, b6.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w7 = DoubleVector.broadcast(D, b7.get(JAVA_DOUBLE_UNALIGNED, k));
                    s00 = x0.fma(w0, s00);
                    s10 = x1.fma(w0, s10);
                    s20 = x2.fma(w0, s20);
                    s01 = x0.fma(w1, s01);
                    s11 = x1.fma(w1, s11);
                    s21 = x2.fma(w1, s21);
                    s02 = x0.fma(w2, s02);
                    s12 = x1.fma(w2, s12);
                    s22 = x2.fma(w2, s22);
                    s03 = x0.fma(w3, s03);
                    s13 = x1.fma(w3, s13);
                    s23 = x2.fma(w3, s23);
                    s04 = x0.fma(w4, s04);
                    s14 = x1.fma(w4, s14);
                    s24 = x2.fma(w4, s24);
                    s05 = x0.fma(w5, s05);
                    s15 = x1.fma(w5, s15);
                    s25 = x2.fma(w5, s25);
                    s06 = x0.fma(w6, s06);
                    s16 = x1.fma(w6, s16);
                    s26 = x2.fma(w6, s26);
                    s07 = x0.fma(w7, s07);
                    s17 = x1.fma(w7, s17);
                    s27 = x2.fma(w7, s27);
                }
                s00 = DoubleVector.fromMemorySegment(D, c0, 0, ORDER).add(factor.mul(s00));
                s10 = DoubleVector.fromMemorySegment(D, c0, BYTES, ORDER).add(factor.mul(s10));
                s20 = DoubleVector.fromMemorySegment(D, c0, last, ORDER).add(factor.mul(s20));
                s01 = DoubleVector.fromMemorySegment(D, c1, 0, ORDER).add(factor.mul(s01));
                s11 = DoubleVector.fromMemorySegment(D, c1, BYTES, ORDER).add(factor.mul(s11));
                s21 = DoubleVector.fromMemorySegment(D, c1, last, ORDER).add(factor.mul(s21));
                s02 = DoubleVector.fromMemorySegment(D, c2, 0, ORDER).add(factor.mul(s02));
                s12 = DoubleVector.fromMemorySegment(D, c2, BYTES, ORDER).add(factor.mul(s12));
                s22 = DoubleVector.fromMemorySegment(D, c2, last, ORDER).add(factor.mul(s22));
                s03 = DoubleVector.fromMemorySegment(D, c3, 0, ORDER).add(factor.mul(s03));
                s13 = DoubleVector.fromMemorySegment(D, c3, BYTES, ORDER).add(factor.mul(s13));
                s23 = DoubleVector.fromMemorySegment(D, c3, last, ORDER).add(factor.mul(s23));
                s04 = DoubleVector.fromMemorySegment(D, c4, 0, ORDER).add(factor.mul(s04));
                s14 = DoubleVector.fromMemorySegment(D, c4, BYTES, ORDER).add(factor.mul(s14));
                s24 = DoubleVector.fromMemorySegment(D, c4, last, ORDER).add(factor.mul(s24));
                s05 = DoubleVector.fromMemorySegment(D, c5, 0, ORDER).add(factor.mul(s05));
                s15 = DoubleVector.fromMemorySegment(D, c5, BYTES, ORDER).add(factor.mul(s15));
                s25 = DoubleVector.fromMemorySegment(D, c5, last, ORDER).add(factor.mul(s25));
                s06 = DoubleVector.fromMemorySegment(D, c6, 0, ORDER).add(factor.mul(s06));
                s16 = DoubleVector.fromMemorySegment(D, c6, BYTES, ORDER).add(factor.mul(s16));
                s26 = DoubleVector.fromMemorySegment(D, c6, last, ORDER).add(factor.mul(s26));
                s07 = DoubleVector.fromMemorySegment(D, c7, 0, ORDER).add(factor.mul(s07));
                s17 = DoubleVector.fromMemorySegment(D, c7, BYTES, ORDER).add(factor.mul(s17));
                s27 = DoubleVector.fromMemorySegment(D, c7, last, ORDER).add(factor.mul(s27));
                s00.intoMemorySegment(c0, 0, ORDER);
                s10.intoMemorySegment(c0, BYTES, ORDER);
                s20.intoMemorySegment(c0, last, ORDER);
                s01.intoMemorySegment(c1, 0, ORDER);
                s11.intoMemorySegment(c1, BYTES, ORDER);
                s21.intoMemorySegment(c1, last, ORDER);
                s02.intoMemorySegment(c2, 0, ORDER);
                s12.intoMemorySegment(c2, BYTES, ORDER);
                s22.intoMemorySegment(c2, last, ORDER);
                s03.intoMemorySegment(c3, 0, ORDER);
                s13.intoMemorySegment(c3, BYTES, ORDER);
                s23.intoMemorySegment(c3, last, ORDER);
                s04.intoMemorySegment(c4, 0, ORDER);
                s14.intoMemorySegment(c4, BYTES, ORDER);
                s24.intoMemorySegment(c4, last, ORDER);
                s05.intoMemorySegment(c5, 0, ORDER);
                s15.intoMemorySegment(c5, BYTES, ORDER);
                s25.intoMemorySegment(c5, last, ORDER);
                s06.intoMemorySegment(c6, 0, ORDER);
                s16.intoMemorySegment(c6, BYTES, ORDER);
                s26.intoMemorySegment(c6, last, ORDER);
                s07.intoMemorySegment(c7, 0, ORDER);
                s17.intoMemorySegment(c7, BYTES, ORDER);
                s27.intoMemorySegment(c7, last, ORDER);
            }
        }
    }

    /** For sixteen registers, from which three vectors would spill, since C2 loads all operands first. */
    static void add2x4(
            double alpha,
            Tile a,
            long aFirst,
            long aNext,
            Tile b,
            Tile c,
            long cFirst,
            int tiles,
            int rows,
            int from,
            int to,
            int depth) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment), out = offHeap(c.segment);
        long aStep = a.stride,
                aBytes = (depth - 1) * aStep + BYTES,
                bStep = b.rowStride,
                bBytes = (depth - 1) * bStep + 8;
        long bStride = b.stride, cStride = c.stride, height = rows * 8L, last = height - BYTES;
        for (long column = from; column < to; column += Math.min(4, to - column)) {
            long bAt = b.offset + column * bStride, cAt = cFirst + column * cStride, end = cAt + tiles * height;
            long j3 = Math.min(3, to - 1 - column), j2 = Math.min(2, j3), j1 = Math.min(1, j3);
            MemorySegment b0 = right.asSlice(bAt, bBytes), b1 = right.asSlice(bAt + j1 * bStride, bBytes);
            MemorySegment b2 = right.asSlice(bAt + j2 * bStride, bBytes),
                    b3 = right.asSlice(bAt + j3 * bStride, bBytes);
            for (long aAt = aFirst; cAt < end; aAt += aNext, cAt += height) {
                MemorySegment a0 = left.asSlice(aAt, aBytes), a1 = left.asSlice(aAt + last, aBytes);
                MemorySegment c0 = out.asSlice(cAt, height), c1 = out.asSlice(cAt + j1 * cStride, height);
                MemorySegment c2 = out.asSlice(cAt + j2 * cStride, height),
                        c3 = out.asSlice(cAt + j3 * cStride, height);
                DoubleVector zero = DoubleVector.zero(D), factor = DoubleVector.broadcast(D, alpha);
                DoubleVector s00 = zero, s01 = zero, s02 = zero, s03 = zero;
                DoubleVector s10 = zero, s11 = zero, s12 = zero, s13 = zero;
                for (long i = 0, k = 0; i < aBytes; i += aStep, k += bStep) {
                    DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                    DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                    DoubleVector w0 = DoubleVector.broadcast(D, b0.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w1 = DoubleVector.broadcast(D, b1.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w2 = DoubleVector.broadcast(D, b2.get(JAVA_DOUBLE_UNALIGNED, k));
                    DoubleVector w3 = DoubleVector.broadcast(D, b3.get(JAVA_DOUBLE_UNALIGNED, k));
                    if (HAS_FMA) {
                        s00 = x0.fma(w0, s00);
                        s10 = x1.fma(w0, s10);
                        s01 = x0.fma(w1, s01);
                        s11 = x1.fma(w1, s11);
                        s02 = x0.fma(w2, s02);
                        s12 = x1.fma(w2, s12);
                        s03 = x0.fma(w3, s03);
                        s13 = x1.fma(w3, s13);
                    } else {
                        s00 = x0.mul(w0).add(s00);
                        s10 = x1.mul(w0).add(s10);
                        s01 = x0.mul(w1).add(s01);
                        s11 = x1.mul(w1).add(s11);
                        s02 = x0.mul(w2).add(s02);
                        s12 = x1.mul(w2).add(s12);
                        s03 = x0.mul(w3).add(s03);
                        s13 = x1.mul(w3).add(s13);
                    }
                }
                s00 = DoubleVector.fromMemorySegment(D, c0, 0, ORDER).add(factor.mul(s00));
                s10 = DoubleVector.fromMemorySegment(D, c0, last, ORDER).add(factor.mul(s10));
                s01 = DoubleVector.fromMemorySegment(D, c1, 0, ORDER).add(factor.mul(s01));
                s11 = DoubleVector.fromMemorySegment(D, c1, last, ORDER).add(factor.mul(s11));
                s02 = DoubleVector.fromMemorySegment(D, c2, 0, ORDER).add(factor.mul(s02));
                s12 = DoubleVector.fromMemorySegment(D, c2, last, ORDER).add(factor.mul(s12));
                s03 = DoubleVector.fromMemorySegment(D, c3, 0, ORDER).add(factor.mul(s03));
                s13 = DoubleVector.fromMemorySegment(D, c3, last, ORDER).add(factor.mul(s13));
                s00.intoMemorySegment(c0, 0, ORDER);
                s10.intoMemorySegment(c0, last, ORDER);
                s01.intoMemorySegment(c1, 0, ORDER);
                s11.intoMemorySegment(c1, last, ORDER);
                s02.intoMemorySegment(c2, 0, ORDER);
                s12.intoMemorySegment(c2, last, ORDER);
                s03.intoMemorySegment(c3, 0, ORDER);
                s13.intoMemorySegment(c3, last, ORDER);
            }
        }
    }
}
