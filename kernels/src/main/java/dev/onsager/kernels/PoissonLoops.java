package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.all;
import static dev.onsager.kernels.Lanes.ifLess;
import static dev.onsager.kernels.Lanes.load;
import static dev.onsager.kernels.Lanes.memoryOf;
import static dev.onsager.kernels.Lanes.store;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/** Poisson quantiles for small rates, by taking each probability away from u until none is left. Uses t0 to t6. */
final class PoissonLoops {
    private PoissonLoops() {}

    static void quantile(Scratch s, Strip u, Strip rate, Strip out, int bytes) {
        Strip left = s.t4, probability = s.t5;
        int count = bytes / Double.BYTES;
        PanelLoops.affine(0, -1, rate, probability, bytes);
        ExponentialLoops.exp(s, probability, probability, bytes);
        PanelLoops.affine(0, 1, u, -1, probability, left, bytes);
        out.fill(count, 0);
        boolean hasNormals = false;
        for (int i = 0; i < count; i++) {
            if (!Poisson.isOrdinary(u.get(i), rate.get(i))) {
                if (!hasNormals) {
                    ErrorFunctionLoops.normalQuantile(s, u, s.t6, bytes);
                    hasNormals = true;
                }
                out.set(i, Poisson.quantile(u.get(i), rate.get(i), s.t6.get(i)));
                left.set(i, 0);
                probability.set(i, 0);
            }
        }
        for (int k = 1; countUnfinished(left, out, bytes) > 0; k++) {
            takeNext(rate, 1.0 / k, probability, left, bytes);
        }
    }

    /** Adds 1 to each quantile that has some of its u left. */
    private static double countUnfinished(Strip left, Strip out, int bytes) {
        MemorySegment leftMemory = memoryOf(left), outMemory = memoryOf(out);
        DoubleVector zero = all(0), one = all(1), unfinished = all(0);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector step = ifLess(zero, load(leftMemory, i), one, zero);
            store(load(outMemory, i).add(step), outMemory, i);
            unfinished = step.add(unfinished);
        }
        return Lanes.sum(unfinished);
    }

    private static void takeNext(Strip rate, double overK, Strip probability, Strip left, int bytes) {
        MemorySegment rateMemory = memoryOf(rate),
                probabilityMemory = memoryOf(probability),
                leftMemory = memoryOf(left);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector next =
                    load(probabilityMemory, i).mul(load(rateMemory, i)).mul(overK);
            store(next, probabilityMemory, i);
            store(load(leftMemory, i).sub(next), leftMemory, i);
        }
    }
}
