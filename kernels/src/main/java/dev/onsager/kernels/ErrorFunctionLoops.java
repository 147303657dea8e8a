package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.all;
import static dev.onsager.kernels.Lanes.ifLess;
import static dev.onsager.kernels.Lanes.load;
import static dev.onsager.kernels.Lanes.memoryOf;
import static dev.onsager.kernels.Lanes.store;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/**
 * The error function and its relatives. The change of variable for erfcx is that of Shepherd and Laframboise (1981),
 * and the one for the quantile follows Giles (2011). Uses the buffers t0 to t6.
 */
final class ErrorFunctionLoops {
    /** Above this, 1 + 2x in erfcx would overflow. */
    static final double LIMIT = 1e300;

    private ErrorFunctionLoops() {}

    static void erf(Scratch s, Strip x, Strip out, int bytes) {
        erfcxOfAbs(s, x, s.t4, bytes);
        ArithmeticLoops.multiply(x, x, s.t5, bytes);
        ArithmeticLoops.polynomial(Polynomials.ERF, s.t5, s.t6, bytes);
        PanelLoops.affine(0, -1, s.t5, s.t5, bytes);
        ExponentialLoops.exp(s, s.t5, s.t5, bytes);
        finishErf(s, x, out, bytes);
    }

    private static void finishErf(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t4 = memoryOf(s.t4), t5 = memoryOf(s.t5), t6 = memoryOf(s.t6);
        MemorySegment outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            DoubleVector far = load(t4, i).mul(load(t5, i)).sub(1.0);
            far = far.abs()
                    .reinterpretAsLongs()
                    .or(v.reinterpretAsLongs().and(Long.MIN_VALUE))
                    .reinterpretAsDoubles();
            ifLess(v.abs(), all(1), v.mul(load(t6, i)), far).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** Below 0, erfcx(x) = 2 exp(x²) − erfcx(−x). */
    static void erfcx(Scratch s, Strip x, Strip out, int bytes) {
        erfcxOfAbs(s, x, s.t4, bytes);
        splitSquare(x, s.t5, s.t6, bytes);
        ExponentialLoops.exp(s, s.t5, s.t5, bytes);
        reflect(s, x, out, bytes);
    }

    private static void reflect(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t4 = memoryOf(s.t4), t5 = memoryOf(s.t5), t6 = memoryOf(s.t6);
        MemorySegment outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector right = load(t4, i);
            DoubleVector left = load(t5, i).mul(load(t6, i)).sub(right);
            ifLess(load(xMemory, i), all(0), left, right).intoMemorySegment(outMemory, i, ORDER);
        }
    }

    /** Φ⁻¹(u), for u at least 2⁻⁵³ from 0 and from 1. */
    static void normalQuantile(Scratch s, Strip u, Strip out, int bytes) {
        tailMass(s, u, bytes);
        ExponentialLoops.log(s, s.t2, s.t2, bytes);
        quantileVariable(s, bytes);
        ArithmeticLoops.polynomial(Polynomials.QUANTILE, s.t2, s.t2, bytes);
        finishQuantile(s, u, out, bytes);
    }

    private static void tailMass(Scratch s, Strip u, int bytes) {
        MemorySegment uMemory = memoryOf(u), t2 = memoryOf(s.t2);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(uMemory, i);
            store(v.mul(4.0).mul(v.neg().add(1.0)), t2, i);
        }
    }

    private static void quantileVariable(Scratch s, int bytes) {
        MemorySegment t2 = memoryOf(s.t2);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(t2, i).neg().add(4.0).sqrt().sub(4.25).mul(1 / 2.25), t2, i);
        }
    }

    private static void finishQuantile(Scratch s, Strip u, Strip out, int bytes) {
        MemorySegment uMemory = memoryOf(u), t2 = memoryOf(s.t2), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(uMemory, i).mul(2.0).sub(1.0).mul(load(t2, i)), outMemory, i);
        }
    }

    private static void erfcxOfAbs(Scratch s, Strip x, Strip out, int bytes) {
        erfcxVariable(s, x, bytes);
        ArithmeticLoops.polynomial(Polynomials.ERFCX, s.t0, s.t0, bytes);
        finishErfcx(s, x, out, bytes);
    }

    private static void erfcxVariable(Scratch s, Strip x, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector size = load(xMemory, i).abs();
            // Written as 2x/(x + 4) − 1, whose rounding error near x = 0 is one half ulp of 1.
            store(size.add(size).div(size.add(4.0)).sub(1.0), t0, i);
        }
    }

    private static void finishErfcx(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(load(t0, i).div(load(xMemory, i).abs().mul(2.0).add(1.0)), outMemory, i);
        }
    }

    /** x² = square + d with an exact square, since exp would magnify its rounding; {@code factor} gets 2 exp(d). */
    private static void splitSquare(Strip x, Strip square, Strip factor, int bytes) {
        MemorySegment xMemory = memoryOf(x), squareMemory = memoryOf(square), factorMemory = memoryOf(factor);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            v = ifLess(v, all(-27), all(-27), v);
            DoubleVector head = v.add(0x1.8p32).sub(0x1.8p32), d = v.sub(head).mul(v.add(head));
            store(head.mul(head), squareMemory, i);
            store(d.mul(1.0 / 3).add(1.0).mul(d).add(2.0).mul(d).add(2.0), factorMemory, i);
        }
    }
}
