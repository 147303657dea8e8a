package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/**
 * The multiply tiles: C += A·W on the rows from byte {@code from} to byte {@code to}. A tile of C stays in registers
 * across all of A's columns, and each entry is summed in the order of those columns, so the bits do not depend on the
 * tile or on how the columns are split between calls. W is on the heap, with its columns {@code gap} apart.
 *
 * <p>They are flat and written out, because a loop over accumulators or a helper in a long loop makes C2 box the
 * vectors. A tile four columns wide serves for fewer by repeating column {@code last}, which stores the same values
 * twice.
 */
final class ProductLoops {
    private ProductLoops() {}

    /** Four vectors of one column. */
    static void add4x1(Tile a, long from, long to, int depth, double[] w, int at, int gap, Tile c, int column) {
        MemorySegment left = offHeap(a.segment), out = offHeap(c.segment);
        long start = a.offset, stride = a.stride;
        long out0 = c.column(column);
        for (long row = from; row < to; row += 4L * BYTES) {
            DoubleVector c00 = DoubleVector.fromMemorySegment(D, out, out0 + row, ORDER);
            DoubleVector c10 = DoubleVector.fromMemorySegment(D, out, out0 + row + BYTES, ORDER);
            DoubleVector c20 = DoubleVector.fromMemorySegment(D, out, out0 + row + 2L * BYTES, ORDER);
            DoubleVector c30 = DoubleVector.fromMemorySegment(D, out, out0 + row + 3L * BYTES, ORDER);
            long entry = start + row;
            for (int k = 0; k < depth; k++, entry += stride) {
                DoubleVector a0 = DoubleVector.fromMemorySegment(D, left, entry, ORDER);
                DoubleVector a1 = DoubleVector.fromMemorySegment(D, left, entry + BYTES, ORDER);
                DoubleVector a2 = DoubleVector.fromMemorySegment(D, left, entry + 2L * BYTES, ORDER);
                DoubleVector a3 = DoubleVector.fromMemorySegment(D, left, entry + 3L * BYTES, ORDER);
                DoubleVector w0 = DoubleVector.broadcast(D, w[at + k]);
                c00 = a0.fma(w0, c00);
                c10 = a1.fma(w0, c10);
                c20 = a2.fma(w0, c20);
                c30 = a3.fma(w0, c30);
            }
            c00.intoMemorySegment(out, out0 + row, ORDER);
            c10.intoMemorySegment(out, out0 + row + BYTES, ORDER);
            c20.intoMemorySegment(out, out0 + row + 2L * BYTES, ORDER);
            c30.intoMemorySegment(out, out0 + row + 3L * BYTES, ORDER);
        }
    }

    /** Four vectors of two columns, which fits sixteen registers. */
    static void add4x2(Tile a, long from, long to, int depth, double[] w, int at, int gap, Tile c, int column) {
        MemorySegment left = offHeap(a.segment), out = offHeap(c.segment);
        long start = a.offset, stride = a.stride;
        long out0 = c.column(column), out1 = c.column(column + 1);
        int at1 = at + gap;
        for (long row = from; row < to; row += 4L * BYTES) {
            DoubleVector c00 = DoubleVector.fromMemorySegment(D, out, out0 + row, ORDER);
            DoubleVector c10 = DoubleVector.fromMemorySegment(D, out, out0 + row + BYTES, ORDER);
            DoubleVector c20 = DoubleVector.fromMemorySegment(D, out, out0 + row + 2L * BYTES, ORDER);
            DoubleVector c30 = DoubleVector.fromMemorySegment(D, out, out0 + row + 3L * BYTES, ORDER);
            DoubleVector c01 = DoubleVector.fromMemorySegment(D, out, out1 + row, ORDER);
            DoubleVector c11 = DoubleVector.fromMemorySegment(D, out, out1 + row + BYTES, ORDER);
            DoubleVector c21 = DoubleVector.fromMemorySegment(D, out, out1 + row + 2L * BYTES, ORDER);
            DoubleVector c31 = DoubleVector.fromMemorySegment(D, out, out1 + row + 3L * BYTES, ORDER);
            long entry = start + row;
            for (int k = 0; k < depth; k++, entry += stride) {
                DoubleVector a0 = DoubleVector.fromMemorySegment(D, left, entry, ORDER);
                DoubleVector a1 = DoubleVector.fromMemorySegment(D, left, entry + BYTES, ORDER);
                DoubleVector a2 = DoubleVector.fromMemorySegment(D, left, entry + 2L * BYTES, ORDER);
                DoubleVector a3 = DoubleVector.fromMemorySegment(D, left, entry + 3L * BYTES, ORDER);
                DoubleVector w0 = DoubleVector.broadcast(D, w[at + k]);
                c00 = a0.fma(w0, c00);
                c10 = a1.fma(w0, c10);
                c20 = a2.fma(w0, c20);
                c30 = a3.fma(w0, c30);
                DoubleVector w1 = DoubleVector.broadcast(D, w[at1 + k]);
                c01 = a0.fma(w1, c01);
                c11 = a1.fma(w1, c11);
                c21 = a2.fma(w1, c21);
                c31 = a3.fma(w1, c31);
            }
            c00.intoMemorySegment(out, out0 + row, ORDER);
            c10.intoMemorySegment(out, out0 + row + BYTES, ORDER);
            c20.intoMemorySegment(out, out0 + row + 2L * BYTES, ORDER);
            c30.intoMemorySegment(out, out0 + row + 3L * BYTES, ORDER);
            c01.intoMemorySegment(out, out1 + row, ORDER);
            c11.intoMemorySegment(out, out1 + row + BYTES, ORDER);
            c21.intoMemorySegment(out, out1 + row + 2L * BYTES, ORDER);
            c31.intoMemorySegment(out, out1 + row + 3L * BYTES, ORDER);
        }
    }

