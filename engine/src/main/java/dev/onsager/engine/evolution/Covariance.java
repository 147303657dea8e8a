package dev.onsager.engine.evolution;

import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.HeapVectors;
import java.util.Arrays;
import java.util.List;

/** The entries of one direction's Σ on one population. */
@FunctionalInterface
interface Covariance {
    /** Σₛₜ for s ≤ t; NaN if that pair does not matter and was not computed. */
    double at(int s, int t);

    static Covariance whole(double[][] omegaColumns) {
        return (s, t) -> HeapVectors.dot(omegaColumns[s], 0, omegaColumns[t], 0, s + 1);
    }

    /** Column t holds Σₛₜ for each s in {@code places[t]}, which ascend. */
    static Covariance sparse(int[][] places, double[][] columns) {
        return (s, t) -> {
            int place = Arrays.binarySearch(places[t], s);
            return place < 0 ? Double.NaN : columns[t][place];
        };
    }

    static Covariance mean(List<Covariance> all) {
        return (s, t) -> {
            double sum = 0;
            for (Covariance one : all) {
                sum += one.at(s, t);
            }
            return sum / all.size();
        };
    }

    /** The magnitude of the correlation, for s ≤ t. */
    default double overlap(int s, int t) {
        return Math.abs(at(s, t)) / Math.sqrt(at(s, s)) / Math.sqrt(at(t, t));
    }

    /** The standard deviation of the sum of each weight times the product at the same place. */
    default double norm(int[] places, Coordinates weights) {
        double square = 0;
        for (int t = 0; t < places.length; t++) {
            for (int s = 0; s <= t; s++) {
                square += (s == t ? 1 : 2) * weights.get(s) * weights.get(t) * at(places[s], places[t]);
            }
        }
        return Math.sqrt(Math.max(0, square));
    }
}
