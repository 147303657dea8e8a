package dev.onsager.kernels;

import jdk.incubator.vector.DoubleVector;
import java.util.stream.LongStream;
import jdk.incubator.vector.LongVector;
import java.lang.foreign.MemorySegment;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.HAS_FMA;
import static dev.onsager.kernels.Lanes.L;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

/**
 * The micro-kernels behind {@link Gemv}, on columns of at least one vector. The last vector ends at the last row, and may
 * overlap the one before. A short last group repeats its last column.
 */
final class GemvLoops {
    /** The most columns in one call. A second vector's weights start this many further on. */
    static final int BATCH = 128;

    /** From index k on, a mask of a vector's last k + 1 lanes. */
    private static final long[] LAST_LANES = LongStream.range(1, 2L * COUNT).map(i -> i < COUNT ? 0 : -1).toArray();

    private GemvLoops() {}

    /** Leaves a vector of partial sums of each column times x in {@code lanes}. */
static void dots8x1(Tile a, int rows, int count, Tile x, double[] lanes) {
long bytes = rows * 8L, last = bytes - BYTES, step = a.vectorBytes, stride = a.stride, end = a.column(count - 1L);
MemorySegment matrix = offHeap(a.segment);
MemorySegment xRows = offHeap(x.segment).asSlice(x.offset, bytes);
int to = 0;
for (long at = a.offset; at <= end; at += 8 * stride, to += 8 * COUNT) {
MemorySegment a0 = matrix.asSlice(at, bytes);
MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
MemorySegment a4 = matrix.asSlice(Math.min(at + 4 * stride, end), bytes);
MemorySegment a5 = matrix.asSlice(Math.min(at + 5 * stride, end), bytes);
MemorySegment a6 = matrix.asSlice(Math.min(at + 6 * stride, end), bytes);
MemorySegment a7 = matrix.asSlice(Math.min(at + 7 * stride, end), bytes);
LongVector fresh = LongVector.fromArray(L, LAST_LANES, (rows - 1) & (COUNT - 1));
DoubleVector xLast = LongVector.fromMemorySegment(L, xRows, last, ORDER).and(fresh).reinterpretAsDoubles();
DoubleVector s0 = DoubleVector.fromMemorySegment(D, a0, last, ORDER).mul(xLast);
DoubleVector s1 = DoubleVector.fromMemorySegment(D, a1, last, ORDER).mul(xLast);
DoubleVector s2 = DoubleVector.fromMemorySegment(D, a2, last, ORDER).mul(xLast);
DoubleVector s3 = DoubleVector.fromMemorySegment(D, a3, last, ORDER).mul(xLast);
DoubleVector s4 = DoubleVector.fromMemorySegment(D, a4, last, ORDER).mul(xLast);
DoubleVector s5 = DoubleVector.fromMemorySegment(D, a5, last, ORDER).mul(xLast);
DoubleVector s6 = DoubleVector.fromMemorySegment(D, a6, last, ORDER).mul(xLast);
DoubleVector s7 = DoubleVector.fromMemorySegment(D, a7, last, ORDER).mul(xLast);
for (long i = 0; i < last; i += step) {
DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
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
}
s0.intoArray(lanes, to);
s1.intoArray(lanes, to + COUNT);
s2.intoArray(lanes, to + 2 * COUNT);
s3.intoArray(lanes, to + 3 * COUNT);
s4.intoArray(lanes, to + 4 * COUNT);
s5.intoArray(lanes, to + 5 * COUNT);
s6.intoArray(lanes, to + 6 * COUNT);
s7.intoArray(lanes, to + 7 * COUNT);
}
}

