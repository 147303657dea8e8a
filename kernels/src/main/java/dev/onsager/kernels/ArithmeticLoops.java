package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.all;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.ifLess;
import static dev.onsager.kernels.Lanes.load;
import static dev.onsager.kernels.Lanes.memoryOf;
import static dev.onsager.kernels.Lanes.store;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;

/** Arithmetic, comparisons and selection over whole vectors. A NaN argument gives NaN, so that none is swallowed. */
final class ArithmeticLoops {
    private ArithmeticLoops() {}

    static void multiply(Strip x, Strip y, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), yMemory = memoryOf(y), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).mul(load(yMemory, i)), outMemory, i);
        }
    }

    static void divide(Strip x, Strip y, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), yMemory = memoryOf(y), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).div(load(yMemory, i)), outMemory, i);
        }
    }

    static void sqrt(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).sqrt(), outMemory, i);
        }
    }

    static void abs(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).abs(), outMemory, i);
        }
    }

    /** Scales entries that are not negative, and gives each the sign of x. */
    static void takeSign(Strip x, double factor, Strip sizes, int bytes) {
        MemorySegment xMemory = memoryOf(x), sizesMemory = memoryOf(sizes);
        for (int i = 0; i < bytes; i += BYTES) {
            LongVector sign = load(xMemory, i).reinterpretAsLongs().and(Long.MIN_VALUE);
            store(
                    load(sizesMemory, i)
                            .mul(factor)
                            .reinterpretAsLongs()
                            .or(sign)
                            .reinterpretAsDoubles(),
                    sizesMemory,
                    i);
        }
    }

    static void maximum(Strip x, Strip y, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), yMemory = memoryOf(y), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).max(load(yMemory, i)), outMemory, i);
        }
    }

    static void minimum(Strip x, Strip y, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), yMemory = memoryOf(y), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).min(load(yMemory, i)), outMemory, i);
        }
    }

    static void sign(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            ifLess(all(0), v, all(1), ifLess(v, all(0), all(-1), v)).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** Every comparison, as the values it takes where x is below, equal to and above y. */
    static void compare(Strip x, Strip y, double below, double equal, double above, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), yMemory = memoryOf(y), outMemory = memoryOf(out);
        DoubleVector ifBelow = all(below), ifEqual = all(equal), ifAbove = all(above);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector a = load(xMemory, i), b = load(yMemory, i);
            // The minimum is 0 unless there is a NaN.
            DoubleVector neither = a.abs().add(b.abs()).min(0).add(ifEqual);
            ifLess(a, b, ifBelow, ifLess(b, a, ifAbove, neither)).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    static void where(Strip condition, Strip yes, Strip no, Strip out, int bytes) {
        MemorySegment conditionMemory = memoryOf(condition), yesMemory = memoryOf(yes), noMemory = memoryOf(no);
        MemorySegment outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector size = load(conditionMemory, i).abs();
            ifLess(all(0), size, load(yesMemory, i), ifLess(size, all(1), load(noMemory, i), size))
                    .intoMemorySegment(outMemory, i, ORDER);
        }
    }

    static void soft(Strip x, Strip level, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), levelMemory = memoryOf(level), outMemory = memoryOf(out);
        DoubleVector zero = DoubleVector.zero(D);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            DoubleVector excess = v.abs().sub(load(levelMemory, i));
            DoubleVector signed = ifLess(excess, zero, zero, excess)
                    .reinterpretAsLongs()
                    .or(v.reinterpretAsLongs().and(Long.MIN_VALUE))
                    .reinterpretAsDoubles();
            ifLess(zero, v.abs(), signed, signed.mul(0)).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** Adding 2⁵² leaves no bits for a fraction, so the hardware rounds half to even. */
    static void round(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i), size = v.abs();
            DoubleVector rounded = ifLess(size, all(0x1p52), size.add(0x1p52).sub(0x1p52), size);
            ifLess(v, all(0), rounded.neg(), rounded).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /**
     * Writes each lane's sum and sum of squares, and its least and greatest entry as an {@link #ordered} integer.
     * Java's minimum of doubles, which must look for NaN and −0, takes five times as long.
     */
    static void statistics(Strip x, int bytes, double[] sumLanes, long[] extremeLanes) {
        MemorySegment xMemory = memoryOf(x);
        DoubleVector sums = DoubleVector.zero(D), squares = sums;
        LongVector least = LongVector.broadcast(Lanes.L, ordered(Double.doubleToRawLongBits(Double.POSITIVE_INFINITY))),
                greatest = least.not();
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i & -BYTES);
            sums = v.add(sums);
            squares = fma(v, v, squares);
            LongVector bits = v.reinterpretAsLongs();
            LongVector key = bits.lanewise(VectorOperators.ASHR, 63)
                    .lanewise(VectorOperators.LSHR, 1)
                    .lanewise(VectorOperators.XOR, bits);
            least = key.min(least);
            greatest = key.max(greatest);
        }
        sums.intoArray(sumLanes, 0);
        squares.intoArray(sumLanes, Lanes.COUNT);
        least.intoArray(extremeLanes, 0);
        greatest.intoArray(extremeLanes, Lanes.COUNT);
    }

    /** Turns a double's bits into an integer of the same order, and back. */
    static long ordered(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }

    /** Whether every entry lies in [low, high]; false if one is NaN. */
    static boolean allWithin(Strip x, double low, double high, int bytes) {
        MemorySegment xMemory = memoryOf(x);
        DoubleVector one = all(1), lows = all(low), highs = all(high), outside = all(0);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            outside = ifLess(v, lows, one, ifLess(highs, v, one, v.mul(0))).add(outside);
        }
        return Lanes.sum(outside) == 0;
    }

    /**
     * Horner's rule on four vectors at a time, which hides the latency of each step. Runs up to three vectors past
     * {@code bytes}, so both strips must be {@link Scratch} buffers.
     */
    static void polynomial(double[] coefficients, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += 4 * BYTES) {
            DoubleVector x0 = load(xMemory, i), x1 = load(xMemory, i + BYTES);
            DoubleVector x2 = load(xMemory, i + 2 * BYTES), x3 = load(xMemory, i + 3 * BYTES);
            DoubleVector p0 = DoubleVector.broadcast(D, coefficients[0]), p1 = p0, p2 = p0, p3 = p0;
            for (int k = 1; k < coefficients.length; k++) {
                DoubleVector c = DoubleVector.broadcast(D, coefficients[k]);
                p0 = fma(x0, p0, c);
                p1 = fma(x1, p1, c);
                p2 = fma(x2, p2, c);
                p3 = fma(x3, p3, c);
            }
            p0.intoMemorySegment(outMemory, i, ORDER);
            p1.intoMemorySegment(outMemory, i + BYTES, ORDER);
            p2.intoMemorySegment(outMemory, i + 2L * BYTES, ORDER);
            p3.intoMemorySegment(outMemory, i + 3L * BYTES, ORDER);
        }
    }

    /** Four running sums hide the latency of each step. */
    static double dot(MemorySegment x, long xOffset, MemorySegment y, long yOffset, int bytes) {
        MemorySegment xMemory = Lanes.offHeap(x).asSlice(xOffset),
                yMemory = Lanes.offHeap(y).asSlice(yOffset);
        DoubleVector s0 = DoubleVector.zero(D), s1 = s0, s2 = s0, s3 = s0;
        int i = 0;
        for (; i < (bytes & -(4 * BYTES)); i += 4 * BYTES) {
            s0 = fma(load(xMemory, i & -BYTES), load(yMemory, i), s0);
            s1 = fma(load(xMemory, i + BYTES), load(yMemory, i + BYTES), s1);
            s2 = fma(load(xMemory, i + 2 * BYTES), load(yMemory, i + 2 * BYTES), s2);
            s3 = fma(load(xMemory, i + 3 * BYTES), load(yMemory, i + 3 * BYTES), s3);
        }
        // No helpers here, since C2 does not inline them where the profile says that a loop is rare.
        for (; i < bytes; i += BYTES) {
            DoubleVector xs = DoubleVector.fromMemorySegment(D, xMemory, i & -BYTES, ORDER);
            s0 = xs.mul(DoubleVector.fromMemorySegment(D, yMemory, i, ORDER)).add(s0);
        }
        return Lanes.sum(DoubleVector.zero(D).add(s0).add(s1).add(s2).add(s3));
    }

    static void addMultiple(double a, MemorySegment x, MemorySegment y, int bytes) {
        MemorySegment xMemory = Lanes.offHeap(x), yMemory = Lanes.offHeap(y);
        DoubleVector factor = DoubleVector.broadcast(D, a);
        for (int i = 0; i < bytes; i += BYTES) {
            store(fma(load(xMemory, i), factor, load(yMemory, i)), yMemory, i);
        }
    }
}
