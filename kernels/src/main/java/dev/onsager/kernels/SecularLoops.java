package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.D;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.fma;
import static dev.onsager.kernels.Lanes.offHeap;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;

/**
 * The loops behind {@link SecularEquation}. The distance between two poles is the difference of their values times the
 * sum of their cofactors. A cofactor is the value itself where the poles are squares, and otherwise ½.
 */
final class SecularLoops {
    /** From index {@code COUNT - k} on, a vector with 1 in lane k. */
    private static final double[] UNIT = IntStream.rangeClosed(0, 2 * COUNT)
            .mapToDouble(i -> i == COUNT ? 1 : 0)
            .toArray();

    static final class Poles {
        double[] values = {}, cofactors = {}, z = {}, numerators = {};

        void allocate(int length) {
            values = new double[length];
            cofactors = new double[length];
            z = new double[length];
            numerators = new double[length];
        }
    }

    /** Each point is a pole and an offset from it. */
    static final class Points {
        double[] values = {}, cofactors = {}, offsets = {};

        void allocate(int length) {
            values = new double[length];
            cofactors = new double[length];
            offsets = new double[length];
        }
    }

    /** For each point, the terms of f from the poles on its left and on its right, and their derivatives. */
    static final class Sums {
        double[] left = {}, right = {}, leftSlope = {}, rightSlope = {};

        void allocate(int length) {
            left = new double[length];
            right = new double[length];
            leftSlope = new double[length];
            rightSlope = new double[length];
        }
    }

    private SecularLoops() {}

    static void evaluate(Poles poles, int count, Points points, int pointCount, Sums sums) {
        double[] values = poles.values, cofactors = poles.cofactors, z = poles.z;
        DoubleVector one = DoubleVector.broadcast(D, 1);
        for (int i = 0; i < pointCount; i += COUNT) {
            DoubleVector origin = DoubleVector.fromArray(D, points.values, i),
                    cofactor = DoubleVector.fromArray(D, points.cofactors, i);
            DoubleVector offset = DoubleVector.fromArray(D, points.offsets, i);
            DoubleVector left = DoubleVector.zero(D), right = left, leftSlope = left, rightSlope = left;
            for (int j = 0; j < count; j++) {
                DoubleVector gap =
                        DoubleVector.broadcast(D, values[j]).sub(origin).mul(cofactor.add(cofactors[j]));
                DoubleVector inverse = one.div(gap.sub(offset)), half = inverse.mul(z[j] * z[j] / 2), size = half.abs();
                // A term's sign is its side, so one of these is the term and the other is 0.
                DoubleVector ifLeft = half.sub(size), ifRight = half.add(size);
                left = ifLeft.add(left);
                right = ifRight.add(right);
                leftSlope = fma(ifLeft, inverse, leftSlope);
                rightSlope = fma(ifRight, inverse, rightSlope);
            }
            left.intoArray(sums.left, i);
            right.intoArray(sums.right, i);
            leftSlope.intoArray(sums.leftSlope, i);
            rightSlope.intoArray(sums.rightSlope, i);
        }
    }

    /** Löwner's formula zⱼ² = Πᵢ(λᵢ − pⱼ) / Πᵢ(pᵢ − pⱼ), where the second product leaves out i = j. */
    static void fitSquares(Poles poles, int[] places, int count, Points roots, double[] squares) {
        for (int j = 0; j < count; j += COUNT) {
            DoubleVector value = DoubleVector.fromArray(D, poles.values, j),
                    cofactor = DoubleVector.fromArray(D, poles.cofactors, j);
            DoubleVector product = DoubleVector.broadcast(D, 1);
            for (int i = 0; i < count; i++) {
                int place = places[i], unit = (place & -COUNT) == j ? COUNT + j - place : 0;
                DoubleVector fromRoot = value.sub(roots.values[i])
                        .mul(cofactor.add(roots.cofactors[i]))
                        .sub(roots.offsets[i]);
                DoubleVector fromPole = value.sub(poles.values[place]).mul(cofactor.add(poles.cofactors[place]));
                product = fromRoot.div(fromPole.sub(DoubleVector.fromArray(D, UNIT, unit)))
                        .mul(product);
            }
            product.intoArray(squares, j);
        }
    }

    /**
     * Writes the numerators over the poles' distances from root i to column i, and returns the sum of their squares.
     */
    static double writeVector(Poles poles, int count, Points roots, int i, Tile out) {
        MemorySegment memory = offHeap(out.segment);
        double origin = roots.values[i], cofactor = roots.cofactors[i], offset = roots.offsets[i];
        DoubleVector sum = DoubleVector.zero(D);
        int j = 0;
        for (long at = out.column(i), end = at + count * 8L; at < end; at += out.vectorBytes, j += COUNT) {
            DoubleVector gap = DoubleVector.fromArray(D, poles.values, j)
                    .sub(origin)
                    .mul(DoubleVector.fromArray(D, poles.cofactors, j).add(cofactor));
            DoubleVector entry = DoubleVector.fromArray(D, poles.numerators, j).div(gap.sub(offset));
            entry.intoMemorySegment(memory, at, ORDER);
            sum = fma(entry, entry, sum);
        }
        return Lanes.sum(sum);
    }
}