    /** Four vectors of three or four columns, for 32 registers. */
    static void add4x4(
            Tile a, long from, long to, int depth, double[] w, int at, int gap, Tile c, int column, int last) {
        MemorySegment left = offHeap(a.segment), out = offHeap(c.segment);
        long start = a.offset, stride = a.stride;
        long out0 = c.column(column),
                out1 = c.column(column + 1),
                out2 = c.column(column + 2),
                out3 = c.column(Math.min(column + 3, last));
        int at1 = at + gap, at2 = at + 2 * gap, at3 = at + Math.min(3, last - column) * gap;
        for (long row = from; row < to; row += 4L * BYTES) {
            DoubleVector c00 = DoubleVector.fromMemorySegment(D, out, out0 + row, ORDER);
            DoubleVector c10 = DoubleVector.fromMemorySegment(D, out, out0 + row + BYTES, ORDER);
            DoubleVector c20 = DoubleVector.fromMemorySegment(D, out, out0 + row + 2L * BYTES, ORDER);
            DoubleVector c30 = DoubleVector.fromMemorySegment(D, out, out0 + row + 3L * BYTES, ORDER);
            DoubleVector c01 = DoubleVector.fromMemorySegment(D, out, out1 + row, ORDER);
            DoubleVector c11 = DoubleVector.fromMemorySegment(D, out, out1 + row + BYTES, ORDER);
            DoubleVector c21 = DoubleVector.fromMemorySegment(D, out, out1 + row + 2L * BYTES, ORDER);
            DoubleVector c31 = DoubleVector.fromMemorySegment(D, out, out1 + row + 3L * BYTES, ORDER);
            DoubleVector c02 = DoubleVector.fromMemorySegment(D, out, out2 + row, ORDER);
            DoubleVector c12 = DoubleVector.fromMemorySegment(D, out, out2 + row + BYTES, ORDER);
            DoubleVector c22 = DoubleVector.fromMemorySegment(D, out, out2 + row + 2L * BYTES, ORDER);
            DoubleVector c32 = DoubleVector.fromMemorySegment(D, out, out2 + row + 3L * BYTES, ORDER);
            DoubleVector c03 = DoubleVector.fromMemorySegment(D, out, out3 + row, ORDER);
            DoubleVector c13 = DoubleVector.fromMemorySegment(D, out, out3 + row + BYTES, ORDER);
            DoubleVector c23 = DoubleVector.fromMemorySegment(D, out, out3 + row + 2L * BYTES, ORDER);
            DoubleVector c33 = DoubleVector.fromMemorySegment(D, out, out3 + row + 3L * BYTES, ORDER);
            long entry = start + row;
            for (int k = 0; k < depth; k++, entry += stride) {
                DoubleVector a0 = DoubleVector.fromMemorySegment(D, left, entry, ORDER);
                DoubleVector a1 = DoubleVector.fromMemorySegment(D, left, entry + BYTES, ORDER);
                DoubleVector a2 = DoubleVector.fromMemorySegment(D, left, entry + 2L * BYTES, ORDER);
                DoubleVector a3 = DoubleVector.fromMemorySegment(D, left, entry + 3L * BYTES, ORDER);
                DoubleVector w0 = DoubleVector.broadcast(D, w[at + k]);
                c00 = a0.fma(w0, c00);
                c10 = a1.fma(w0, c10);
                c20 = a2.fma(w0, c20);
                c30 = a3.fma(w0, c30);
                DoubleVector w1 = DoubleVector.broadcast(D, w[at1 + k]);
                c01 = a0.fma(w1, c01);
                c11 = a1.fma(w1, c11);
                c21 = a2.fma(w1, c21);
                c31 = a3.fma(w1, c31);
                DoubleVector w2 = DoubleVector.broadcast(D, w[at2 + k]);
                c02 = a0.fma(w2, c02);
                c12 = a1.fma(w2, c12);
                c22 = a2.fma(w2, c22);
                c32 = a3.fma(w2, c32);
                DoubleVector w3 = DoubleVector.broadcast(D, w[at3 + k]);
                c03 = a0.fma(w3, c03);
                c13 = a1.fma(w3, c13);
                c23 = a2.fma(w3, c23);
                c33 = a3.fma(w3, c33);
            }
            c00.intoMemorySegment(out, out0 + row, ORDER);
            c10.intoMemorySegment(out, out0 + row + BYTES, ORDER);
            c20.intoMemorySegment(out, out0 + row + 2L * BYTES, ORDER);
            c30.intoMemorySegment(out, out0 + row + 3L * BYTES, ORDER);
            c01.intoMemorySegment(out, out1 + row, ORDER);
            c11.intoMemorySegment(out, out1 + row + BYTES, ORDER);
            c21.intoMemorySegment(out, out1 + row + 2L * BYTES, ORDER);
            c31.intoMemorySegment(out, out1 + row + 3L * BYTES, ORDER);
            c02.intoMemorySegment(out, out2 + row, ORDER);
            c12.intoMemorySegment(out, out2 + row + BYTES, ORDER);
            c22.intoMemorySegment(out, out2 + row + 2L * BYTES, ORDER);
            c32.intoMemorySegment(out, out2 + row + 3L * BYTES, ORDER);
            c03.intoMemorySegment(out, out3 + row, ORDER);
            c13.intoMemorySegment(out, out3 + row + BYTES, ORDER);
            c23.intoMemorySegment(out, out3 + row + 2L * BYTES, ORDER);
            c33.intoMemorySegment(out, out3 + row + 3L * BYTES, ORDER);
        }
    }

