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
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/**
 * The exponential, the logarithm and the functions built on them. The lanewise operators of the Vector API are not
 * used, because their bits may change when a loop gets compiled. Uses the buffers t0 to t3.
 */
final class ExponentialLoops {
    /** Adding this rounds to an integer and leaves it in the low bits. */
    static final double ROUNDER = 0x1.8p52;

    /** Up to here, the power of two in eˣ is a finite double. */
    static final double LIMIT = 709;

    private static final double LOG2_E = 0x1.71547652b82fep0;

    /** ln 2 in two parts; the first has 32 bits, so its product with an exponent is exact. */
    private static final double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

    private static final long ONE = Double.doubleToRawLongBits(1);
    private static final long SQRT_HALF = Double.doubleToRawLongBits(Math.sqrt(0.5));
    private static final long MANTISSA = (1L << 52) - 1;

    private ExponentialLoops() {}

    static void exp(Scratch s, Strip x, Strip out, int bytes) {
        splitExp(s, x, 1, 0, -746, 710, bytes);
        scaleByPowerOfTwo(s, out, bytes);
    }

    /** Two half scalings reach the subnormal and the infinite results. */
    private static void scaleByPowerOfTwo(Scratch s, Strip out, int bytes) {
        MemorySegment t0 = memoryOf(s.t0), t1 = memoryOf(s.t1), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            LongVector k = load(t1, i).add(2046.0).reinterpretAsLongs().and(4095L);
            LongVector half = k.lanewise(LSHR, 1);
            DoubleVector scaled =
                    load(t0, i).add(1.0).mul(half.lanewise(LSHL, 52).reinterpretAsDoubles());
            store(scaled.mul(k.sub(half).lanewise(LSHL, 52).reinterpretAsDoubles()), outMemory, i);
        }
    }

    /** For x up to {@link #LIMIT}: 2ᵏp + (2ᵏ − 1), which is p itself near 0. */
    static void expm1(Scratch s, Strip x, Strip out, int bytes) {
        splitExp(s, x, 1, 0, -80, LIMIT, bytes);
        finishExpm1(s, out, bytes);
    }

    private static void finishExpm1(Scratch s, Strip out, int bytes) {
        MemorySegment t0 = memoryOf(s.t0), t1 = memoryOf(s.t1), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector scale =
                    load(t1, i).reinterpretAsLongs().lanewise(LSHL, 52).add(ONE).reinterpretAsDoubles();
            fma(load(t0, i), scale, scale.sub(1.0)).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** With m = exp(−2|x|) − 1, tanh|x| = −m/(m + 2), which keeps its digits near 0. */
    static void tanh(Scratch s, Strip x, Strip out, int bytes) {
        splitExp(s, x, 0, -2, -80, 0, bytes);
        finishTanh(s, x, out, bytes);
    }

    private static void finishTanh(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0), t1 = memoryOf(s.t1), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector scale =
                    load(t1, i).reinterpretAsLongs().lanewise(LSHL, 52).add(ONE).reinterpretAsDoubles();
            DoubleVector m = fma(load(t0, i), scale, scale.sub(1.0));
            DoubleVector size = m.div(m.add(2.0)).abs();
            ifLess(load(xMemory, i), all(0), size.neg(), size).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    static void sigmoid(Scratch s, Strip x, Strip out, int bytes) {
        expOfMinusAbs(s, x, bytes);
        finishSigmoid(s, x, out, bytes);
    }

    private static void finishSigmoid(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t2 = memoryOf(s.t2), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector e = load(t2, i);
            ifLess(all(0), load(xMemory, i), all(1), e).div(e.add(1.0)).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    static void softplus(Scratch s, Strip x, Strip out, int bytes) {
        expOfMinusAbs(s, x, bytes);
        log1p(s, s.t2, out, bytes);
        addPositivePart(x, out, bytes);
    }

    private static void addPositivePart(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            store(load(outMemory, i).add(ifLess(v, all(0), all(0), v)), outMemory, i);
        }
    }

    /** For normal positive x. */
    static void log(Scratch s, Strip x, Strip out, int bytes) {
        splitLog(x, s.t0, s.t1, bytes);
        finishLog(s.t0, s.t1, out, bytes);
    }

    /** For finite x above −1: ln(u) for u = 1 + x rounded, plus the first-order effect of that rounding. */
    static void log1p(Scratch s, Strip x, Strip out, int bytes) {
        PanelLoops.affine(1, 1, x, s.t3, bytes);
        log(s, s.t3, out, bytes);
        undoRounding(s, x, out, bytes);
    }

    private static void undoRounding(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t3 = memoryOf(s.t3), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector u = load(t3, i);
            store(load(outMemory, i).add(load(xMemory, i).sub(u.sub(1.0)).div(u)), outMemory, i);
        }
    }

    /** For normal positive x. */
    static void power(Scratch s, Strip x, Strip y, Strip out, int bytes) {
        log(s, x, s.t2, bytes);
        ArithmeticLoops.multiply(s.t2, y, s.t2, bytes);
        exp(s, s.t2, out, bytes);
    }

    private static void expOfMinusAbs(Scratch s, Strip x, int bytes) {
        minusAbs(s, x, bytes);
        exp(s, s.t2, s.t2, bytes);
    }

    private static void minusAbs(Scratch s, Strip x, int bytes) {
        MemorySegment xMemory = memoryOf(x), t2 = memoryOf(s.t2);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(xMemory, i).abs().neg(), t2, i);
        }
    }

    /**
     * Writes exp(y) as 2ᵏ(1 + p), with p in t0 and k + ROUNDER in t1, for y = a·x or b·|x| clamped to [low, high].
     * Exactly one of a and b is 0.
     */
    private static void splitExp(Scratch s, Strip x, double a, double b, double low, double high, int bytes) {
        reduceExp(s, x, a, b, low, high, bytes);
        expm1NearZero(s.t0, bytes);
    }

    private static void reduceExp(Scratch s, Strip x, double a, double b, double low, double high, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0), t1 = memoryOf(s.t1);
        long keptBits = a == 0 ? Long.MAX_VALUE : -1;
        DoubleVector lows = all(low), highs = all(high);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector y = load(xMemory, i)
                    .reinterpretAsLongs()
                    .and(keptBits)
                    .reinterpretAsDoubles()
                    .mul(a + b);
            y = ifLess(y, lows, lows, ifLess(highs, y, highs, y));
            DoubleVector rounded = y.mul(LOG2_E).add(ROUNDER), k = rounded.sub(ROUNDER);
            rounded.intoMemorySegment(t1, i, ORDER);
            y.sub(k.mul(LN2_HIGH)).sub(k.mul(LN2_LOW)).intoMemorySegment(t0, i, ORDER);
        }
    }

    private static void expm1NearZero(Strip x, int bytes) {
        MemorySegment xMemory = memoryOf(x);
        double[] c = Polynomials.EXP;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector r = load(xMemory, i);
            DoubleVector p = fma(fma(fma(DoubleVector.broadcast(D, c[0]), r, c[1]), r, c[2]), r, c[3]);
            p = fma(fma(fma(fma(p, r, c[4]), r, c[5]), r, c[6]), r, c[7]);
            p = fma(fma(fma(p, r, c[8]), r, c[9]), r, c[10]);
            fma(p, r.mul(r), r).intoMemorySegment(xMemory, i, ORDER);
        }
    }

    /** x = 2ᵏ(1 + f) with 1 + f in [√½, √2). */
    private static void splitLog(Strip x, Strip f, Strip k, int bytes) {
        MemorySegment xMemory = memoryOf(x), fMemory = memoryOf(f), kMemory = memoryOf(k);
        for (int i = 0; i < bytes; i += BYTES) {
            LongVector bits = load(xMemory, i).reinterpretAsLongs().add(ONE - SQRT_HALF);
            store(bits.and(MANTISSA).add(SQRT_HALF).reinterpretAsDoubles().sub(1.0), fMemory, i);
            // AVX2 cannot convert longs to doubles, so the exponent goes into the low bits of 2⁵².
            store(
                    bits.lanewise(LSHR, 52)
                            .or(0x433L << 52)
                            .reinterpretAsDoubles()
                            .sub(0x1p52 + 1023),
                    kMemory,
                    i);
        }
    }

    /** ln(1 + f) = 2 atanh(s) with s = f/(2 + f), arranged as f − s(f − R) so that the leading term is exact. */
    private static void finishLog(Strip fs, Strip ks, Strip out, int bytes) {
        MemorySegment fsMemory = memoryOf(fs), ksMemory = memoryOf(ks), outMemory = memoryOf(out);
        double[] c = Polynomials.LOG;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector f = load(fsMemory, i), k = load(ksMemory, i);
            DoubleVector s = f.div(f.add(2.0)), z = s.mul(s);
            DoubleVector p = fma(fma(fma(DoubleVector.broadcast(D, c[0]), z, c[1]), z, c[2]), z, c[3]);
            p = fma(fma(fma(p, z, c[4]), z, c[5]), z, c[6]);
            DoubleVector small = s.mul(p.mul(z).sub(f)).add(k.mul(LN2_LOW));
            small.add(f).add(k.mul(LN2_HIGH)).intoMemorySegment(outMemory, i, ORDER);
        }
    }
}
