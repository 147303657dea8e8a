package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/**
 * The multiply tiles for large products on AVX2, with the same bits as those of {@link MultiplyLoops}. Ten sums are the
 * most that sixteen registers hold, and eight are too few to keep the processor busy. Both operands are packed in rows
 * of 64 bytes, so one index serves both. C2 then drops all bounds checks, and does not unroll a loop with so long a
 * step, which would spill the sums.
 */
final class PackedMultiplyLoops {
    static final boolean SUPPORTED = Lanes.COUNT == 4 && Lanes.HAS_FMA;

    /** The columns of a tile. */
    static final int WIDTH = 5;

    /** The doubles in a packed row of either operand. */
    static final int ROW = 8;

    private PackedMultiplyLoops() {}

    /** Packs groups of B's columns, one group after another. */
    static void pack(Tile b, int groups, int depth, Tile packed) {
        MemorySegment in = offHeap(b.segment), out = offHeap(packed.segment);
        int bytes = depth * 64;
        for (long group = 0; group < groups; group++) {
            MemorySegment rows = out.asSlice(packed.offset + group * bytes, bytes);
            MemorySegment b0 = in.asSlice(b.column(WIDTH * group), depth * 8L);
            MemorySegment b1 = in.asSlice(b.column(WIDTH * group + 1), depth * 8L);
            MemorySegment b2 = in.asSlice(b.column(WIDTH * group + 2), depth * 8L);
            MemorySegment b3 = in.asSlice(b.column(WIDTH * group + 3), depth * 8L);
            MemorySegment b4 = in.asSlice(b.column(WIDTH * group + 4), depth * 8L);
            for (int k = 0; k < depth; k++) {
                rows.set(JAVA_DOUBLE_UNALIGNED, k * 64L, b0.get(JAVA_DOUBLE_UNALIGNED, k * 8L));
                rows.set(JAVA_DOUBLE_UNALIGNED, k * 64L + 8, b1.get(JAVA_DOUBLE_UNALIGNED, k * 8L));
                rows.set(JAVA_DOUBLE_UNALIGNED, k * 64L + 16, b2.get(JAVA_DOUBLE_UNALIGNED, k * 8L));
                rows.set(JAVA_DOUBLE_UNALIGNED, k * 64L + 24, b3.get(JAVA_DOUBLE_UNALIGNED, k * 8L));
                rows.set(JAVA_DOUBLE_UNALIGNED, k * 64L + 32, b4.get(JAVA_DOUBLE_UNALIGNED, k * 8L));
            }
        }
    }

    /** The same for a transposed B. */
    static void packTransposed(Tile b, int groups, int depth, Tile packed) {
        MemorySegment in = offHeap(b.segment), out = offHeap(packed.segment);
        long bytes = depth * 64L, end = packed.offset + groups * bytes;
        for (long row = b.offset, first = packed.offset;
                first < packed.offset + bytes;
                row += b.rowStride, first += 64) {
            for (long from = row, to = first; to < end; from += WIDTH * 8, to += bytes) {
                DoubleVector.fromMemorySegment(D, in, from, ORDER).intoMemorySegment(out, to, ORDER);
                out.set(JAVA_DOUBLE_UNALIGNED, to + 32, in.get(JAVA_DOUBLE_UNALIGNED, from + 32));
            }
        }
    }

