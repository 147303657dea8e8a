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
 * The multiply tile under {@link Gemm} and the factorisations: C += α·A·B on several tiles of
 * equal height. A tile's last vector ends at its last row, and may overlap the one before. Missing columns repeat the
 * last one. Both then store the same values twice. B may be transposed.
 */
final class MultiplyLoops {
    private MultiplyLoops() {}

    /**
     * For 32 registers. A's tiles start at byte {@code aFirst} and are {@code aNext} apart; C's start at
     * {@code cFirst}.
     */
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
            int columns,
            int depth) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment), out = offHeap(c.segment);
        long aStep = a.stride,
                aBytes = (depth - 1) * aStep + BYTES,
                bStep = b.rowStride,
                bBytes = (depth - 1) * bStep + 8;
        long bStride = b.stride, cStride = c.stride, height = rows * 8L, last = height - BYTES;
        for (long column = 0; column < columns; column += Math.min(4, columns - column)) {
            long bAt = b.offset + column * bStride, cAt = cFirst + column * cStride, end = cAt + tiles * height;
            long j3 = Math.min(3, columns - 1L - column), j2 = Math.min(2, j3), j1 = Math.min(1, j3);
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
                for (long i = 0, k = 0; k < bBytes; i += aStep, k += bStep) {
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

    /** For sixteen registers, and for the last rows. */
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
            int columns,
            int depth) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment), out = offHeap(c.segment);
        long aStep = a.stride,
                aBytes = (depth - 1) * aStep + BYTES,
                bStep = b.rowStride,
                bBytes = (depth - 1) * bStep + 8;
        long bStride = b.stride, cStride = c.stride, height = rows * 8L, last = height - BYTES;
        for (long column = 0; column < columns; column += Math.min(4, columns - column)) {
            long bAt = b.offset + column * bStride, cAt = cFirst + column * cStride, end = cAt + tiles * height;
            long j3 = Math.min(3, columns - 1L - column), j2 = Math.min(2, j3), j1 = Math.min(1, j3);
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
                for (long i = 0, k = 0; k < bBytes; i += aStep, k += bStep) {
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
