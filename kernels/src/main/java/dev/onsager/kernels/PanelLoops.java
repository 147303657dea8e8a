package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.memoryOf;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/**
 * The micro-kernels behind {@link Panel}: four columns against one to four others, over whole vectors. They are flat
 * and written out, because a loop over accumulators or a deeper helper makes C2 box the vectors.
 *
 * <p>The index {@code i & -BYTES} equals i, but keeps one bounds check inside its loop. With none, C2 unrolls a loop
 * that has no stores sixteen times, moves all its loads to the front and spills them, which halves its speed.
 */
final class PanelLoops {
    private PanelLoops() {}

    static void fill(Strip out, double value, int bytes) {
        MemorySegment outMemory = memoryOf(out);
        DoubleVector v = DoubleVector.broadcast(D, value);
        for (int i = 0; i < bytes; i += BYTES) {
            v.intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** out = c + a·x. */
    static void affine(double c, double a, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        DoubleVector cs = DoubleVector.broadcast(D, c), as = DoubleVector.broadcast(D, a);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector xs = DoubleVector.fromMemorySegment(D, xMemory, i, ORDER);
            fma(xs, as, cs).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** out = c + a·x + b·y. */
    static void affine(double c, double a, Strip x, double b, Strip y, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), yMemory = memoryOf(y);
        MemorySegment outMemory = memoryOf(out);
        DoubleVector cs = DoubleVector.broadcast(D, c);
        DoubleVector as = DoubleVector.broadcast(D, a), bs = DoubleVector.broadcast(D, b);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector xs = DoubleVector.fromMemorySegment(D, xMemory, i, ORDER);
            DoubleVector ys = DoubleVector.fromMemorySegment(D, yMemory, i, ORDER);
            fma(ys, bs, fma(xs, as, cs)).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    static void dots4x1(Strip[] a, int first, Strip[] b, int from, int bytes, double[] lanes, int at) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment b0 = memoryOf(b[from]);
        DoubleVector s00 = DoubleVector.zero(D), s10 = s00, s20 = s00, s30 = s00;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, i & -BYTES, ORDER);
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            s00 = fma(x0, y0, s00);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            s10 = fma(x1, y0, s10);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            s20 = fma(x2, y0, s20);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            s30 = fma(x3, y0, s30);
        }
        s00.intoArray(lanes, at);
        s10.intoArray(lanes, at + COUNT);
        s20.intoArray(lanes, at + 2 * COUNT);
        s30.intoArray(lanes, at + 3 * COUNT);
    }

