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
 * The micro-kernels behind {@link Gemv}, on columns of at least one vector. The last vector ends at the last row, and
 * so may overlap its neighbour. Columns go in groups of eight that are {@code gap} apart, where the gap is 1 or the
 * number of groups. A short group repeats the last column.
 */
final class GemvLoops {
    /** From index k on, a mask of a vector's last k + 1 lanes. */
    private static final long[] LAST_LANES =
            LongStream.range(1, 2L * COUNT).map(i -> i < COUNT ? 0 : -1).toArray();

    private GemvLoops() {}

    static long firstColumn(long group, int gap) {
        return gap == 1 ? 8 * group : group;
    }

    /** Writes each column times x to {@code sums}, group by group. */
    static void dots8x1(Tile a, int rows, int count, int gap, Tile x, Tile sums) {
        long bytes = rows * 8L,
                last = bytes - BYTES,
                step = a.vectorBytes,
                stride = gap * a.stride,
                end = a.column(count - 1L);
        MemorySegment matrix = offHeap(a.segment), out = offHeap(sums.segment);
        MemorySegment xRows = offHeap(x.segment).asSlice(x.offset, bytes);
        LongVector fresh = LongVector.fromArray(L, LAST_LANES, (rows - 1) & (COUNT - 1));
        DoubleVector xLast =
                LongVector.fromMemorySegment(L, xRows, last, ORDER).and(fresh).reinterpretAsDoubles();
        for (long group = 0; 8 * group < count; group++) {
            long at = a.column(firstColumn(group, gap)), to = sums.offset + 64 * group;
            MemorySegment a0 = matrix.asSlice(at, bytes);
            MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
            MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
            MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
            MemorySegment a4 = matrix.asSlice(Math.min(at + 4 * stride, end), bytes);
            MemorySegment a5 = matrix.asSlice(Math.min(at + 5 * stride, end), bytes);
            MemorySegment a6 = matrix.asSlice(Math.min(at + 6 * stride, end), bytes);
            MemorySegment a7 = matrix.asSlice(Math.min(at + 7 * stride, end), bytes);
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
            DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, 0, ORDER);
            for (long i = 0, next = step; ; next += step) {
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                DoubleVector e4 = DoubleVector.fromMemorySegment(D, a4, i, ORDER);
                DoubleVector e5 = DoubleVector.fromMemorySegment(D, a5, i, ORDER);
                DoubleVector e6 = DoubleVector.fromMemorySegment(D, a6, i, ORDER);
                DoubleVector e7 = DoubleVector.fromMemorySegment(D, a7, i, ORDER);
                if (HAS_FMA) {
                    s0 = e0.fma(xs, s0);
                    s1 = e1.fma(xs, s1);
                    s2 = e2.fma(xs, s2);
                    s3 = e3.fma(xs, s3);
                    s4 = e4.fma(xs, s4);
                    s5 = e5.fma(xs, s5);
                    s6 = e6.fma(xs, s6);
                    s7 = e7.fma(xs, s7);
                } else {
                    s0 = e0.mul(xs).add(s0);
                    s1 = e1.mul(xs).add(s1);
                    s2 = e2.mul(xs).add(s2);
                    s3 = e3.mul(xs).add(s3);
                    s4 = e4.mul(xs).add(s4);
                    s5 = e5.mul(xs).add(s5);
                    s6 = e6.mul(xs).add(s6);
                    s7 = e7.mul(xs).add(s7);
                }
                if (next < last) {
                    i = next;
                    xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                } else if (i < last) {
                    i = last;
                    xs = xLast;
                } else {
                    break;
                }
            }
            if (COUNT == 8) {
                DoubleVector even = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 0),
                        odd = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 8);
                DoubleVector pair0 = even.selectFrom(s0, s1).add(odd.selectFrom(s0, s1));
                DoubleVector pair1 = even.selectFrom(s2, s3).add(odd.selectFrom(s2, s3));
                DoubleVector pair2 = even.selectFrom(s4, s5).add(odd.selectFrom(s4, s5));
                DoubleVector pair3 = even.selectFrom(s6, s7).add(odd.selectFrom(s6, s7));
                DoubleVector low = even.selectFrom(pair0, pair1).add(odd.selectFrom(pair0, pair1));
                DoubleVector high = even.selectFrom(pair2, pair3).add(odd.selectFrom(pair2, pair3));
                even.selectFrom(low, high).add(odd.selectFrom(low, high)).intoMemorySegment(out, to, ORDER);
            } else {
                // As receivers, the sums need a class that C2 knows.
                s0 = DoubleVector.zero(D).add(s0);
                s1 = DoubleVector.zero(D).add(s1);
                s2 = DoubleVector.zero(D).add(s2);
                s3 = DoubleVector.zero(D).add(s3);
                s4 = DoubleVector.zero(D).add(s4);
                s5 = DoubleVector.zero(D).add(s5);
                s6 = DoubleVector.zero(D).add(s6);
                s7 = DoubleVector.zero(D).add(s7);
                if (COUNT == 4) {
                    DoubleVector low0 =
                            s0.blend(s1, ODD_LANES).add(s1.blend(s0, ODD_LANES).rearrange(SWAP_LANES));
                    DoubleVector high0 =
                            s2.blend(s3, ODD_LANES).add(s3.blend(s2, ODD_LANES).rearrange(SWAP_LANES));
                    low0.blend(high0, ODD_PAIRS)
                            .add(high0.blend(low0, ODD_PAIRS).rearrange(SWAP_PAIRS))
                            .intoMemorySegment(out, to, ORDER);
                    DoubleVector low1 =
                            s4.blend(s5, ODD_LANES).add(s5.blend(s4, ODD_LANES).rearrange(SWAP_LANES));
                    DoubleVector high1 =
                            s6.blend(s7, ODD_LANES).add(s7.blend(s6, ODD_LANES).rearrange(SWAP_LANES));
                    low1.blend(high1, ODD_PAIRS)
                            .add(high1.blend(low1, ODD_PAIRS).rearrange(SWAP_PAIRS))
                            .intoMemorySegment(out, to + 32, ORDER);
                } else {
                    out.set(JAVA_DOUBLE_UNALIGNED, to, s0.lane(0) + s0.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 8, s1.lane(0) + s1.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 16, s2.lane(0) + s2.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 24, s3.lane(0) + s3.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 32, s4.lane(0) + s4.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 40, s5.lane(0) + s5.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 48, s6.lane(0) + s6.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 56, s7.lane(0) + s7.lane(1));
                }
            }
        }
    }

    /** Each half of a group has four sums for x, then four for u. */
    static void dots4x2(Tile a, int rows, int count, int gap, Tile x, Tile u, Tile sums) {
        long bytes = rows * 8L,
                last = bytes - BYTES,
                step = a.vectorBytes,
                stride = gap * a.stride,
                end = a.column(count - 1L);
        MemorySegment matrix = offHeap(a.segment), out = offHeap(sums.segment);
        MemorySegment xRows = offHeap(x.segment).asSlice(x.offset, bytes);
        MemorySegment uRows = offHeap(u.segment).asSlice(u.offset, bytes);
        LongVector fresh = LongVector.fromArray(L, LAST_LANES, (rows - 1) & (COUNT - 1));
        DoubleVector xLast =
                LongVector.fromMemorySegment(L, xRows, last, ORDER).and(fresh).reinterpretAsDoubles();
        DoubleVector uLast =
                LongVector.fromMemorySegment(L, uRows, last, ORDER).and(fresh).reinterpretAsDoubles();
        for (long half = 0; half < 2L * Math.ceilDiv(count, 8); half++) {
            long at = a.column(firstColumn(half >> 1, gap) + (half & 1) * 4 * gap), to = sums.offset + 64 * half;
            if (at > end) {
                continue;
            }
            MemorySegment a0 = matrix.asSlice(at, bytes);
            MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
            MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
            MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
            DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
            DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, 0, ORDER),
                    us = DoubleVector.fromMemorySegment(D, uRows, 0, ORDER);
            for (long i = 0, next = step; ; next += step) {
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

                if (next < last) {
                    i = next;
                    xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
                    us = DoubleVector.fromMemorySegment(D, uRows, i, ORDER);
                } else if (i < last) {
                    i = last;
                    xs = xLast;
                    us = uLast;
                } else {
                    break;
                }
            }
            if (COUNT == 8) {
                DoubleVector even = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 0),
                        odd = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 8);
                DoubleVector pair0 = even.selectFrom(s0, s1).add(odd.selectFrom(s0, s1));
                DoubleVector pair1 = even.selectFrom(s2, s3).add(odd.selectFrom(s2, s3));
                DoubleVector pair2 = even.selectFrom(s4, s5).add(odd.selectFrom(s4, s5));
                DoubleVector pair3 = even.selectFrom(s6, s7).add(odd.selectFrom(s6, s7));
                DoubleVector low = even.selectFrom(pair0, pair1).add(odd.selectFrom(pair0, pair1));
                DoubleVector high = even.selectFrom(pair2, pair3).add(odd.selectFrom(pair2, pair3));
                even.selectFrom(low, high).add(odd.selectFrom(low, high)).intoMemorySegment(out, to, ORDER);
            } else {
                // As receivers, the sums need a class that C2 knows.
                s0 = DoubleVector.zero(D).add(s0);
                s1 = DoubleVector.zero(D).add(s1);
                s2 = DoubleVector.zero(D).add(s2);
                s3 = DoubleVector.zero(D).add(s3);
                s4 = DoubleVector.zero(D).add(s4);
                s5 = DoubleVector.zero(D).add(s5);
                s6 = DoubleVector.zero(D).add(s6);
                s7 = DoubleVector.zero(D).add(s7);
                if (COUNT == 4) {
                    DoubleVector low0 =
                            s0.blend(s1, ODD_LANES).add(s1.blend(s0, ODD_LANES).rearrange(SWAP_LANES));
                    DoubleVector high0 =
                            s2.blend(s3, ODD_LANES).add(s3.blend(s2, ODD_LANES).rearrange(SWAP_LANES));
                    low0.blend(high0, ODD_PAIRS)
                            .add(high0.blend(low0, ODD_PAIRS).rearrange(SWAP_PAIRS))
                            .intoMemorySegment(out, to, ORDER);
                    DoubleVector low1 =
                            s4.blend(s5, ODD_LANES).add(s5.blend(s4, ODD_LANES).rearrange(SWAP_LANES));
                    DoubleVector high1 =
                            s6.blend(s7, ODD_LANES).add(s7.blend(s6, ODD_LANES).rearrange(SWAP_LANES));
                    low1.blend(high1, ODD_PAIRS)
                            .add(high1.blend(low1, ODD_PAIRS).rearrange(SWAP_PAIRS))
                            .intoMemorySegment(out, to + 32, ORDER);
                } else {
                    out.set(JAVA_DOUBLE_UNALIGNED, to, s0.lane(0) + s0.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 8, s1.lane(0) + s1.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 16, s2.lane(0) + s2.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 24, s3.lane(0) + s3.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 32, s4.lane(0) + s4.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 40, s5.lane(0) + s5.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 48, s6.lane(0) + s6.lane(1));
                    out.set(JAVA_DOUBLE_UNALIGNED, to + 56, s7.lane(0) + s7.lane(1));
                }
            }
        }
    }

    /** Adds the weighted columns to y, group by group. The weights must be 0 from {@code count} to a multiple of 8. */
    static void add8x1(Tile a, int rows, int count, int gap, Tile weights, Tile y) {
        long bytes = rows * 8L,
                last = bytes - BYTES,
                step = a.vectorBytes,
                stride = gap * a.stride,
                end = a.column(count - 1L);
        MemorySegment matrix = offHeap(a.segment), all = offHeap(weights.segment);
        MemorySegment yRows = offHeap(y.segment).asSlice(y.offset, bytes);
        for (long group = 0; 8 * group < count; group++) {
            long column = firstColumn(group, gap), at = a.column(column), from = weights.offset + 8 * column;
            MemorySegment a0 = matrix.asSlice(at, bytes);
            MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
            MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
            MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
            MemorySegment a4 = matrix.asSlice(Math.min(at + 4 * stride, end), bytes);
            MemorySegment a5 = matrix.asSlice(Math.min(at + 5 * stride, end), bytes);
            MemorySegment a6 = matrix.asSlice(Math.min(at + 6 * stride, end), bytes);
            MemorySegment a7 = matrix.asSlice(Math.min(at + 7 * stride, end), bytes);
            DoubleVector w0 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from));
            DoubleVector w1 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 8L * gap));
            DoubleVector w2 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 16L * gap));
            DoubleVector w3 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 24L * gap));
            DoubleVector w4 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 32L * gap));
            DoubleVector w5 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 40L * gap));
            DoubleVector w6 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 48L * gap));
            DoubleVector w7 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 56L * gap));
            DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, 0, ORDER);
            for (long i = 0, next = step; ; next += step) {
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                DoubleVector e4 = DoubleVector.fromMemorySegment(D, a4, i, ORDER);
                DoubleVector e5 = DoubleVector.fromMemorySegment(D, a5, i, ORDER);
                DoubleVector e6 = DoubleVector.fromMemorySegment(D, a6, i, ORDER);
                DoubleVector e7 = DoubleVector.fromMemorySegment(D, a7, i, ORDER);
                DoubleVector ySum = HAS_FMA
                        ? e7.fma(
                                w7,
                                e6.fma(w6, e5.fma(w5, e4.fma(w4, e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys))))))))
                        : e7.mul(w7)
                                .add(e6.mul(w6)
                                        .add(e5.mul(w5)
                                                .add(e4.mul(w4)
                                                        .add(e3.mul(w3)
                                                                .add(e2.mul(w2)
                                                                        .add(e1.mul(w1)
                                                                                .add(e0.mul(w0)
                                                                                        .add(ys))))))));
                // The next vector is loaded before this one is stored, since they may overlap.
                long following = Math.min(next, last);
                ys = DoubleVector.fromMemorySegment(D, yRows, following, ORDER);
                ySum.intoMemorySegment(yRows, i, ORDER);
                if (i == last) {
                    break;
                }
                i = following;
            }
        }
    }

    /** The weights for v are in a second column. */
    static void add4x2(Tile a, int rows, int count, int gap, Tile weights, Tile y, Tile v) {
        long bytes = rows * 8L,
                last = bytes - BYTES,
                step = a.vectorBytes,
                stride = gap * a.stride,
                end = a.column(count - 1L);
        MemorySegment matrix = offHeap(a.segment), all = offHeap(weights.segment);
        MemorySegment yRows = offHeap(y.segment).asSlice(y.offset, bytes);
        MemorySegment vRows = offHeap(v.segment).asSlice(v.offset, bytes);
        for (long half = 0; half < 2L * Math.ceilDiv(count, 8); half++) {
            long column = firstColumn(half >> 1, gap) + (half & 1) * 4 * gap;
            if (column >= count) {
                continue;
            }
            long at = a.column(column), from = weights.offset + 8 * column;
            MemorySegment a0 = matrix.asSlice(at, bytes);
            MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
            MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
            MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
            DoubleVector w0 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from));
            DoubleVector w1 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 8L * gap));
            DoubleVector w2 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 16L * gap));
            DoubleVector w3 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + 24L * gap));
            DoubleVector w4 = DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + weights.stride));
            DoubleVector w5 =
                    DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + weights.stride + 8L * gap));
            DoubleVector w6 =
                    DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + weights.stride + 16L * gap));
            DoubleVector w7 =
                    DoubleVector.broadcast(D, all.get(JAVA_DOUBLE_UNALIGNED, from + weights.stride + 24L * gap));
            // Two vectors a turn share the arithmetic of their addresses.
            long plain = last & -(2L * BYTES);
            for (long i = 0; i < plain; i += 2 * step) {
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, DoubleVector.fromMemorySegment(D, yRows, i, ORDER)))))
                        .intoMemorySegment(yRows, i, ORDER);
                e3.fma(w7, e2.fma(w6, e1.fma(w5, e0.fma(w4, DoubleVector.fromMemorySegment(D, vRows, i, ORDER)))))
                        .intoMemorySegment(vRows, i, ORDER);
                e0 = DoubleVector.fromMemorySegment(D, a0, i + BYTES, ORDER);
                e1 = DoubleVector.fromMemorySegment(D, a1, i + BYTES, ORDER);
                e2 = DoubleVector.fromMemorySegment(D, a2, i + BYTES, ORDER);
                e3 = DoubleVector.fromMemorySegment(D, a3, i + BYTES, ORDER);
                e3.fma(
                                w3,
                                e2.fma(
                                        w2,
                                        e1.fma(
                                                w1,
                                                e0.fma(
                                                        w0,
                                                        DoubleVector.fromMemorySegment(D, yRows, i + BYTES, ORDER)))))
                        .intoMemorySegment(yRows, i + BYTES, ORDER);
                e3.fma(
                                w7,
                                e2.fma(
                                        w6,
                                        e1.fma(
                                                w5,
                                                e0.fma(
                                                        w4,
                                                        DoubleVector.fromMemorySegment(D, vRows, i + BYTES, ORDER)))))
                        .intoMemorySegment(vRows, i + BYTES, ORDER);
            }
            DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, plain, ORDER);
            DoubleVector vs = DoubleVector.fromMemorySegment(D, vRows, plain, ORDER);
            for (long i = plain, next = plain + step; ; next += step) {
                DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
                DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
                DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
                DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
                DoubleVector ySum = e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys))));
                DoubleVector vSum = e3.fma(w7, e2.fma(w6, e1.fma(w5, e0.fma(w4, vs))));
                // The next vector is loaded before this one is stored, since they may overlap.
                long following = Math.min(next, last);
                ys = DoubleVector.fromMemorySegment(D, yRows, following, ORDER);
                vs = DoubleVector.fromMemorySegment(D, vRows, following, ORDER);
                ySum.intoMemorySegment(yRows, i, ORDER);
                vSum.intoMemorySegment(vRows, i, ORDER);
                if (i == last) {
                    break;
                }
                i = following;
            }
        }
    }

    /**
     * Sets y to α times the sums of the loops above, or adds that. Their groups have {@code width} sums for each
     * column.
     */
    static void spread(double alpha, Tile sums, int width, int vector, int count, int gap, Tile y, boolean adds) {
        MemorySegment in = offHeap(sums.segment), out = offHeap(y.segment);
        long step = gap * y.rowStride, end = y.offset + count * y.rowStride;
        for (long group = 0; 8 * group < count; group++) {
            long to = y.offset + firstColumn(group, gap) * y.rowStride,
                    from = sums.offset + 64 * group * width + 32L * vector;
            for (int k = 0; k < 8 && to < end; k++, to += step) {
                double sum = alpha * in.get(JAVA_DOUBLE_UNALIGNED, from + 8L * (k + (k & 4) * (width - 1)));
                out.set(JAVA_DOUBLE_UNALIGNED, to, adds ? sum + out.get(JAVA_DOUBLE_UNALIGNED, to) : sum);
            }
        }
    }
}