    /** The sums for u follow those of the last group for x. */
static void dots4x2(Tile a, int rows, int count, Tile x, Tile u, double[] lanes) {
long bytes = rows * 8L, last = bytes - BYTES, step = a.vectorBytes, stride = a.stride, end = a.column(count - 1L);
MemorySegment matrix = offHeap(a.segment);
MemorySegment xRows = offHeap(x.segment).asSlice(x.offset, bytes);
MemorySegment uRows = offHeap(u.segment).asSlice(u.offset, bytes);
int to = 0, second = ((count + 3) & -4) * COUNT;
for (long at = a.offset; at <= end; at += 4 * stride, to += 4 * COUNT) {
MemorySegment a0 = matrix.asSlice(at, bytes);
MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
LongVector fresh = LongVector.fromArray(L, LAST_LANES, (rows - 1) & (COUNT - 1));
DoubleVector xLast = LongVector.fromMemorySegment(L, xRows, last, ORDER).and(fresh).reinterpretAsDoubles();
DoubleVector uLast = LongVector.fromMemorySegment(L, uRows, last, ORDER).and(fresh).reinterpretAsDoubles();
DoubleVector last0 = DoubleVector.fromMemorySegment(D, a0, last, ORDER);
DoubleVector s0 = last0.mul(xLast), t0 = last0.mul(uLast);
DoubleVector last1 = DoubleVector.fromMemorySegment(D, a1, last, ORDER);
DoubleVector s1 = last1.mul(xLast), t1 = last1.mul(uLast);
DoubleVector last2 = DoubleVector.fromMemorySegment(D, a2, last, ORDER);
DoubleVector s2 = last2.mul(xLast), t2 = last2.mul(uLast);
DoubleVector last3 = DoubleVector.fromMemorySegment(D, a3, last, ORDER);
DoubleVector s3 = last3.mul(xLast), t3 = last3.mul(uLast);
for (long i = 0; i < last; i += step) {
DoubleVector xs = DoubleVector.fromMemorySegment(D, xRows, i, ORDER);
DoubleVector us = DoubleVector.fromMemorySegment(D, uRows, i, ORDER);
DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
if (HAS_FMA) {
s0 = e0.fma(xs, s0);
s1 = e1.fma(xs, s1);
s2 = e2.fma(xs, s2);
s3 = e3.fma(xs, s3);
t0 = e0.fma(us, t0);
t1 = e1.fma(us, t1);
t2 = e2.fma(us, t2);
t3 = e3.fma(us, t3);
} else {
s0 = e0.mul(xs).add(s0);
s1 = e1.mul(xs).add(s1);
s2 = e2.mul(xs).add(s2);
s3 = e3.mul(xs).add(s3);
t0 = e0.mul(us).add(t0);
t1 = e1.mul(us).add(t1);
t2 = e2.mul(us).add(t2);
t3 = e3.mul(us).add(t3);
}
}
s0.intoArray(lanes, to);
s1.intoArray(lanes, to + COUNT);
s2.intoArray(lanes, to + 2 * COUNT);
s3.intoArray(lanes, to + 3 * COUNT);
t0.intoArray(lanes, to + second);
t1.intoArray(lanes, to + COUNT + second);
t2.intoArray(lanes, to + 2 * COUNT + second);
t3.intoArray(lanes, to + 3 * COUNT + second);
}
}

