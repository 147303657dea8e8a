package dev.onsager.study;

import static java.lang.Math.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealVector;
import org.hipparchus.util.MathArrays;

/**
 * The thresholds at growing horizons T, and their limit. The distance to the limit falls as 1/T² at a saddle-node, as
 * (a + b·ln T)/T where a fixed point loses its stability, and geometrically elsewhere.
 */
final class Crossings {
    /** The condition changes at this value of the parameter after so many steps, which need not be whole. */
    record Crossing(double steps, double value) {}

    /** Terms of the model above, in the order in which they join it as there are more crossings. */
    private static final List<DoubleUnaryOperator> MODEL =
            List.of(_ -> 1, t -> 1 / t, t -> 1 / (t * t), t -> log(t) / t);

    /** A model that fits as well, and differs as much as the first can be wrong. */
    private static final List<DoubleUnaryOperator> RIVAL =
            List.of(_ -> 1, t -> 1 / t, t -> 1 / (t * t), t -> Math.pow(t, -1.5));

    /** Estimates that approach their limit more slowly than by this factor a doubling are taken to go no slower. */
    private static final double SLOWEST = 0.9;

    /** The model is trusted to put the limit up to this many times the latest shift beyond the latest crossing. */
    private static final double FURTHEST = SLOWEST / (1 - SLOWEST);

    private final List<Crossing> all = new ArrayList<>();

    void add(Crossing crossing) {
        all.add(crossing);
    }

    List<Crossing> all() {
        return all;
    }

    /** How far the latest crossing is from the one before; infinite if it is the first. */
    double shift() {
        return all.size() < 2 ? Double.POSITIVE_INFINITY : Math.abs(shift(all.size()));
    }

    /** The threshold at a horizon, from the crossings nearest to it. */
    double at(double steps) {
        int earlier =
                (int) all.stream().filter(crossing -> crossing.steps < steps).count();
        return earlier == all.size()
                ? beyond(MODEL, earlier, steps)
                : fit(MODEL, Math.min(all.size(), earlier + 2), steps);
    }

    double limit() {
        return limit(MODEL, all.size());
    }

    /** Infinite until there are two crossings. */
    double error() {
        int count = all.size();
        if (count < 3) {
            return Search.BIAS_PER_SHIFT * shift();
        }
        // The plain bound covers the rest of a geometric series of shifts, even if the model explains none of it.
        double ratio = Math.min(SLOWEST, Math.abs(shift(count) / (shift(count - 1) + Double.MIN_NORMAL)));
        double plain = shift() * Math.max(1, ratio / (1 - ratio)) + Math.abs(limit() - all.getLast().value);
        if (count <= MODEL.size()) {
            return Math.max(plain, Search.BIAS_PER_SHIFT * shift());
        }
        // Each fit is at least four times as near as the one before, so a third of their difference is left.
        double change = Math.abs(limit() - limit(MODEL, count - 1)), rival = Math.abs(limit() - limit(RIVAL, count));
        // Shifts that fall by less than a third are outside both models, whose estimates then creep as well.
        double creep = ratio > 2.0 / 3 ? Search.BIAS_PER_SHIFT * ratio / (1 - ratio) : 1;
        return Math.min(plain, creep * Math.max(change / 3, rival));
    }

    private double shift(int count) {
        return all.get(count - 1).value - all.get(count - 2).value;
    }

    private double limit(List<DoubleUnaryOperator> model, int count) {
        // With fewer crossings than terms, a fit would only guess.
        return count < model.size() ? all.get(count - 1).value : beyond(model, count, Double.MAX_VALUE);
    }

    /** A threshold keeps moving the same way, though a fit to geometric convergence would turn it back. */
    private double beyond(List<DoubleUnaryOperator> model, int count, double steps) {
        double last = all.get(count - 1).value;
        return count < 2 || shift(count) == 0
                ? last
                : last + shift(count) * Math.clamp((fit(model, count, steps) - last) / shift(count), 0, FURTHEST);
    }

    /** The model through the latest of the first {@code count} crossings. */
    private double fit(List<DoubleUnaryOperator> model, int count, double steps) {
        int size = Math.min(count, model.size());
        Crossing last = all.get(count - 1);
        double[][] terms = new double[size][];
        double[] values = new double[size];
        for (int i = 0; i < size; i++) {
            Crossing crossing = all.get(count - size + i);
            terms[i] = terms(model, size, crossing.steps / last.steps);
            values[i] = crossing.value - last.value;
        }
        RealVector weights = new QRDecomposition(MatrixUtils.createRealMatrix(terms))
                .getSolver()
                .solve(MatrixUtils.createRealVector(values));
        return last.value + MathArrays.linearCombination(weights.toArray(), terms(model, size, steps / last.steps));
    }

    private static double[] terms(List<DoubleUnaryOperator> model, int count, double steps) {
        return model.stream()
                .limit(count)
                .mapToDouble(term -> term.applyAsDouble(steps))
                .toArray();
    }
}
