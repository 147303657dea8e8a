package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.all;
import static dev.onsager.kernels.Lanes.ifLess;
import static dev.onsager.kernels.Lanes.load;
import static dev.onsager.kernels.Lanes.memoryOf;
import static dev.onsager.kernels.Lanes.store;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/** The hyperbolic functions, written on eˣ − 1 and ln(1 + x) so that they keep their digits near 0. Uses t0 to t4. */
final class HyperbolicLoops {
    /** Beyond this, ln cosh x is |x| − ln 2 to the last digit. */
    static final double STRAIGHT = 20;

    static final double LN_2 = 0x1.62e42fefa39efp-1;

    private HyperbolicLoops() {}

    /** With m = exp|x| − 1, sinh|x| = (m + m/(m + 1))/2. */
    static void sinh(Scratch s, Strip x, Strip out, int bytes) {
        expm1OfAbs(s, x, bytes);
        finishSinh(s.t4, out, bytes);
        ArithmeticLoops.takeSign(x, 0.5, out, bytes);
    }

    private static void finishSinh(Strip ms, Strip out, int bytes) {
        MemorySegment msMemory = memoryOf(ms), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector m = load(msMemory, i);
            store(m.div(m.add(1.0)).add(m), outMemory, i);
        }
    }

    static void cosh(Scratch s, Strip x, Strip out, int bytes) {
        ArithmeticLoops.abs(x, s.t4, bytes);
        ExponentialLoops.exp(s, s.t4, s.t4, bytes);
        finishCosh(s.t4, out, bytes);
    }

    private static void finishCosh(Strip es, Strip out, int bytes) {
        MemorySegment esMemory = memoryOf(es), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector e = load(esMemory, i);
            store(all(1).div(e).add(e).mul(0.5), outMemory, i);
        }
    }

    /** With the same m, cosh x = 1 + m²/(2(m + 1)). */
    static void logcosh(Scratch s, Strip x, Strip out, int bytes) {
        expm1OfAbs(s, x, bytes);
        coshLessOne(s.t4, bytes);
        ExponentialLoops.log1p(s, s.t4, out, bytes);
        straighten(x, out, bytes);
    }

    private static void coshLessOne(Strip ms, int bytes) {
        MemorySegment msMemory = memoryOf(ms);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector m = load(msMemory, i);
            store(m.div(m.add(1.0)).mul(m).mul(0.5), msMemory, i);
        }
    }

    private static void straighten(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector size = load(xMemory, i).abs();
            store(ifLess(size, all(STRAIGHT), load(outMemory, i), size.sub(LN_2)), outMemory, i);
        }
    }

    /** For |x| below 1, where arctanh|x| = ½ ln(1 + 2|x|/(1 − |x|)). */
    static void arctanh(Scratch s, Strip x, Strip out, int bytes) {
        oddsLessOne(x, s.t4, bytes);
        ExponentialLoops.log1p(s, s.t4, out, bytes);
        ArithmeticLoops.takeSign(x, 0.5, out, bytes);
    }

    private static void oddsLessOne(Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector size = load(xMemory, i).abs();
            store(size.add(size).div(size.neg().add(1.0)), outMemory, i);
        }
    }

    private static void expm1OfAbs(Scratch s, Strip x, int bytes) {
        ArithmeticLoops.abs(x, s.t4, bytes);
        ExponentialLoops.expm1(s, s.t4, s.t4, bytes);
    }
}