    /** Adds the weighted columns to y, in their order. The weights must be 0 from {@code count} to the group's end. */
static void add8x1(Tile a, int rows, int count, double[] weights, Tile y) {
long bytes = rows * 8L, last = bytes - BYTES, step = a.vectorBytes, stride = a.stride, end = a.column(count - 1L);
MemorySegment matrix = offHeap(a.segment);
MemorySegment yRows = offHeap(y.segment).asSlice(y.offset, bytes);
int from = 0;
for (long at = a.offset; at <= end; at += 8 * stride, from += 8) {
MemorySegment a0 = matrix.asSlice(at, bytes);
MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
MemorySegment a4 = matrix.asSlice(Math.min(at + 4 * stride, end), bytes);
MemorySegment a5 = matrix.asSlice(Math.min(at + 5 * stride, end), bytes);
MemorySegment a6 = matrix.asSlice(Math.min(at + 6 * stride, end), bytes);
MemorySegment a7 = matrix.asSlice(Math.min(at + 7 * stride, end), bytes);
DoubleVector w0 = DoubleVector.broadcast(D, weights[from]);
DoubleVector w1 = DoubleVector.broadcast(D, weights[from + 1]);
DoubleVector w2 = DoubleVector.broadcast(D, weights[from + 2]);
DoubleVector w3 = DoubleVector.broadcast(D, weights[from + 3]);
DoubleVector w4 = DoubleVector.broadcast(D, weights[from + 4]);
DoubleVector w5 = DoubleVector.broadcast(D, weights[from + 5]);
DoubleVector w6 = DoubleVector.broadcast(D, weights[from + 6]);
DoubleVector w7 = DoubleVector.broadcast(D, weights[from + 7]);
DoubleVector yLast = DoubleVector.fromMemorySegment(D, yRows, last, ORDER);
for (long i = 0; i < last; i += step) {
DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
DoubleVector e4 = DoubleVector.fromMemorySegment(D, a4, i, ORDER);
DoubleVector e5 = DoubleVector.fromMemorySegment(D, a5, i, ORDER);
DoubleVector e6 = DoubleVector.fromMemorySegment(D, a6, i, ORDER);
DoubleVector e7 = DoubleVector.fromMemorySegment(D, a7, i, ORDER);
ys = HAS_FMA ? e7.fma(w7, e6.fma(w6, e5.fma(w5, e4.fma(w4, e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys)))))))) : e7.mul(w7).add(e6.mul(w6).add(e5.mul(w5).add(e4.mul(w4).add(e3.mul(w3).add(e2.mul(w2).add(e1.mul(w1).add(e0.mul(w0).add(ys))))))));
ys.intoMemorySegment(yRows, i, ORDER);
}
DoubleVector f0 = DoubleVector.fromMemorySegment(D, a0, last, ORDER);
DoubleVector f1 = DoubleVector.fromMemorySegment(D, a1, last, ORDER);
DoubleVector f2 = DoubleVector.fromMemorySegment(D, a2, last, ORDER);
DoubleVector f3 = DoubleVector.fromMemorySegment(D, a3, last, ORDER);
DoubleVector f4 = DoubleVector.fromMemorySegment(D, a4, last, ORDER);
DoubleVector f5 = DoubleVector.fromMemorySegment(D, a5, last, ORDER);
DoubleVector f6 = DoubleVector.fromMemorySegment(D, a6, last, ORDER);
DoubleVector f7 = DoubleVector.fromMemorySegment(D, a7, last, ORDER);
yLast = HAS_FMA ? f7.fma(w7, f6.fma(w6, f5.fma(w5, f4.fma(w4, f3.fma(w3, f2.fma(w2, f1.fma(w1, f0.fma(w0, yLast)))))))) : f7.mul(w7).add(f6.mul(w6).add(f5.mul(w5).add(f4.mul(w4).add(f3.mul(w3).add(f2.mul(w2).add(f1.mul(w1).add(f0.mul(w0).add(yLast))))))));
yLast.intoMemorySegment(yRows, last, ORDER);
}
}

