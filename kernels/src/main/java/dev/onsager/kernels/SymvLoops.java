package dev.onsager.kernels;

import jdk.incubator.vector.DoubleVector;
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
 * The micro-kernels behind {@link Symv}. Each entry is read once and used twice: y += entry·weight for itself, and sum
 * += entry·x for its mirror image. {@code starts} holds the byte offset of each column's first row in a batch.
 */
final class SymvLoops {
    /** The side of the blocks on the diagonal. */
    static final int BLOCK = Math.max(4, COUNT);

    private static final long[] INSIDE_LOWER = inside(false), INSIDE_UPPER = inside(true);

    /** What one thread knows about the batch in hand. Rows and places are in bytes. */
    static final class Band {
        /** One vector of partial sums for each column; the second vector's follow. */
        final double[] sums = new double[(2 * GemvLoops.BATCH + 8) * COUNT];

        /** See {@link Tile#vectorBytes}. */
        long vectorBytes = BYTES;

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
double[] sums = band.sums;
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
s0.intoArray(sums, c * COUNT);
s1.intoArray(sums, c * COUNT + COUNT);
s2.intoArray(sums, c * COUNT + 2 * COUNT);
s3.intoArray(sums, c * COUNT + 3 * COUNT);
s4.intoArray(sums, c * COUNT + 4 * COUNT);
s5.intoArray(sums, c * COUNT + 5 * COUNT);
s6.intoArray(sums, c * COUNT + 6 * COUNT);
s7.intoArray(sums, c * COUNT + 7 * COUNT);
}
}

static void oneByFour(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band) {
MemorySegment a = offHeap(matrix), work = offHeap(vectors);
double[] sums = band.sums;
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
for (long i = 0; i < bytes; i += step) {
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
s0.intoArray(sums, c * COUNT);
s1.intoArray(sums, c * COUNT + COUNT);
s2.intoArray(sums, c * COUNT + 2 * COUNT);
s3.intoArray(sums, c * COUNT + 3 * COUNT);
}
}

static void twoByFour(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band) {
MemorySegment a = offHeap(matrix), work = offHeap(vectors);
double[] sums = band.sums;
long step = band.vectorBytes;
for (int c = 0; c < band.count; c += 4) {
long diagonal = band.diagonal + (c & -BLOCK) * 8L;
long from = band.upper ? 0 : Math.max(0, diagonal + BLOCK * 8L);
long bytes = (band.upper ? Math.min(band.bytes, diagonal) : band.bytes) - from;
MemorySegment xRows = work.asSlice(band.x + from, bytes), yRows = work.asSlice(band.y + from, bytes);
MemorySegment uRows = work.asSlice(band.x + band.gap + from, bytes), vRows = work.asSlice(band.y + band.gap + from, bytes);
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
s1.intoArray(sums, c * COUNT + COUNT);
s2.intoArray(sums, c * COUNT + 2 * COUNT);
s3.intoArray(sums, c * COUNT + 3 * COUNT);
s4.intoArray(sums, c * COUNT + band.count * COUNT);
s5.intoArray(sums, c * COUNT + COUNT + band.count * COUNT);
s6.intoArray(sums, c * COUNT + 2 * COUNT + band.count * COUNT);
s7.intoArray(sums, c * COUNT + 3 * COUNT + band.count * COUNT);
}
}

    /**
     * The blocks on the diagonal in some of the columns. Masks clear the entries outside the triangle, which may hold
     * anything. The diagonal itself is counted in the sums only.
     */