    /** Two vectors of three or four columns, for sixteen registers. */
    static void add2x4(
            Tile a, long from, long to, int depth, double[] w, int at, int gap, Tile c, int column, int last) {
        MemorySegment left = offHeap(a.segment), out = offHeap(c.segment);
        long start = a.offset, stride = a.stride;
        long out0 = c.column(column),
                out1 = c.column(column + 1),
                out2 = c.column(column + 2),
                out3 = c.column(Math.min(column + 3, last));
        int at1 = at + gap, at2 = at + 2 * gap, at3 = at + Math.min(3, last - column) * gap;
        for (long row = from; row < to; row += 2L * BYTES) {
            DoubleVector c00 = DoubleVector.fromMemorySegment(D, out, out0 + row, ORDER);
            DoubleVector c10 = DoubleVector.fromMemorySegment(D, out, out0 + row + BYTES, ORDER);
            DoubleVector c01 = DoubleVector.fromMemorySegment(D, out, out1 + row, ORDER);
            DoubleVector c11 = DoubleVector.fromMemorySegment(D, out, out1 + row + BYTES, ORDER);
            DoubleVector c02 = DoubleVector.fromMemorySegment(D, out, out2 + row, ORDER);
            DoubleVector c12 = DoubleVector.fromMemorySegment(D, out, out2 + row + BYTES, ORDER);
            DoubleVector c03 = DoubleVector.fromMemorySegment(D, out, out3 + row, ORDER);
            DoubleVector c13 = DoubleVector.fromMemorySegment(D, out, out3 + row + BYTES, ORDER);
            long entry = start + row;
            for (int k = 0; k < depth; k++, entry += stride) {
                DoubleVector a0 = DoubleVector.fromMemorySegment(D, left, entry, ORDER);
                DoubleVector a1 = DoubleVector.fromMemorySegment(D, left, entry + BYTES, ORDER);
                DoubleVector w0 = DoubleVector.broadcast(D, w[at + k]);
                c00 = a0.fma(w0, c00);
                c10 = a1.fma(w0, c10);
                DoubleVector w1 = DoubleVector.broadcast(D, w[at1 + k]);
                c01 = a0.fma(w1, c01);
                c11 = a1.fma(w1, c11);
                DoubleVector w2 = DoubleVector.broadcast(D, w[at2 + k]);
                c02 = a0.fma(w2, c02);
                c12 = a1.fma(w2, c12);
                DoubleVector w3 = DoubleVector.broadcast(D, w[at3 + k]);
                c03 = a0.fma(w3, c03);
                c13 = a1.fma(w3, c13);
            }
            c00.intoMemorySegment(out, out0 + row, ORDER);
            c10.intoMemorySegment(out, out0 + row + BYTES, ORDER);
            c01.intoMemorySegment(out, out1 + row, ORDER);
            c11.intoMemorySegment(out, out1 + row + BYTES, ORDER);
            c02.intoMemorySegment(out, out2 + row, ORDER);
            c12.intoMemorySegment(out, out2 + row + BYTES, ORDER);
            c03.intoMemorySegment(out, out3 + row, ORDER);
            c13.intoMemorySegment(out, out3 + row + BYTES, ORDER);
        }
    }

