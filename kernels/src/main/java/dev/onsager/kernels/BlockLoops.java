package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/** The loops behind {@link Blocks}. A column's last vector ends at its last row, and may overlap the one before. */
final class BlockLoops {
    private BlockLoops() {}

    /** Column j is copied from row {@code j * slope} on, and must have a vector's worth of rows from there. */
    static void copy(Tile from, Tile to, int rows, int columns, int slope) {
        MemorySegment source = offHeap(from.segment), target = offHeap(to.segment);
        long skip = slope * 8L, step = to.vectorBytes, last = (rows - COUNT) * 8L;
        long inStep = from.stride + skip, outStep = to.stride + skip, end = to.offset + columns * outStep;
        for (long in = from.offset, out = to.offset; out < end; in += inStep, out += outStep, last -= skip) {
            MemorySegment x = source.asSlice(in, last + BYTES), y = target.asSlice(out, last + BYTES);
            for (long i = 0; i < last; i += step) {
                DoubleVector.fromMemorySegment(D, x, i, ORDER).intoMemorySegment(y, i, ORDER);
            }
            DoubleVector.fromMemorySegment(D, x, last, ORDER).intoMemorySegment(y, last, ORDER);
        }
    }

    /** Copies tiles of {@link Blocks#TILE_ROWS} rows, each column after column, to places {@code next} bytes apart. */
    static void packTiles(Tile from, int rows, int columns, Tile to, long next) {
        MemorySegment source = offHeap(from.segment), target = offHeap(to.segment);
        long end = to.column(columns);
        for (long column = from.offset, first = to.offset; first < end; column += from.stride, first += to.stride) {
            for (long in = column, out = first; in < column + rows * 8L; in += to.stride, out += next) {
                DoubleVector.fromMemorySegment(D, source, in, ORDER).intoMemorySegment(target, out, ORDER);
                DoubleVector.fromMemorySegment(D, source, in + BYTES, ORDER)
                        .intoMemorySegment(target, out + BYTES, ORDER);
                if (Lanes.LARGE_TILES) {
                    DoubleVector.fromMemorySegment(D, source, in + 2L * BYTES, ORDER)
                            .intoMemorySegment(target, out + 2L * BYTES, ORDER);
                }
            }
        }
    }

    /** Copies four columns to a transposed tile, so that both sides are read and written in runs. */
    static void copyFourToRows(Tile from, Tile to, int rows, int column) {
        MemorySegment source = offHeap(from.segment), target = offHeap(to.segment);
        long bytes = rows * 8L, at = from.column(column), stride = from.stride, step = to.rowStride;
        MemorySegment x0 = source.asSlice(at, bytes), x1 = source.asSlice(at + stride, bytes);
        MemorySegment x2 = source.asSlice(at + 2 * stride, bytes), x3 = source.asSlice(at + 3 * stride, bytes);
        for (long i = 0, out = to.column(column), next = from.rowStride; i < bytes; i += next, out += step) {
            MemorySegment y = target.asSlice(out, 32);
            y.set(JAVA_DOUBLE_UNALIGNED, 0, x0.get(JAVA_DOUBLE_UNALIGNED, i));
            y.set(JAVA_DOUBLE_UNALIGNED, 8, x1.get(JAVA_DOUBLE_UNALIGNED, i));
            y.set(JAVA_DOUBLE_UNALIGNED, 16, x2.get(JAVA_DOUBLE_UNALIGNED, i));
            y.set(JAVA_DOUBLE_UNALIGNED, 24, x3.get(JAVA_DOUBLE_UNALIGNED, i));
        }
    }

    /** Copies entry by entry, in the columns from {@code first} to {@code end}; the slope is as in {@link #copy}. */
    static void copyEntries(Tile from, Tile to, int rows, int first, int end, int slope) {
        MemorySegment source = offHeap(from.segment), target = offHeap(to.segment);
        long inStep = from.rowStride, outStep = to.rowStride;
        for (int j = first; j < end; j++) {
            long in = from.column(j) + j * inStep * slope, out = to.column(j) + j * outStep * slope;
            for (long stop = to.column(j) + rows * outStep; out < stop; in += inStep, out += outStep) {
                target.set(JAVA_DOUBLE_UNALIGNED, out, source.get(JAVA_DOUBLE_UNALIGNED, in));
            }
        }
    }

