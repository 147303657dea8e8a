package dev.onsager.bench.kernels;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The probe of peak FMA. Its name brings it under the flag against inlining, without which it can run at half speed.
 */
final class PeakLoops {
    private static final VectorSpecies<Double> D = DoubleVector.SPECIES_PREFERRED;
    private static final int CHAINS = 12;
    private static final int STEPS = 4096;

    /** Of one call. */
    static final double FLOPS = 2.0 * D.length() * CHAINS * STEPS;

    private PeakLoops() {}

    /** Twelve independent chains cover the latency of two or three units, and fit in sixteen registers. */
    static double multiplyAndAdd(double factor) {
        DoubleVector x = DoubleVector.broadcast(D, factor);
        DoubleVector a = x.add(x), b = a.add(x), c = b.add(x), d = c.add(x), e = d.add(x), f = e.add(x);
        DoubleVector g = f.add(x), h = g.add(x), i = h.add(x), j = i.add(x), k = j.add(x), l = k.add(x);
        for (int step = 0; step < STEPS; step++) {
            a = x.fma(x, a);
            b = x.fma(x, b);
            c = x.fma(x, c);
            d = x.fma(x, d);
            e = x.fma(x, e);
            f = x.fma(x, f);
            g = x.fma(x, g);
            h = x.fma(x, h);
            i = x.fma(x, i);
            j = x.fma(x, j);
            k = x.fma(x, k);
            l = x.fma(x, l);
        }
        DoubleVector half = a.add(b).add(c).add(d).add(e).add(f);
        return half.add(g).add(h).add(i).add(j).add(k).add(l).reduceLanes(VectorOperators.ADD);
    }
}