    static void dots4x2(Strip[] a, int first, Strip[] b, int from, int bytes, double[] lanes, int at, int gap) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment b0 = memoryOf(b[from]), b1 = memoryOf(b[from + 1]);
        DoubleVector s00 = DoubleVector.zero(D), s10 = s00, s20 = s00, s30 = s00;
        DoubleVector s01 = s00, s11 = s00, s21 = s00, s31 = s00;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, i & -BYTES, ORDER);
            DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, i, ORDER);
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            s00 = fma(x0, y0, s00);
            s01 = fma(x0, y1, s01);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            s10 = fma(x1, y0, s10);
            s11 = fma(x1, y1, s11);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            s20 = fma(x2, y0, s20);
            s21 = fma(x2, y1, s21);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            s30 = fma(x3, y0, s30);
            s31 = fma(x3, y1, s31);
        }
        s00.intoArray(lanes, at);
        s10.intoArray(lanes, at + COUNT);
        s20.intoArray(lanes, at + 2 * COUNT);
        s30.intoArray(lanes, at + 3 * COUNT);
        s01.intoArray(lanes, at + gap);
        s11.intoArray(lanes, at + gap + COUNT);
        s21.intoArray(lanes, at + gap + 2 * COUNT);
        s31.intoArray(lanes, at + gap + 3 * COUNT);
    }

    static void dots4x3(Strip[] a, int first, Strip[] b, int from, int bytes, double[] lanes, int at, int gap) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment b0 = memoryOf(b[from]), b1 = memoryOf(b[from + 1]), b2 = memoryOf(b[from + 2]);
        DoubleVector s00 = DoubleVector.zero(D), s10 = s00, s20 = s00, s30 = s00;
        DoubleVector s01 = s00, s11 = s00, s21 = s00, s31 = s00;
        DoubleVector s02 = s00, s12 = s00, s22 = s00, s32 = s00;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, i & -BYTES, ORDER);
            DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, i, ORDER);
            DoubleVector y2 = DoubleVector.fromMemorySegment(D, b2, i, ORDER);
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            s00 = fma(x0, y0, s00);
            s01 = fma(x0, y1, s01);
            s02 = fma(x0, y2, s02);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            s10 = fma(x1, y0, s10);
            s11 = fma(x1, y1, s11);
            s12 = fma(x1, y2, s12);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            s20 = fma(x2, y0, s20);
            s21 = fma(x2, y1, s21);
            s22 = fma(x2, y2, s22);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            s30 = fma(x3, y0, s30);
            s31 = fma(x3, y1, s31);
            s32 = fma(x3, y2, s32);
        }
        s00.intoArray(lanes, at);
        s10.intoArray(lanes, at + COUNT);
        s20.intoArray(lanes, at + 2 * COUNT);
        s30.intoArray(lanes, at + 3 * COUNT);
        s01.intoArray(lanes, at + gap);
        s11.intoArray(lanes, at + gap + COUNT);
        s21.intoArray(lanes, at + gap + 2 * COUNT);
        s31.intoArray(lanes, at + gap + 3 * COUNT);
        s02.intoArray(lanes, at + 2 * gap);
        s12.intoArray(lanes, at + 2 * gap + COUNT);
        s22.intoArray(lanes, at + 2 * gap + 2 * COUNT);
        s32.intoArray(lanes, at + 2 * gap + 3 * COUNT);
    }

    static void dots4x4(Strip[] a, int first, Strip[] b, int from, int bytes, double[] lanes, int at, int gap) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment b0 = memoryOf(b[from]), b1 = memoryOf(b[from + 1]);
        MemorySegment b2 = memoryOf(b[from + 2]), b3 = memoryOf(b[from + 3]);
        DoubleVector s00 = DoubleVector.zero(D), s10 = s00, s20 = s00, s30 = s00;
        DoubleVector s01 = s00, s11 = s00, s21 = s00, s31 = s00;
        DoubleVector s02 = s00, s12 = s00, s22 = s00, s32 = s00;
        DoubleVector s03 = s00, s13 = s00, s23 = s00, s33 = s00;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, i & -BYTES, ORDER);
            DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, i, ORDER);
            DoubleVector y2 = DoubleVector.fromMemorySegment(D, b2, i, ORDER);
            DoubleVector y3 = DoubleVector.fromMemorySegment(D, b3, i, ORDER);
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            s00 = fma(x0, y0, s00);
            s01 = fma(x0, y1, s01);
            s02 = fma(x0, y2, s02);
            s03 = fma(x0, y3, s03);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            s10 = fma(x1, y0, s10);
            s11 = fma(x1, y1, s11);
            s12 = fma(x1, y2, s12);
            s13 = fma(x1, y3, s13);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            s20 = fma(x2, y0, s20);
            s21 = fma(x2, y1, s21);
            s22 = fma(x2, y2, s22);
            s23 = fma(x2, y3, s23);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            s30 = fma(x3, y0, s30);
            s31 = fma(x3, y1, s31);
            s32 = fma(x3, y2, s32);
            s33 = fma(x3, y3, s33);
        }
        s00.intoArray(lanes, at);
        s10.intoArray(lanes, at + COUNT);
        s20.intoArray(lanes, at + 2 * COUNT);
        s30.intoArray(lanes, at + 3 * COUNT);
        s01.intoArray(lanes, at + gap);
        s11.intoArray(lanes, at + gap + COUNT);
        s21.intoArray(lanes, at + gap + 2 * COUNT);
        s31.intoArray(lanes, at + gap + 3 * COUNT);
        s02.intoArray(lanes, at + 2 * gap);
        s12.intoArray(lanes, at + 2 * gap + COUNT);
        s22.intoArray(lanes, at + 2 * gap + 2 * COUNT);
        s32.intoArray(lanes, at + 2 * gap + 3 * COUNT);
        s03.intoArray(lanes, at + 3 * gap);
        s13.intoArray(lanes, at + 3 * gap + COUNT);
        s23.intoArray(lanes, at + 3 * gap + 2 * COUNT);
        s33.intoArray(lanes, at + 3 * gap + 3 * COUNT);
    }

    static void add4x1(Strip[] a, int first, double[] w, Strip[] out, int from, int bytes) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment out0 = memoryOf(out[from]);
        DoubleVector w00 = DoubleVector.broadcast(D, w[0]), w10 = DoubleVector.broadcast(D, w[1]);
        DoubleVector w20 = DoubleVector.broadcast(D, w[2]), w30 = DoubleVector.broadcast(D, w[3]);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, out0, i, ORDER);
            y0 = fma(x3, w30, fma(x2, w20, fma(x1, w10, fma(x0, w00, y0))));
            y0.intoMemorySegment(out0, i, ORDER);
        }
    }

    static void add4x2(Strip[] a, int first, double[] w, Strip[] out, int from, int bytes) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment out0 = memoryOf(out[from]), out1 = memoryOf(out[from + 1]);
        DoubleVector w00 = DoubleVector.broadcast(D, w[0]), w10 = DoubleVector.broadcast(D, w[1]);
        DoubleVector w20 = DoubleVector.broadcast(D, w[2]), w30 = DoubleVector.broadcast(D, w[3]);
        DoubleVector w01 = DoubleVector.broadcast(D, w[4]), w11 = DoubleVector.broadcast(D, w[5]);
        DoubleVector w21 = DoubleVector.broadcast(D, w[6]), w31 = DoubleVector.broadcast(D, w[7]);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, out0, i, ORDER);
            DoubleVector y1 = DoubleVector.fromMemorySegment(D, out1, i, ORDER);
            y0 = fma(x3, w30, fma(x2, w20, fma(x1, w10, fma(x0, w00, y0))));
            y1 = fma(x3, w31, fma(x2, w21, fma(x1, w11, fma(x0, w01, y1))));
            y0.intoMemorySegment(out0, i, ORDER);
            y1.intoMemorySegment(out1, i, ORDER);
        }
    }

    static void add4x4(Strip[] a, int first, double[] w, Strip[] out, int from, int bytes) {
        MemorySegment a0 = memoryOf(a[first]), a1 = memoryOf(a[first + 1]);
        MemorySegment a2 = memoryOf(a[first + 2]), a3 = memoryOf(a[first + 3]);
        MemorySegment out0 = memoryOf(out[from]), out1 = memoryOf(out[from + 1]);
        MemorySegment out2 = memoryOf(out[from + 2]), out3 = memoryOf(out[from + 3]);
        DoubleVector w00 = DoubleVector.broadcast(D, w[0]), w10 = DoubleVector.broadcast(D, w[1]);
        DoubleVector w20 = DoubleVector.broadcast(D, w[2]), w30 = DoubleVector.broadcast(D, w[3]);
        DoubleVector w01 = DoubleVector.broadcast(D, w[4]), w11 = DoubleVector.broadcast(D, w[5]);
        DoubleVector w21 = DoubleVector.broadcast(D, w[6]), w31 = DoubleVector.broadcast(D, w[7]);
        DoubleVector w02 = DoubleVector.broadcast(D, w[8]), w12 = DoubleVector.broadcast(D, w[9]);
        DoubleVector w22 = DoubleVector.broadcast(D, w[10]), w32 = DoubleVector.broadcast(D, w[11]);
        DoubleVector w03 = DoubleVector.broadcast(D, w[12]), w13 = DoubleVector.broadcast(D, w[13]);
        DoubleVector w23 = DoubleVector.broadcast(D, w[14]), w33 = DoubleVector.broadcast(D, w[15]);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, i, ORDER);
            DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, i, ORDER);
            DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, i, ORDER);
            DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, i, ORDER);
            DoubleVector y0 = DoubleVector.fromMemorySegment(D, out0, i, ORDER);
            DoubleVector y1 = DoubleVector.fromMemorySegment(D, out1, i, ORDER);
            DoubleVector y2 = DoubleVector.fromMemorySegment(D, out2, i, ORDER);
            DoubleVector y3 = DoubleVector.fromMemorySegment(D, out3, i, ORDER);
            y0 = fma(x3, w30, fma(x2, w20, fma(x1, w10, fma(x0, w00, y0))));
            y1 = fma(x3, w31, fma(x2, w21, fma(x1, w11, fma(x0, w01, y1))));
            y2 = fma(x3, w32, fma(x2, w22, fma(x1, w12, fma(x0, w02, y2))));
            y3 = fma(x3, w33, fma(x2, w23, fma(x1, w13, fma(x0, w03, y3))));
            y0.intoMemorySegment(out0, i, ORDER);
            y1.intoMemorySegment(out1, i, ORDER);
            y2.intoMemorySegment(out2, i, ORDER);
            y3.intoMemorySegment(out3, i, ORDER);
        }
    }
}