    static void zero(Tile a, int rows, int columns) {
        MemorySegment target = offHeap(a.segment);
        DoubleVector zero = DoubleVector.zero(D);
        long step = a.vectorBytes, last = (rows - COUNT) * 8L;
        for (long at = a.offset, end = a.column(columns), stride = a.stride; at < end; at += stride) {
            for (long i = at; i < at + last; i += step) {
                zero.intoMemorySegment(target, i, ORDER);
            }
            zero.intoMemorySegment(target, at + last, ORDER);
        }
    }

    /** Sets a column y to α·x, and x may be y. */
    static void scale(double alpha, MemorySegment from, long in, MemorySegment to, long out, int rows, long step) {
        long last = (rows - COUNT) * 8L;
        MemorySegment x = offHeap(from).asSlice(in, last + BYTES),
                y = offHeap(to).asSlice(out, last + BYTES);
        DoubleVector factor = DoubleVector.broadcast(D, alpha);
        DoubleVector end = DoubleVector.fromMemorySegment(D, x, last, ORDER).mul(factor);
        for (long i = 0; i < last; i += step) {
            DoubleVector.fromMemorySegment(D, x, i, ORDER).mul(factor).intoMemorySegment(y, i, ORDER);
        }
        end.intoMemorySegment(y, last, ORDER);
    }

    /** The sum of squares of a block whose rows are whole vectors. */
    static double squaredNorm(Tile a, int rows, int columns) {
        MemorySegment source = offHeap(a.segment);
        DoubleVector total = DoubleVector.zero(D);
        long step = a.vectorBytes;
        for (long at = a.offset, end = a.column(columns), stride = a.stride; at < end; at += stride) {
            // A sum for each column lets the columns overlap in the processor.
            DoubleVector sum = DoubleVector.zero(D);
            for (long i = at; i < at + rows * 8L; i += step) {
                DoubleVector x = DoubleVector.fromMemorySegment(D, source, i, ORDER);
                sum = x.mul(x).add(sum);
            }
            total = DoubleVector.zero(D).add(sum).add(total);
        }
        return Lanes.sum(total);
    }

    /** Writes the sum of squares of each row to the column after the block, whose rows are whole vectors. */
    static void rowSquares(Tile a, int rows, int columns) {
        MemorySegment memory = offHeap(a.segment);
        for (long row = a.offset; row < a.offset + rows * 8L; row += a.vectorBytes) {
            DoubleVector sum = DoubleVector.zero(D);
            long end = row + columns * a.stride;
            for (long at = row; at < end; at += a.stride) {
                DoubleVector x = DoubleVector.fromMemorySegment(D, memory, at, ORDER);
                sum = x.mul(x).add(sum);
            }
            DoubleVector.zero(D).add(sum).intoMemorySegment(memory, end, ORDER);
        }
    }

    /** y += α·x, for the first columns of two tiles whose rows are whole vectors. */
    static void addMultiple(double alpha, Tile x, Tile y, int rows) {
        MemorySegment from = offHeap(x.segment), to = offHeap(y.segment);
        DoubleVector factor = DoubleVector.broadcast(D, alpha);
        for (long i = 0, step = y.vectorBytes; i < rows * 8L; i += step) {
            fma(
                            DoubleVector.fromMemorySegment(D, from, x.offset + i, ORDER),
                            factor,
                            DoubleVector.fromMemorySegment(D, to, y.offset + i, ORDER))
                    .intoMemorySegment(to, y.offset + i, ORDER);
        }
    }

    /**
     * Turns a column with each of {@code count} later ones in order, {@code gap} columns apart: (p, q) becomes (c·p +
     * s·q, c·q − s·p), and the new q is the next p. The rows are whole vectors.
     */
    static void rotate(Tile a, int rows, int column, int gap, int count, double[] cosines, double[] sines) {
        MemorySegment memory = offHeap(a.segment);
        long stride = gap * a.stride;
        for (long row = a.column(column), end = row + rows * 8L; row < end; row += a.vectorBytes) {
            DoubleVector p = DoubleVector.fromMemorySegment(D, memory, row, ORDER);
            long at = row;
            for (int k = 0; at != row + count * stride; k++, at += stride) {
                DoubleVector q = DoubleVector.fromMemorySegment(D, memory, at + stride, ORDER);
                DoubleVector c = DoubleVector.broadcast(D, cosines[k]), s = DoubleVector.broadcast(D, sines[k]);
                fma(c, p, s.mul(q)).intoMemorySegment(memory, at, ORDER);
                p = fma(s.neg(), p, c.mul(q));
            }
            DoubleVector.zero(D).add(p).intoMemorySegment(memory, at, ORDER);
        }
    }
}
