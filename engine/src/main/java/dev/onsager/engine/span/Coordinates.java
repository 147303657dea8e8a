package dev.onsager.engine.span;

import dev.onsager.kernels.HeapVectors;
import java.util.Arrays;
import java.util.List;

/** Algebra on coordinates in a growing basis. Arrays may differ in length: missing entries are 0. */
public final class Coordinates {
    private Coordinates() {}

    public static double dot(double[] x, double[] y) {
        return HeapVectors.dot(x, 0, y, 0, Math.min(x.length, y.length));
    }

    public static double norm(double[] x) {
        double norm = Math.sqrt(dot(x, x));
        if (norm < 0x1p-400) {
            // The squares have underflowed.
            double[] scaled = times(0x1p600, x);
            return Math.sqrt(dot(scaled, scaled)) * 0x1p-600;
        }
        return norm;
    }

    public static double[] times(double a, double[] x) {
        return plus(new double[0], a, x);
    }

    /** x + a·y. */
    public static double[] plus(double[] x, double a, double[] y) {
        double[] sum = Arrays.copyOf(x, Math.max(x.length, y.length));
        HeapVectors.addMultiple(a, y, 0, sum, 0, y.length);
        return sum;
    }

    /** The inner product of each vector with x. */
    public static double[] dots(List<double[]> vectors, double[] x) {
        double[] dots = new double[vectors.size()];
        for (int i = 0; i < dots.length; i++) {
            dots[i] = dot(vectors.get(i), x);
        }
        return dots;
    }

    /** start + a·Σ weights[i]·vectors[i]. */
    public static double[] plus(double[] start, double a, List<double[]> vectors, double[] weights) {
        int count = Math.min(vectors.size(), weights.length);
        int length = start.length;
        for (int i = 0; i < count; i++) {
            length = weights[i] == 0 ? length : Math.max(length, vectors.get(i).length);
        }
        double[] sum = Arrays.copyOf(start, length);
        for (int i = 0; i < count; i++) {
            if (weights[i] != 0) {
                HeapVectors.addMultiple(a * weights[i], vectors.get(i), 0, sum, 0, vectors.get(i).length);
            }
        }
        return sum;
    }

    public static double[] combination(List<double[]> vectors, double[] weights) {
        return plus(new double[0], 1, vectors, weights);
    }

    public static double[] append(double[] x, double last) {
        double[] longer = Arrays.copyOf(x, x.length + 1);
        longer[x.length] = last;
        return longer;
    }

    /** The vector that is {@code value} at one place. */
    public static double[] unit(int place, double value) {
        return append(new double[place], value);
    }

    /** R⁻¹x for an upper triangular R given by columns. A zero on the diagonal gives a zero in the result. */
    public static double[] solve(List<double[]> columns, double[] x) {
        double[] solution = x.clone();
        solveAll(columns, List.of(solution));
        return solution;
    }

    /** Overwrites each x with R⁻¹x. A long run's R is far larger than the cache, so it is read only once. */
    static void solveAll(List<double[]> columns, List<double[]> vectors) {
        for (int j = longest(vectors) - 1; j >= 0; j--) {
            double[] column = columns.get(j);
            for (double[] x : vectors) {
                if (j < x.length && x[j] != 0) {
                    x[j] = column[j] == 0 ? 0 : x[j] / column[j];
                    HeapVectors.addMultiple(-x[j], column, 0, x, 0, j);
                }
            }
        }
    }

    static int longest(List<double[]> vectors) {
        int longest = 0;
        for (double[] vector : vectors) {
            longest = Math.max(longest, vector.length);
        }
        return longest;
    }

    /** Overwrites entries {@code from} to {@code to - 1} of each x with those of R⁻ᵀx, given the earlier ones. */
    public static void solveTransposed(List<double[]> columns, int from, int to, double[]... vectors) {
        for (int j = from; j < to; j++) {
            double[] column = columns.get(j);
            for (double[] x : vectors) {
                x[j] = (x[j] - HeapVectors.dot(column, 0, x, 0, j)) / column[j];
            }
        }
    }
}