    /** C += α·A·B, on packed tiles of A from {@code firstTile} to {@code endTile}, and packed groups of B. */
    static void add2x5(double alpha, Tile a, int firstTile, int endTile, Tile b, int groups, Tile c, int depth) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment), out = offHeap(c.segment);
        int bytes = depth * 64;
        long stride = c.stride;
        for (long group = 0; group < groups; group++) {
            MemorySegment weights = right.asSlice(b.offset + group * bytes, bytes);
            for (long tile = firstTile; tile < endTile; tile++) {
                MemorySegment rows = left.asSlice(a.offset + tile * bytes, bytes);
                long at = c.column(WIDTH * group) + tile * 64;
                MemorySegment c0 = out.asSlice(at, 64);
                MemorySegment c1 = out.asSlice(at + stride, 64);
                MemorySegment c2 = out.asSlice(at + 2 * stride, 64);
                MemorySegment c3 = out.asSlice(at + 3 * stride, 64);
                MemorySegment c4 = out.asSlice(at + 4 * stride, 64);
                DoubleVector zero = DoubleVector.zero(D);
                DoubleVector s00 = zero, s01 = zero, s02 = zero, s03 = zero, s04 = zero;
                DoubleVector s10 = zero, s11 = zero, s12 = zero, s13 = zero, s14 = zero;
                for (int i = 0; i < bytes; i += 64) {
                    DoubleVector x0 = DoubleVector.fromMemorySegment(D, rows, i, ORDER);
                    DoubleVector x1 = DoubleVector.fromMemorySegment(D, rows, i + 32L, ORDER);
                    DoubleVector w0 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i));
                    s00 = x0.fma(w0, s00);
                    s10 = x1.fma(w0, s10);
                    DoubleVector w1 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 8L));
                    s01 = x0.fma(w1, s01);
                    s11 = x1.fma(w1, s11);
                    DoubleVector w2 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 16L));
                    s02 = x0.fma(w2, s02);
                    s12 = x1.fma(w2, s12);
                    DoubleVector w3 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 24L));
                    s03 = x0.fma(w3, s03);
                    s13 = x1.fma(w3, s13);
                    DoubleVector w4 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 32L));
                    s04 = x0.fma(w4, s04);
                    s14 = x1.fma(w4, s14);
                }
                DoubleVector factor = DoubleVector.broadcast(D, alpha);
                DoubleVector.fromMemorySegment(D, c0, 0, ORDER)
                        .add(factor.mul(s00))
                        .intoMemorySegment(c0, 0, ORDER);
                DoubleVector.fromMemorySegment(D, c0, 32, ORDER)
                        .add(factor.mul(s10))
                        .intoMemorySegment(c0, 32, ORDER);
                DoubleVector.fromMemorySegment(D, c1, 0, ORDER)
                        .add(factor.mul(s01))
                        .intoMemorySegment(c1, 0, ORDER);
                DoubleVector.fromMemorySegment(D, c1, 32, ORDER)
                        .add(factor.mul(s11))
                        .intoMemorySegment(c1, 32, ORDER);
                DoubleVector.fromMemorySegment(D, c2, 0, ORDER)
                        .add(factor.mul(s02))
                        .intoMemorySegment(c2, 0, ORDER);
                DoubleVector.fromMemorySegment(D, c2, 32, ORDER)
                        .add(factor.mul(s12))
                        .intoMemorySegment(c2, 32, ORDER);
                DoubleVector.fromMemorySegment(D, c3, 0, ORDER)
                        .add(factor.mul(s03))
                        .intoMemorySegment(c3, 0, ORDER);
                DoubleVector.fromMemorySegment(D, c3, 32, ORDER)
                        .add(factor.mul(s13))
                        .intoMemorySegment(c3, 32, ORDER);
                DoubleVector.fromMemorySegment(D, c4, 0, ORDER)
                        .add(factor.mul(s04))
                        .intoMemorySegment(c4, 0, ORDER);
                DoubleVector.fromMemorySegment(D, c4, 32, ORDER)
                        .add(factor.mul(s14))
                        .intoMemorySegment(c4, 32, ORDER);
            }
        }
    }

    /** C −= A·B for four columns of C. A's packed tiles are {@code a.stride} apart. */
    static void subtract2x4(Tile a, int tiles, Tile b, Tile c, int depth) {
        MemorySegment left = offHeap(a.segment), out = offHeap(c.segment);
        int bytes = depth * 64;
        MemorySegment weights = offHeap(b.segment).asSlice(b.offset, bytes);
        for (long from = a.offset, to = c.offset; from < a.column(tiles); from += a.stride, to += 64) {
            MemorySegment rows = left.asSlice(from, bytes);
            DoubleVector zero = DoubleVector.zero(D);
            DoubleVector s00 = zero, s01 = zero, s02 = zero, s03 = zero, s10 = zero, s11 = zero, s12 = zero, s13 = zero;
            for (int i = 0; i < bytes; i += 64) {
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, rows, i, ORDER);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, rows, i + 32L, ORDER);
                DoubleVector w0 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i));
                s00 = x0.fma(w0, s00);
                s10 = x1.fma(w0, s10);
                DoubleVector w1 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 8L));
                s01 = x0.fma(w1, s01);
                s11 = x1.fma(w1, s11);
                DoubleVector w2 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 16L));
                s02 = x0.fma(w2, s02);
                s12 = x1.fma(w2, s12);
                DoubleVector w3 = DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, i + 24L));
                s03 = x0.fma(w3, s03);
                s13 = x1.fma(w3, s13);
            }
            DoubleVector.fromMemorySegment(D, out, to, ORDER).sub(s00).intoMemorySegment(out, to, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + 32, ORDER).sub(s10).intoMemorySegment(out, to + 32, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + c.stride, ORDER)
                    .sub(s01)
                    .intoMemorySegment(out, to + c.stride, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + c.stride + 32, ORDER)
                    .sub(s11)
                    .intoMemorySegment(out, to + c.stride + 32, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + 2 * c.stride, ORDER)
                    .sub(s02)
                    .intoMemorySegment(out, to + 2 * c.stride, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + 2 * c.stride + 32, ORDER)
                    .sub(s12)
                    .intoMemorySegment(out, to + 2 * c.stride + 32, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + 3 * c.stride, ORDER)
                    .sub(s03)
                    .intoMemorySegment(out, to + 3 * c.stride, ORDER);
            DoubleVector.fromMemorySegment(D, out, to + 3 * c.stride + 32, ORDER)
                    .sub(s13)
                    .intoMemorySegment(out, to + 3 * c.stride + 32, ORDER);
        }
    }
}