    /** One vector of up to four columns, for the last rows and for processors without FMA. */
    static void add1x4(
            Tile a, long from, long to, int depth, double[] w, int at, int gap, Tile c, int column, int last) {
        MemorySegment left = offHeap(a.segment), out = offHeap(c.segment);
        long start = a.offset, stride = a.stride;
        long out0 = c.column(column),
                out1 = c.column(Math.min(column + 1, last)),
                out2 = c.column(Math.min(column + 2, last)),
                out3 = c.column(Math.min(column + 3, last));
        int at1 = at + Math.min(1, last - column) * gap,
                at2 = at + Math.min(2, last - column) * gap,
                at3 = at + Math.min(3, last - column) * gap;
        for (long row = from; row < to; row += BYTES) {
            DoubleVector c00 = DoubleVector.fromMemorySegment(D, out, out0 + row, ORDER);
            DoubleVector c01 = DoubleVector.fromMemorySegment(D, out, out1 + row, ORDER);
            DoubleVector c02 = DoubleVector.fromMemorySegment(D, out, out2 + row, ORDER);
            DoubleVector c03 = DoubleVector.fromMemorySegment(D, out, out3 + row, ORDER);
            long entry = start + row;
            for (int k = 0; k < depth; k++, entry += stride) {
                DoubleVector a0 = DoubleVector.fromMemorySegment(D, left, entry, ORDER);
                DoubleVector w0 = DoubleVector.broadcast(D, w[at + k]);
                c00 = fma(a0, w0, c00);
                DoubleVector w1 = DoubleVector.broadcast(D, w[at1 + k]);
                c01 = fma(a0, w1, c01);
                DoubleVector w2 = DoubleVector.broadcast(D, w[at2 + k]);
                c02 = fma(a0, w2, c02);
                DoubleVector w3 = DoubleVector.broadcast(D, w[at3 + k]);
                c03 = fma(a0, w3, c03);
            }
            c00.intoMemorySegment(out, out0 + row, ORDER);
            c01.intoMemorySegment(out, out1 + row, ORDER);
            c02.intoMemorySegment(out, out2 + row, ORDER);
            c03.intoMemorySegment(out, out3 + row, ORDER);
        }
    }

    /**
     * Substitution within up to four columns. {@code t} holds their inverse pivots, then T's six other entries,
     * negated.
     */
    static void solve4(Tile x, long bytes, int column, int last, double[] t) {
        MemorySegment memory = offHeap(x.segment);
        long c0 = x.column(column),
                c1 = x.column(Math.min(column + 1, last)),
                c2 = x.column(Math.min(column + 2, last)),
                c3 = x.column(Math.min(column + 3, last));
        DoubleVector t01 = DoubleVector.broadcast(D, t[4]), t02 = DoubleVector.broadcast(D, t[5]);
        DoubleVector t12 = DoubleVector.broadcast(D, t[6]), t03 = DoubleVector.broadcast(D, t[7]);
        DoubleVector t13 = DoubleVector.broadcast(D, t[8]), t23 = DoubleVector.broadcast(D, t[9]);
        double i0 = t[0], i1 = t[1], i2 = t[2], i3 = t[3];
        for (long row = 0, step = x.vectorBytes; row < bytes; row += step) {
            DoubleVector x0 =
                    DoubleVector.fromMemorySegment(D, memory, c0 + row, ORDER).mul(i0);
            DoubleVector x1 = fma(x0, t01, DoubleVector.fromMemorySegment(D, memory, c1 + row, ORDER))
                    .mul(i1);
            DoubleVector x2 = fma(x1, t12, fma(x0, t02, DoubleVector.fromMemorySegment(D, memory, c2 + row, ORDER)))
                    .mul(i2);
            DoubleVector x3 = fma(x1, t13, fma(x0, t03, DoubleVector.fromMemorySegment(D, memory, c3 + row, ORDER)));
            // Last to first, so that a repeated column ends with its true value.
            fma(x2, t23, x3).mul(i3).intoMemorySegment(memory, c3 + row, ORDER);
            x2.intoMemorySegment(memory, c2 + row, ORDER);
            x1.intoMemorySegment(memory, c1 + row, ORDER);
            x0.intoMemorySegment(memory, c0 + row, ORDER);
        }
    }
}
