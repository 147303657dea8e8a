package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.fma;

import jdk.incubator.vector.DoubleVector;

/** The loops behind {@link HeapVectors}. */
final class HeapLoops {

    private HeapLoops() {}

    /**
     * Replaces {@code count} stored vectors by their {@code count} sums, added pairwise; {@code reduceLanes} may change
     * its order once compiled. Overwrites up to {@code count} vectors, rounded up to a multiple of eight.
     */
    static void sumLanes(double[] vectors, int count) {
        if (COUNT < 8) {
            // Only AVX-512 can pick lanes from two vectors at once; elsewhere that call boxes them.
            for (int i = 0; i < count; i++) {
                double pair = vectors[COUNT * i] + vectors[COUNT * i + 1];
                vectors[i] = COUNT == 2 ? pair : pair + (vectors[COUNT * i + 2] + vectors[COUNT * i + 3]);
            }
            return;
        }
        DoubleVector even = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 0),
                odd = DoubleVector.fromArray(D, Lanes.EVEN_THEN_ODD, 8);
        int sums = (count + COUNT - 1) & -COUNT;
        for (int length = sums * COUNT / 2; length >= sums && sums > 0; length /= 2) {
            for (int i = 0; i < length; i += COUNT) {
                DoubleVector a = DoubleVector.fromArray(D, vectors, 2 * i);
                DoubleVector b = DoubleVector.fromArray(D, vectors, 2 * i + COUNT);
                even.selectFrom(a, b).add(odd.selectFrom(a, b)).intoArray(vectors, i);
            }
        }
    }

    static double dot(double[] x, int xFrom, double[] y, int yFrom, int count) {
        DoubleVector even = DoubleVector.zero(D), odd = even;
        int whole = count & -(2 * COUNT);
        for (int i = 0; i < whole; i += 2 * COUNT) {
            even = fma(DoubleVector.fromArray(D, x, xFrom + i), DoubleVector.fromArray(D, y, yFrom + i), even);
            odd = fma(
                    DoubleVector.fromArray(D, x, xFrom + i + COUNT),
                    DoubleVector.fromArray(D, y, yFrom + i + COUNT),
                    odd);
        }
        double sum = Lanes.sum(even.add(odd));
        for (int i = whole; i < count; i++) {
            sum = fma(x[xFrom + i], y[yFrom + i], sum);
        }
        return sum;
    }

    static void addMultiple(double a, double[] x, int xFrom, double[] y, int yFrom, int count) {
        DoubleVector as = DoubleVector.broadcast(D, a);
        int whole = count & -COUNT;
        for (int i = 0; i < whole; i += COUNT) {
            fma(DoubleVector.fromArray(D, x, xFrom + i), as, DoubleVector.fromArray(D, y, yFrom + i))
                    .intoArray(y, yFrom + i);
        }
        for (int i = whole; i < count; i++) {
            y[yFrom + i] = fma(x[xFrom + i], a, y[yFrom + i]);
        }
    }
}
