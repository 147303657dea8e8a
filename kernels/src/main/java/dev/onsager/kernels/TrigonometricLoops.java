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
import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/** Sine and cosine, by Cody and Waite's reduction to a quarter period, and the arctangent. Uses the buffers t0 to t3. */
final class TrigonometricLoops {
    /** Up to here the multiple of π/2 has 20 bits, and its products with the first three parts below are exact. */
    static final double LIMIT = 1e6;

    private static final double[] HALF_PI = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104};

    private TrigonometricLoops() {}

    /** sin(x + quarters · π/2). */
    static void sin(Scratch s, Strip x, long quarters, Strip out, int bytes) {
        reduce(s, x, bytes);
        nearZero(s.t0, s.t2, s.t3, bytes);
        pickQuadrant(s, quarters, out, bytes);
    }

    private static void reduce(Scratch s, Strip x, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0), t1 = memoryOf(s.t1);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector v = load(xMemory, i);
            DoubleVector rounded = v.mul(2 / Math.PI).add(ExponentialLoops.ROUNDER);
            DoubleVector k = rounded.sub(ExponentialLoops.ROUNDER);
            DoubleVector r = v.sub(k.mul(HALF_PI[0])).sub(k.mul(HALF_PI[1]));
            store(r.sub(k.mul(HALF_PI[2]).add(k.mul(HALF_PI[3]))), t0, i);
            store(rounded, t1, i);
        }
    }

    private static void pickQuadrant(Scratch s, long quarters, Strip out, int bytes) {
        MemorySegment t1 = memoryOf(s.t1), t2 = memoryOf(s.t2), t3 = memoryOf(s.t3), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            LongVector quadrant = load(t1, i).reinterpretAsLongs().add(quarters);
            LongVector sin = load(t2, i).reinterpretAsLongs(), cos = load(t3, i).reinterpretAsLongs();
            LongVector size = cos.sub(sin).and(quadrant.and(1L).neg()).add(sin);
            store(size.lanewise(XOR, quadrant.and(2L).lanewise(LSHL, 62)).reinterpretAsDoubles(), outMemory, i);
        }
    }

    /** Both functions for angles within π/4 of 0. */
    static void nearZero(Strip angle, Strip sin, Strip cos, int bytes) {
        MemorySegment angleMemory = memoryOf(angle), sinMemory = memoryOf(sin), cosMemory = memoryOf(cos);
        double[] a = Polynomials.SIN, b = Polynomials.COS;
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector r = load(angleMemory, i), z = r.mul(r);
            DoubleVector p = fma(fma(DoubleVector.broadcast(D, a[0]), z, a[1]), z, a[2]);
            p = fma(fma(fma(fma(p, z, a[3]), z, a[4]), z, a[5]), z.mul(r), r);
            DoubleVector q = fma(fma(fma(DoubleVector.broadcast(D, b[0]), z, b[1]), z, b[2]), z, b[3]);
            q = fma(fma(fma(fma(q, z, b[4]), z, b[5]), z, b[6]), z, 1.0);
            p.intoMemorySegment(sinMemory, i, ORDER);
            q.intoMemorySegment(cosMemory, i, ORDER);
        }
    }

    /** Above 1, arctan|x| = π/2 − arctan(1/|x|). */
    static void arctan(Scratch s, Strip x, Strip out, int bytes) {
        withinOne(s, x, bytes);
        ArithmeticLoops.polynomial(Polynomials.ARCTAN, s.t1, s.t2, bytes);
        finishArctan(s, x, out, bytes);
        ArithmeticLoops.takeSign(x, 1, out, bytes);
    }

    private static void withinOne(Scratch s, Strip x, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0), t1 = memoryOf(s.t1);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector size = load(xMemory, i).abs(), r = ifLess(all(1), size, all(1).div(size), size);
            store(r, t0, i);
            store(r.mul(r), t1, i);
        }
    }

    private static void finishArctan(Scratch s, Strip x, Strip out, int bytes) {
        MemorySegment xMemory = memoryOf(x), t0 = memoryOf(s.t0), t2 = memoryOf(s.t2), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector r = load(t0, i),
                    angle = load(t2, i).mul(r).mul(r).mul(r).add(r);
            DoubleVector rest = angle.neg().add(Math.PI / 2);
            ifLess(all(1), load(xMemory, i).abs(), rest, angle).intoMemorySegment(outMemory, i, ORDER);
        }
    }
}
