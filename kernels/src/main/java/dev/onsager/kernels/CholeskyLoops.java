package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/**
 * The micro-kernels behind {@link CholeskyJob}, on bands of {@link #BAND} rows stored column after column. They work on
 * a heap array, whose bounds checks cost half as much as a segment's on the short loops of a small matrix.
 */
final class CholeskyLoops {
    /** Three of the widest vectors. */
    static final int BAND = 24;

    /** The vectors in one column of a tile. C2 loads all operands first, so three would spill from sixteen registers. */
    static final int TILE = Lanes.MANY_REGISTERS ? 3 : 2;

    private CholeskyLoops() {}

    /** {@link #TILE} vectors by four columns at {@code c} lose A·Bᵀ, for {@code depth} columns of A and of B. */
    static void subtractProduct(double[] l, int a, int b, int depth, int c) {
        DoubleVector c00 = DoubleVector.zero(D), c10 = c00, c20 = c00, c01 = c00, c11 = c00, c21 = c00;
        DoubleVector c02 = c00, c12 = c00, c22 = c00, c03 = c00, c13 = c00, c23 = c00;
        for (int k = 0; k < depth * BAND; k += BAND) {
            DoubleVector a0 = DoubleVector.fromArray(D, l, a + k);
            DoubleVector a1 = DoubleVector.fromArray(D, l, a + k + COUNT);
            DoubleVector b0 = DoubleVector.broadcast(D, l[b + k]);
            c00 = fma(a0, b0, c00);
            c10 = fma(a1, b0, c10);
            DoubleVector b1 = DoubleVector.broadcast(D, l[b + k + 1]);
            c01 = fma(a0, b1, c01);
            c11 = fma(a1, b1, c11);
            DoubleVector b2 = DoubleVector.broadcast(D, l[b + k + 2]);
            c02 = fma(a0, b2, c02);
            c12 = fma(a1, b2, c12);
            DoubleVector b3 = DoubleVector.broadcast(D, l[b + k + 3]);
            c03 = fma(a0, b3, c03);
            c13 = fma(a1, b3, c13);
            if (TILE == 3) {
                DoubleVector a2 = DoubleVector.fromArray(D, l, a + k + 2 * COUNT);
                c20 = fma(a2, b0, c20);
                c21 = fma(a2, b1, c21);
                c22 = fma(a2, b2, c22);
                c23 = fma(a2, b3, c23);
            }
        }
        DoubleVector.fromArray(D, l, c).sub(c00).intoArray(l, c);
        DoubleVector.fromArray(D, l, c + COUNT).sub(c10).intoArray(l, c + COUNT);
        DoubleVector.fromArray(D, l, c + BAND).sub(c01).intoArray(l, c + BAND);
        DoubleVector.fromArray(D, l, c + BAND + COUNT).sub(c11).intoArray(l, c + BAND + COUNT);
        DoubleVector.fromArray(D, l, c + 2 * BAND).sub(c02).intoArray(l, c + 2 * BAND);
        DoubleVector.fromArray(D, l, c + 2 * BAND + COUNT).sub(c12).intoArray(l, c + 2 * BAND + COUNT);
        DoubleVector.fromArray(D, l, c + 3 * BAND).sub(c03).intoArray(l, c + 3 * BAND);
        DoubleVector.fromArray(D, l, c + 3 * BAND + COUNT).sub(c13).intoArray(l, c + 3 * BAND + COUNT);
        if (TILE == 3) {
            DoubleVector.fromArray(D, l, c + 2 * COUNT).sub(c20).intoArray(l, c + 2 * COUNT);
            DoubleVector.fromArray(D, l, c + BAND + 2 * COUNT).sub(c21).intoArray(l, c + BAND + 2 * COUNT);
            DoubleVector.fromArray(D, l, c + 2 * BAND + 2 * COUNT).sub(c22).intoArray(l, c + 2 * BAND + 2 * COUNT);
            DoubleVector.fromArray(D, l, c + 3 * BAND + 2 * COUNT).sub(c23).intoArray(l, c + 3 * BAND + 2 * COUNT);
        }
    }

    /** Solves rows {@code from} onward of the four columns at {@code c} with a diagonal block's ten coefficients. */
    static void solve(double[] l, int c, int from, int to, double[] t, int at) {
        for (int i = c + from; i < c + to; i += COUNT) {
            DoubleVector x0 = DoubleVector.fromArray(D, l, i).mul(t[at]);
            DoubleVector x1 = DoubleVector.fromArray(D, l, i + BAND);
            DoubleVector x2 = DoubleVector.fromArray(D, l, i + 2 * BAND);
            DoubleVector x3 = DoubleVector.fromArray(D, l, i + 3 * BAND);
            x1 = fma(x0, DoubleVector.broadcast(D, t[at + 4]), x1).mul(t[at + 1]);
            x2 = fma(x0, DoubleVector.broadcast(D, t[at + 5]), x2);
            x3 = fma(x0, DoubleVector.broadcast(D, t[at + 6]), x3);
            x2 = fma(x1, DoubleVector.broadcast(D, t[at + 7]), x2).mul(t[at + 2]);
            x3 = fma(x1, DoubleVector.broadcast(D, t[at + 8]), x3);
            x3 = fma(x2, DoubleVector.broadcast(D, t[at + 9]), x3).mul(t[at + 3]);
            x0.intoArray(l, i);
            x1.intoArray(l, i + BAND);
            x2.intoArray(l, i + 2 * BAND);
            x3.intoArray(l, i + 3 * BAND);
        }
    }

    /** Copies whole bands of rows in from a column-major segment; offsets and the stride are in bytes. */
    static void pack(MemorySegment from, long offset, long stride, int columns, double[] l, int at) {
        MemorySegment fromMemory = offHeap(from);
        for (int j = 0; j < columns; j++) {
            for (int i = 0; i < BAND; i += COUNT) {
                DoubleVector.fromMemorySegment(D, fromMemory, offset + j * stride + i * 8L, ORDER)
                        .intoArray(l, at + j * BAND + i);
            }
        }
    }

    /** The reverse of {@link #pack}. */
    static void unpack(double[] l, int at, int columns, MemorySegment to, long offset, long stride) {
        MemorySegment toMemory = offHeap(to);
        for (int j = 0; j < columns; j++) {
            for (int i = 0; i < BAND; i += COUNT) {
                DoubleVector.fromArray(D, l, at + j * BAND + i)
                        .intoMemorySegment(toMemory, offset + j * stride + i * 8L, ORDER);
            }
        }
    }
}