static void add4x2(Tile a, int rows, int count, double[] weights, Tile y, Tile v) {
long bytes = rows * 8L, last = bytes - BYTES, step = a.vectorBytes, stride = a.stride, end = a.column(count - 1L);
MemorySegment matrix = offHeap(a.segment);
MemorySegment yRows = offHeap(y.segment).asSlice(y.offset, bytes);
MemorySegment vRows = offHeap(v.segment).asSlice(v.offset, bytes);
int from = 0;
for (long at = a.offset; at <= end; at += 4 * stride, from += 4) {
MemorySegment a0 = matrix.asSlice(at, bytes);
MemorySegment a1 = matrix.asSlice(Math.min(at + stride, end), bytes);
MemorySegment a2 = matrix.asSlice(Math.min(at + 2 * stride, end), bytes);
MemorySegment a3 = matrix.asSlice(Math.min(at + 3 * stride, end), bytes);
DoubleVector w0 = DoubleVector.broadcast(D, weights[from]);
DoubleVector w1 = DoubleVector.broadcast(D, weights[from + 1]);
DoubleVector w2 = DoubleVector.broadcast(D, weights[from + 2]);
DoubleVector w3 = DoubleVector.broadcast(D, weights[from + 3]);
DoubleVector w4 = DoubleVector.broadcast(D, weights[from + BATCH]);
DoubleVector w5 = DoubleVector.broadcast(D, weights[from + BATCH + 1]);
DoubleVector w6 = DoubleVector.broadcast(D, weights[from + BATCH + 2]);
DoubleVector w7 = DoubleVector.broadcast(D, weights[from + BATCH + 3]);
DoubleVector yLast = DoubleVector.fromMemorySegment(D, yRows, last, ORDER);
DoubleVector vLast = DoubleVector.fromMemorySegment(D, vRows, last, ORDER);
for (long i = 0; i < last; i += step) {
DoubleVector ys = DoubleVector.fromMemorySegment(D, yRows, i, ORDER);
DoubleVector vs = DoubleVector.fromMemorySegment(D, vRows, i, ORDER);
DoubleVector e0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
DoubleVector e1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
DoubleVector e2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
DoubleVector e3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
ys = HAS_FMA ? e3.fma(w3, e2.fma(w2, e1.fma(w1, e0.fma(w0, ys)))) : e3.mul(w3).add(e2.mul(w2).add(e1.mul(w1).add(e0.mul(w0).add(ys))));
vs = HAS_FMA ? e3.fma(w7, e2.fma(w6, e1.fma(w5, e0.fma(w4, vs)))) : e3.mul(w7).add(e2.mul(w6).add(e1.mul(w5).add(e0.mul(w4).add(vs))));
ys.intoMemorySegment(yRows, i, ORDER);
vs.intoMemorySegment(vRows, i, ORDER);
}
DoubleVector f0 = DoubleVector.fromMemorySegment(D, a0, last, ORDER);
DoubleVector f1 = DoubleVector.fromMemorySegment(D, a1, last, ORDER);
DoubleVector f2 = DoubleVector.fromMemorySegment(D, a2, last, ORDER);
DoubleVector f3 = DoubleVector.fromMemorySegment(D, a3, last, ORDER);
yLast = HAS_FMA ? f3.fma(w3, f2.fma(w2, f1.fma(w1, f0.fma(w0, yLast)))) : f3.mul(w3).add(f2.mul(w2).add(f1.mul(w1).add(f0.mul(w0).add(yLast))));
vLast = HAS_FMA ? f3.fma(w7, f2.fma(w6, f1.fma(w5, f0.fma(w4, vLast)))) : f3.mul(w7).add(f2.mul(w6).add(f1.mul(w5).add(f0.mul(w4).add(vLast))));
yLast.intoMemorySegment(yRows, last, ORDER);
vLast.intoMemorySegment(vRows, last, ORDER);
}
}

    static void loadWeights(double alpha, Tile x, int count, double[] weights, int at) {
        MemorySegment from = offHeap(x.segment);
        for (long i = 0; i < count * 8L; i += x.vectorBytes) {
            DoubleVector.fromMemorySegment(D, from, x.offset + i, ORDER).mul(alpha).intoArray(weights, at + (int) (i >> 3));
        }
    }

    static void addSums(double alpha, double[] sums, int from, int count, Tile y) {
        MemorySegment to = offHeap(y.segment);
        for (long i = 0; i < count * 8L; i += y.vectorBytes) {
            DoubleVector.fromArray(D, sums, from + (int) (i >> 3)).mul(alpha).add(DoubleVector.fromMemorySegment(D, to, y.offset + i, ORDER)).intoMemorySegment(to, y.offset + i, ORDER);
        }
    }
}
