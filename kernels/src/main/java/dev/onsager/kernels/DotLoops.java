package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jdk.incubator.vector.DoubleVector;

/**
 * The tiles of inner products: four columns of A at a time, or two, against one to four of B. Each product is added to
 * a vector of partial sums in {@code lanes}, at place {@code at + i + j * gap}, and the lanes are summed once at the
 * very end. A short last group repeats its last column, which stores the same values twice.
 */
final class DotLoops {
    private DotLoops() {}

    static void dots4x1(Tile a, long bytes, int count, Tile b, int column, double[] lanes, int at, int gap) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment);
        MemorySegment b0 = right.asSlice(b.column(column));
        for (int i0 = 0; i0 < count; i0 += 4) {
            int i1 = Math.min(i0 + 1, count - 1), i2 = Math.min(i0 + 2, count - 1), i3 = Math.min(i0 + 3, count - 1);
            MemorySegment a0 = left.asSlice(a.column(i0)),
                    a1 = left.asSlice(a.column(i1)),
                    a2 = left.asSlice(a.column(i2)),
                    a3 = left.asSlice(a.column(i3));
            DoubleVector s00 = DoubleVector.fromArray(D, lanes, (at + i0) * COUNT);
            DoubleVector s10 = DoubleVector.fromArray(D, lanes, (at + i1) * COUNT);
            DoubleVector s20 = DoubleVector.fromArray(D, lanes, (at + i2) * COUNT);
            DoubleVector s30 = DoubleVector.fromArray(D, lanes, (at + i3) * COUNT);
            for (int row = 0; row < (int) bytes; row += Lanes.BYTES) {
                DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, row & -Lanes.BYTES, ORDER);
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, row, ORDER);
                s00 = fma(x0, y0, s00);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, row, ORDER);
                s10 = fma(x1, y0, s10);
                DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, row, ORDER);
                s20 = fma(x2, y0, s20);
                DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, row, ORDER);
                s30 = fma(x3, y0, s30);
            }
            s00.intoArray(lanes, (at + i0) * COUNT);
            s10.intoArray(lanes, (at + i1) * COUNT);
            s20.intoArray(lanes, (at + i2) * COUNT);
            s30.intoArray(lanes, (at + i3) * COUNT);
        }
    }

    static void dots4x2(Tile a, long bytes, int count, Tile b, int column, double[] lanes, int at, int gap) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment);
        MemorySegment b0 = right.asSlice(b.column(column)), b1 = right.asSlice(b.column(column + 1));
        for (int i0 = 0; i0 < count; i0 += 4) {
            int i1 = Math.min(i0 + 1, count - 1), i2 = Math.min(i0 + 2, count - 1), i3 = Math.min(i0 + 3, count - 1);
            MemorySegment a0 = left.asSlice(a.column(i0)),
                    a1 = left.asSlice(a.column(i1)),
                    a2 = left.asSlice(a.column(i2)),
                    a3 = left.asSlice(a.column(i3));
            DoubleVector s00 = DoubleVector.fromArray(D, lanes, (at + i0) * COUNT);
            DoubleVector s10 = DoubleVector.fromArray(D, lanes, (at + i1) * COUNT);
            DoubleVector s20 = DoubleVector.fromArray(D, lanes, (at + i2) * COUNT);
            DoubleVector s30 = DoubleVector.fromArray(D, lanes, (at + i3) * COUNT);
            DoubleVector s01 = DoubleVector.fromArray(D, lanes, (at + i0 + gap) * COUNT);
            DoubleVector s11 = DoubleVector.fromArray(D, lanes, (at + i1 + gap) * COUNT);
            DoubleVector s21 = DoubleVector.fromArray(D, lanes, (at + i2 + gap) * COUNT);
            DoubleVector s31 = DoubleVector.fromArray(D, lanes, (at + i3 + gap) * COUNT);
            for (int row = 0; row < (int) bytes; row += Lanes.BYTES) {
                DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, row & -Lanes.BYTES, ORDER);
                DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, row, ORDER);
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, row, ORDER);
                s00 = x0.fma(y0, s00);
                s01 = x0.fma(y1, s01);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, row, ORDER);
                s10 = x1.fma(y0, s10);
                s11 = x1.fma(y1, s11);
                DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, row, ORDER);
                s20 = x2.fma(y0, s20);
                s21 = x2.fma(y1, s21);
                DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, row, ORDER);
                s30 = x3.fma(y0, s30);
                s31 = x3.fma(y1, s31);
            }
            s00.intoArray(lanes, (at + i0) * COUNT);
            s10.intoArray(lanes, (at + i1) * COUNT);
            s20.intoArray(lanes, (at + i2) * COUNT);
            s30.intoArray(lanes, (at + i3) * COUNT);
            s01.intoArray(lanes, (at + i0 + gap) * COUNT);
            s11.intoArray(lanes, (at + i1 + gap) * COUNT);
            s21.intoArray(lanes, (at + i2 + gap) * COUNT);
            s31.intoArray(lanes, (at + i3 + gap) * COUNT);
        }
    }

    /** For sixteen registers, which the sums of four columns would overfill. */
    static void dots2x3(Tile a, long bytes, int count, Tile b, int column, double[] lanes, int at, int gap) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment);
        MemorySegment b0 = right.asSlice(b.column(column), bytes),
                b1 = right.asSlice(b.column(column + 1L), bytes),
                b2 = right.asSlice(b.column(column + 2L), bytes);
        long step = 2 * a.vectorBytes, paired = bytes & -step;
        for (int i0 = 0; i0 < count; i0 += 2) {
            int i1 = Math.min(i0 + 1, count - 1);
            MemorySegment a0 = left.asSlice(a.column(i0), bytes), a1 = left.asSlice(a.column(i1), bytes);
            DoubleVector s00 = DoubleVector.fromArray(D, lanes, (at + i0) * COUNT);
            DoubleVector s10 = DoubleVector.fromArray(D, lanes, (at + i1) * COUNT);
            DoubleVector s01 = DoubleVector.fromArray(D, lanes, (at + i0 + gap) * COUNT);
            DoubleVector s11 = DoubleVector.fromArray(D, lanes, (at + i1 + gap) * COUNT);
            DoubleVector s02 = DoubleVector.fromArray(D, lanes, (at + i0 + 2 * gap) * COUNT);
            DoubleVector s12 = DoubleVector.fromArray(D, lanes, (at + i1 + 2 * gap) * COUNT);
            for (long row = 0; row < paired; row += step) {
                DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, row, ORDER);
                DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, row, ORDER);
                DoubleVector y2 = DoubleVector.fromMemorySegment(D, b2, row, ORDER);
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, row, ORDER);
                s00 = x0.fma(y0, s00);
                s01 = x0.fma(y1, s01);
                s02 = x0.fma(y2, s02);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, row, ORDER);
                s10 = x1.fma(y0, s10);
                s11 = x1.fma(y1, s11);
                s12 = x1.fma(y2, s12);
                y0 = DoubleVector.fromMemorySegment(D, b0, row + Lanes.BYTES, ORDER);
                y1 = DoubleVector.fromMemorySegment(D, b1, row + Lanes.BYTES, ORDER);
                y2 = DoubleVector.fromMemorySegment(D, b2, row + Lanes.BYTES, ORDER);
                x0 = DoubleVector.fromMemorySegment(D, a0, row + Lanes.BYTES, ORDER);
                s00 = x0.fma(y0, s00);
                s01 = x0.fma(y1, s01);
                s02 = x0.fma(y2, s02);
                x1 = DoubleVector.fromMemorySegment(D, a1, row + Lanes.BYTES, ORDER);
                s10 = x1.fma(y0, s10);
                s11 = x1.fma(y1, s11);
                s12 = x1.fma(y2, s12);
            }
            if (paired < bytes) {
                DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, paired, ORDER);
                DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, paired, ORDER);
                DoubleVector y2 = DoubleVector.fromMemorySegment(D, b2, paired, ORDER);
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, paired, ORDER);
                s00 = x0.fma(y0, s00);
                s01 = x0.fma(y1, s01);
                s02 = x0.fma(y2, s02);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, paired, ORDER);
                s10 = x1.fma(y0, s10);
                s11 = x1.fma(y1, s11);
                s12 = x1.fma(y2, s12);
            }
            s00.intoArray(lanes, (at + i0) * COUNT);
            s10.intoArray(lanes, (at + i1) * COUNT);
            s01.intoArray(lanes, (at + i0 + gap) * COUNT);
            s11.intoArray(lanes, (at + i1 + gap) * COUNT);
            s02.intoArray(lanes, (at + i0 + 2 * gap) * COUNT);
            s12.intoArray(lanes, (at + i1 + 2 * gap) * COUNT);
        }
    }

    static void dots4x3(Tile a, long bytes, int count, Tile b, int column, double[] lanes, int at, int gap) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment);
        MemorySegment b0 = right.asSlice(b.column(column)),
                b1 = right.asSlice(b.column(column + 1)),
                b2 = right.asSlice(b.column(column + 2));
        for (int i0 = 0; i0 < count; i0 += 4) {
            int i1 = Math.min(i0 + 1, count - 1), i2 = Math.min(i0 + 2, count - 1), i3 = Math.min(i0 + 3, count - 1);
            MemorySegment a0 = left.asSlice(a.column(i0)),
                    a1 = left.asSlice(a.column(i1)),
                    a2 = left.asSlice(a.column(i2)),
                    a3 = left.asSlice(a.column(i3));
            DoubleVector s00 = DoubleVector.fromArray(D, lanes, (at + i0) * COUNT);
            DoubleVector s10 = DoubleVector.fromArray(D, lanes, (at + i1) * COUNT);
            DoubleVector s20 = DoubleVector.fromArray(D, lanes, (at + i2) * COUNT);
            DoubleVector s30 = DoubleVector.fromArray(D, lanes, (at + i3) * COUNT);
            DoubleVector s01 = DoubleVector.fromArray(D, lanes, (at + i0 + gap) * COUNT);
            DoubleVector s11 = DoubleVector.fromArray(D, lanes, (at + i1 + gap) * COUNT);
            DoubleVector s21 = DoubleVector.fromArray(D, lanes, (at + i2 + gap) * COUNT);
            DoubleVector s31 = DoubleVector.fromArray(D, lanes, (at + i3 + gap) * COUNT);
            DoubleVector s02 = DoubleVector.fromArray(D, lanes, (at + i0 + 2 * gap) * COUNT);
            DoubleVector s12 = DoubleVector.fromArray(D, lanes, (at + i1 + 2 * gap) * COUNT);
            DoubleVector s22 = DoubleVector.fromArray(D, lanes, (at + i2 + 2 * gap) * COUNT);
            DoubleVector s32 = DoubleVector.fromArray(D, lanes, (at + i3 + 2 * gap) * COUNT);
            for (int row = 0; row < (int) bytes; row += Lanes.BYTES) {
                DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, row & -Lanes.BYTES, ORDER);
                DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, row, ORDER);
                DoubleVector y2 = DoubleVector.fromMemorySegment(D, b2, row, ORDER);
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, row, ORDER);
                s00 = x0.fma(y0, s00);
                s01 = x0.fma(y1, s01);
                s02 = x0.fma(y2, s02);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, row, ORDER);
                s10 = x1.fma(y0, s10);
                s11 = x1.fma(y1, s11);
                s12 = x1.fma(y2, s12);
                DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, row, ORDER);
                s20 = x2.fma(y0, s20);
                s21 = x2.fma(y1, s21);
                s22 = x2.fma(y2, s22);
                DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, row, ORDER);
                s30 = x3.fma(y0, s30);
                s31 = x3.fma(y1, s31);
                s32 = x3.fma(y2, s32);
            }
            s00.intoArray(lanes, (at + i0) * COUNT);
            s10.intoArray(lanes, (at + i1) * COUNT);
            s20.intoArray(lanes, (at + i2) * COUNT);
            s30.intoArray(lanes, (at + i3) * COUNT);
            s01.intoArray(lanes, (at + i0 + gap) * COUNT);
            s11.intoArray(lanes, (at + i1 + gap) * COUNT);
            s21.intoArray(lanes, (at + i2 + gap) * COUNT);
            s31.intoArray(lanes, (at + i3 + gap) * COUNT);
            s02.intoArray(lanes, (at + i0 + 2 * gap) * COUNT);
            s12.intoArray(lanes, (at + i1 + 2 * gap) * COUNT);
            s22.intoArray(lanes, (at + i2 + 2 * gap) * COUNT);
            s32.intoArray(lanes, (at + i3 + 2 * gap) * COUNT);
        }
    }

    static void dots4x4(Tile a, long bytes, int count, Tile b, int column, double[] lanes, int at, int gap) {
        MemorySegment left = offHeap(a.segment), right = offHeap(b.segment);
        MemorySegment b0 = right.asSlice(b.column(column)),
                b1 = right.asSlice(b.column(column + 1)),
                b2 = right.asSlice(b.column(column + 2)),
                b3 = right.asSlice(b.column(column + 3));
        for (int i0 = 0; i0 < count; i0 += 4) {
            int i1 = Math.min(i0 + 1, count - 1), i2 = Math.min(i0 + 2, count - 1), i3 = Math.min(i0 + 3, count - 1);
            MemorySegment a0 = left.asSlice(a.column(i0)),
                    a1 = left.asSlice(a.column(i1)),
                    a2 = left.asSlice(a.column(i2)),
                    a3 = left.asSlice(a.column(i3));
            DoubleVector s00 = DoubleVector.fromArray(D, lanes, (at + i0) * COUNT);
            DoubleVector s10 = DoubleVector.fromArray(D, lanes, (at + i1) * COUNT);
            DoubleVector s20 = DoubleVector.fromArray(D, lanes, (at + i2) * COUNT);
            DoubleVector s30 = DoubleVector.fromArray(D, lanes, (at + i3) * COUNT);
            DoubleVector s01 = DoubleVector.fromArray(D, lanes, (at + i0 + gap) * COUNT);
            DoubleVector s11 = DoubleVector.fromArray(D, lanes, (at + i1 + gap) * COUNT);
            DoubleVector s21 = DoubleVector.fromArray(D, lanes, (at + i2 + gap) * COUNT);
            DoubleVector s31 = DoubleVector.fromArray(D, lanes, (at + i3 + gap) * COUNT);
            DoubleVector s02 = DoubleVector.fromArray(D, lanes, (at + i0 + 2 * gap) * COUNT);
            DoubleVector s12 = DoubleVector.fromArray(D, lanes, (at + i1 + 2 * gap) * COUNT);
            DoubleVector s22 = DoubleVector.fromArray(D, lanes, (at + i2 + 2 * gap) * COUNT);
            DoubleVector s32 = DoubleVector.fromArray(D, lanes, (at + i3 + 2 * gap) * COUNT);
            DoubleVector s03 = DoubleVector.fromArray(D, lanes, (at + i0 + 3 * gap) * COUNT);
            DoubleVector s13 = DoubleVector.fromArray(D, lanes, (at + i1 + 3 * gap) * COUNT);
            DoubleVector s23 = DoubleVector.fromArray(D, lanes, (at + i2 + 3 * gap) * COUNT);
            DoubleVector s33 = DoubleVector.fromArray(D, lanes, (at + i3 + 3 * gap) * COUNT);
            for (int row = 0; row < (int) bytes; row += Lanes.BYTES) {
                DoubleVector y0 = DoubleVector.fromMemorySegment(D, b0, row & -Lanes.BYTES, ORDER);
                DoubleVector y1 = DoubleVector.fromMemorySegment(D, b1, row, ORDER);
                DoubleVector y2 = DoubleVector.fromMemorySegment(D, b2, row, ORDER);
                DoubleVector y3 = DoubleVector.fromMemorySegment(D, b3, row, ORDER);
                DoubleVector x0 = DoubleVector.fromMemorySegment(D, a0, row, ORDER);
                s00 = x0.fma(y0, s00);
                s01 = x0.fma(y1, s01);
                s02 = x0.fma(y2, s02);
                s03 = x0.fma(y3, s03);
                DoubleVector x1 = DoubleVector.fromMemorySegment(D, a1, row, ORDER);
                s10 = x1.fma(y0, s10);
                s11 = x1.fma(y1, s11);
                s12 = x1.fma(y2, s12);
                s13 = x1.fma(y3, s13);
                DoubleVector x2 = DoubleVector.fromMemorySegment(D, a2, row, ORDER);
                s20 = x2.fma(y0, s20);
                s21 = x2.fma(y1, s21);
                s22 = x2.fma(y2, s22);
                s23 = x2.fma(y3, s23);
                DoubleVector x3 = DoubleVector.fromMemorySegment(D, a3, row, ORDER);
                s30 = x3.fma(y0, s30);
                s31 = x3.fma(y1, s31);
                s32 = x3.fma(y2, s32);
                s33 = x3.fma(y3, s33);
            }
            s00.intoArray(lanes, (at + i0) * COUNT);
            s10.intoArray(lanes, (at + i1) * COUNT);
            s20.intoArray(lanes, (at + i2) * COUNT);
            s30.intoArray(lanes, (at + i3) * COUNT);
            s01.intoArray(lanes, (at + i0 + gap) * COUNT);
            s11.intoArray(lanes, (at + i1 + gap) * COUNT);
            s21.intoArray(lanes, (at + i2 + gap) * COUNT);
            s31.intoArray(lanes, (at + i3 + gap) * COUNT);
            s02.intoArray(lanes, (at + i0 + 2 * gap) * COUNT);
            s12.intoArray(lanes, (at + i1 + 2 * gap) * COUNT);
            s22.intoArray(lanes, (at + i2 + 2 * gap) * COUNT);
            s32.intoArray(lanes, (at + i3 + 2 * gap) * COUNT);
            s03.intoArray(lanes, (at + i0 + 3 * gap) * COUNT);
            s13.intoArray(lanes, (at + i1 + 3 * gap) * COUNT);
            s23.intoArray(lanes, (at + i2 + 3 * gap) * COUNT);
            s33.intoArray(lanes, (at + i3 + 3 * gap) * COUNT);
        }
    }

    /**
     * Reads one word of each cache line. Java has no prefetch instruction, and the tiles keep too few loads in flight
     * to draw memory's full bandwidth. This loop does, and the tiles then find their operand in the second-level cache.
     */
    static long touch(MemorySegment memory, long from, int bytes) {
        MemorySegment lines = offHeap(memory).asSlice(from, bytes);
        long any = 0;
        for (int i = 0; i < bytes; i += 64) {
            any |= lines.get(ValueLayout.JAVA_LONG_UNALIGNED, i);
        }
        return any;
    }
}