static void addDiagonal(MemorySegment matrix, long[] starts, MemorySegment vectors, Band band, int vector, int from, int to) {
MemorySegment a = offHeap(matrix), work = offHeap(vectors);
double[] sums = band.sums;
long[] inside = band.upper ? INSIDE_UPPER : INSIDE_LOWER;
long x = band.x + vector * band.gap, own = band.own + vector * band.gap;
// Each turn takes four columns on one vector of rows.
for (int turn = from * BLOCK / COUNT; turn < to * BLOCK / COUNT; turn += 4) {
int c = turn / (BLOCK / COUNT) & -4, lane = (turn / 4 & (BLOCK / COUNT - 1)) * COUNT;
long row = band.diagonal + ((c & -BLOCK) + lane) * 8L;
int mask = (c & (BLOCK - 1)) * 2 * BLOCK + lane, at = (vector * band.count + c) * COUNT;
MemorySegment weights = work.asSlice(x + band.diagonal + c * 8L, 32);
DoubleVector xs = DoubleVector.fromMemorySegment(D, work, x + row, ORDER), ys = DoubleVector.fromMemorySegment(D, work, own + row, ORDER);
LongVector bits0 = LongVector.fromMemorySegment(L, a, starts[c] + row, ORDER);
DoubleVector with0 = bits0.and(LongVector.fromArray(L, inside, mask)).reinterpretAsDoubles();
DoubleVector without0 = bits0.and(LongVector.fromArray(L, inside, mask + BLOCK)).reinterpretAsDoubles();
with0.mul(xs).add(DoubleVector.fromArray(D, sums, at)).intoArray(sums, at);
ys = without0.mul(DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 0))).add(ys);
LongVector bits1 = LongVector.fromMemorySegment(L, a, starts[c + 1] + row, ORDER);
DoubleVector with1 = bits1.and(LongVector.fromArray(L, inside, mask + 2 * BLOCK)).reinterpretAsDoubles();
DoubleVector without1 = bits1.and(LongVector.fromArray(L, inside, mask + 3 * BLOCK)).reinterpretAsDoubles();
with1.mul(xs).add(DoubleVector.fromArray(D, sums, at + COUNT)).intoArray(sums, at + COUNT);
ys = without1.mul(DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 8))).add(ys);
LongVector bits2 = LongVector.fromMemorySegment(L, a, starts[c + 2] + row, ORDER);
DoubleVector with2 = bits2.and(LongVector.fromArray(L, inside, mask + 4 * BLOCK)).reinterpretAsDoubles();
DoubleVector without2 = bits2.and(LongVector.fromArray(L, inside, mask + 5 * BLOCK)).reinterpretAsDoubles();
with2.mul(xs).add(DoubleVector.fromArray(D, sums, at + 2 * COUNT)).intoArray(sums, at + 2 * COUNT);
ys = without2.mul(DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 16))).add(ys);
LongVector bits3 = LongVector.fromMemorySegment(L, a, starts[c + 3] + row, ORDER);
DoubleVector with3 = bits3.and(LongVector.fromArray(L, inside, mask + 6 * BLOCK)).reinterpretAsDoubles();
DoubleVector without3 = bits3.and(LongVector.fromArray(L, inside, mask + 7 * BLOCK)).reinterpretAsDoubles();
with3.mul(xs).add(DoubleVector.fromArray(D, sums, at + 3 * COUNT)).intoArray(sums, at + 3 * COUNT);
ys = without3.mul(DoubleVector.broadcast(D, weights.get(JAVA_DOUBLE_UNALIGNED, 24))).add(ys);
ys.intoMemorySegment(work, own + row, ORDER);
}
}

    /** Adds the summed lanes to the results at the columns' own indices. */
    static void addSums(MemorySegment vectors, Band band, int vector) {
        MemorySegment own = offHeap(vectors).asSlice(band.own + vector * band.gap + band.diagonal, band.count * 8L);
        int from = vector * band.count;
        for (long i = 0; i < own.byteSize(); i += band.vectorBytes, from += COUNT) {
            DoubleVector.fromMemorySegment(D, own, i, ORDER).add(DoubleVector.fromArray(D, band.sums, from)).intoMemorySegment(own, i, ORDER);
        }
    }

    /** Sets y, of at least one vector, to α times the sum of some copies. */
    static void sumCopies(double alpha, Tile copies, int count, Tile y, int rows) {
        MemorySegment from = offHeap(copies.segment), to = offHeap(y.segment);
        for (long row = 0, last = (rows - COUNT) * 8L; row < last + BYTES; row += y.vectorBytes) {
            long at = Math.min(row, last);
            DoubleVector sum = DoubleVector.fromMemorySegment(D, from, copies.offset + at, ORDER);
            for (long copy = copies.stride, end = count * copies.stride; copy < end; copy += copies.stride) {
                sum = DoubleVector.fromMemorySegment(D, from, copies.offset + at + copy, ORDER).add(sum);
            }
            DoubleVector.broadcast(D, alpha).mul(sum).intoMemorySegment(to, y.offset + at, ORDER);
        }
    }

    /** For each column of a block, the mask of its part of the triangle with the diagonal, and then without. */
    private static long[] inside(boolean upper) {
        long[] masks = new long[2 * BLOCK * BLOCK];
        for (int column = 0; column < BLOCK; column++) {
            for (int row = 0; row < BLOCK; row++) {
                boolean within = upper ? row < column : row > column;
                masks[2 * column * BLOCK + row] = within || row == column ? -1 : 0;
                masks[(2 * column + 1) * BLOCK + row] = within ? -1 : 0;
            }
        }
        return masks;
    }
}
