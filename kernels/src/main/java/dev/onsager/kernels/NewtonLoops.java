package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.memoryOf;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LT;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;

/** The loop behind {@link MonotoneNewton}. It calls no helper, as it is past the size at which C2 inlines them. */
final class NewtonLoops {
    private static final double[] LANE_NUMBERS = {0, 1, 2, 3, 4, 5, 6, 7};

    /** A bracket this narrow, relative to the solution's scale, has closed. */
    private static final double CLOSED = 0x1p-50;

    private NewtonLoops() {}

    static boolean step(double a, double b, double tolerance, double bisectAbove, Panel given, Panel state, int count) {
        Strip ms = given.column(0), gs = given.column(1), hs = given.column(2);
        Strip ss = state.column(0), lows = state.column(1), highs = state.column(2), outs = state.column(3);
        MemorySegment mMemory = memoryOf(ms), gMemory = memoryOf(gs), hMemory = memoryOf(hs);
        MemorySegment sMemory = memoryOf(ss), outMemory = memoryOf(outs);
        MemorySegment lowMemory = memoryOf(lows), highMemory = memoryOf(highs);
        DoubleVector lanes = DoubleVector.fromArray(D, LANE_NUMBERS, 0), one = DoubleVector.broadcast(D, 1);
        DoubleVector unsolved = DoubleVector.zero(D);
        double inverse = 1 / a;
        for (int i = 0; i < count * Double.BYTES; i += BYTES) {
            DoubleVector m = DoubleVector.fromMemorySegment(D, mMemory, i, ORDER);
            DoubleVector g = DoubleVector.fromMemorySegment(D, gMemory, i, ORDER);
            DoubleVector h =
                    DoubleVector.fromMemorySegment(D, hMemory, i, ORDER).abs();
            DoubleVector s = DoubleVector.fromMemorySegment(D, sMemory, i, ORDER);
            DoubleVector low = DoubleVector.fromMemorySegment(D, lowMemory, i, ORDER);
            DoubleVector high = DoubleVector.fromMemorySegment(D, highMemory, i, ORDER);
            DoubleVector f = s.mul(a).add(g.mul(b)).sub(m);
            DoubleVector perSlope = one.div(h.mul(b).add(a));
            // The left side rises at least as fast as a·s, so the root lies between s and this.
            DoubleVector reach = s.sub(f.mul(inverse));
            VectorMask<Double> above = f.compare(GT, 0.0);
            DoubleVector newLow = s.blend(reach, above), newHigh = reach.blend(s, above);
            low = low.blend(newLow, newLow.compare(GT, low));
            high = high.blend(newHigh, newHigh.compare(LT, high));
            DoubleVector step = f.mul(perSlope), next = s.sub(step), size = step.abs();
            DoubleVector scale = s.abs().add(m.abs().mul(perSlope));
            // Where g has overflowed the step is NaN, which is then neither small nor inside the bracket.
            VectorMask<Double> small = size.compare(LE, scale.mul(tolerance));
            VectorMask<Double> inside = next.compare(GE, low).and(next.compare(LE, high));
            // A huge b makes the first bracket far wider than any root, so it is searched outward from s before it is
            // halved.
            DoubleVector toMiddle = low.add(high).mul(0.5).sub(s);
            DoubleVector limit =
                    s.abs().add(m.abs().mul(inverse)).mul(4).add(toMiddle.abs().mul(0x1p-30));
            toMiddle = toMiddle.blend(limit, toMiddle.compare(GT, limit));
            toMiddle = toMiddle.blend(limit.neg(), toMiddle.compare(LT, limit.neg()));
            next = s.add(toMiddle).blend(next, small.or(inside.and(size.compare(LE, bisectAbove))));
            VectorMask<Double> closed = high.sub(low).compare(LE, scale.mul(CLOSED));
            VectorMask<Double> padding = lanes.compare(GE, (double) (count - (i >> 3)));
            unsolved = one.blend(unsolved, small.or(closed).or(padding));
            next.intoMemorySegment(sMemory, i, ORDER);
            low.intoMemorySegment(lowMemory, i, ORDER);
            high.intoMemorySegment(highMemory, i, ORDER);
            // This is g + h·(Newton's step), in a form that does not cancel where b·h is large.
            g.mul(a).add(h.mul(m.sub(s.mul(a)))).mul(perSlope).intoMemorySegment(outMemory, i, ORDER);
        }
        return !unsolved.compare(GT, 0.0).anyTrue();
    }
}
