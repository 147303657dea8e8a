package dev.onsager.engine.evolution;

import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.HeapVectors;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/** Pools the populations' Σ and b, and judges them by their spread. */
final class Pooling {
    /** An Onsager term is undetermined if its error is this share of the product, and many times that of all of Ω·b. */
    private static final double UNDETERMINED = 0.05, AMPLIFIED = 10;

    private static final String CANNOT_TELL =
            "debiased cannot tell its Onsager term from the term of a plain product, which stays, since the two had almost the same operand; add measured=True";

    final Map<String, Evolution> evolution = new LinkedHashMap<>();

    private final Scratchpad pad;
    private final Plan plan;
    private final List<Outcome> outcomes;
    private double squaredSpread;

    Pooling(Scratchpad pad, Plan plan, List<Outcome> outcomes) {
        this.pad = pad;
        this.plan = plan;
        this.outcomes = outcomes;
        plan.products().keySet().forEach(direction -> evolution.put(direction.name(), pool(direction)));
    }

    /** Measures the spread, and fails if an Onsager term is undetermined. */
    Pooling judged() {
        plan.products().forEach((direction, products) -> {
            double[][] omega = pooled(direction.opposite()).omegaColumns();
            CoordinateList across = CoordinateList.of(pad, omega, omega.length);
            Covariance own = Outcome.pooledCovariance(outcomes, direction),
                    opposite = Outcome.pooledCovariance(outcomes, direction.opposite());
            int[][] places = pooled(direction).bPlaces();
            for (int t = 0; t < products.size(); t++) {
                IntPredicate isRemoved = plan.removedTerms(direction, t);
                try (var _ = pad.scope()) {
                    if (places == null) {
                        addSpreadOfOmega(direction, t);
                        judge(direction, t, own, isRemoved, b -> across.times(b).norm());
                    } else if (!Arrays.stream(places[t]).allMatch(isRemoved)) {
                        int[] causes = places[t];
                        judge(direction, t, own, i -> isRemoved.test(causes[i]), b -> opposite.norm(causes, b));
                    }
                }
            }
        });
        return this;
    }

    /** The standard error of the comparison process's columns, as the populations' spread in Ω and in Ω·b shows it. */
    double couplingNoise() {
        double noise = Math.sqrt(squaredSpread / outcomes.size() / (outcomes.size() - 1));
        return Double.isFinite(noise) ? noise : Double.MAX_VALUE;
    }

    private void addSpreadOfOmega(Direction direction, int t) {
        Coordinates omega = pad.of(pooled(direction).omegaColumns()[t]);
        for (Outcome outcome : outcomes) {
            Coordinates difference =
                    pad.of(outcome.evolution(direction).omegaColumns()[t]).minus(omega);
            squaredSpread += (double) direction.rows() * difference.dot(difference);
        }
    }

    /** {@code norm} gives the size of the memory term that has some coefficients. */
    private void judge(
            Direction direction, int t, Covariance sigma, IntPredicate isRemoved, ToDoubleFunction<Coordinates> norm) {
        Coordinates b = pad.of(pooled(direction).bColumns()[t]);
        double gain = direction.opposite().gain(), removed = 0, whole = 0;
        for (Outcome outcome : outcomes) {
            Coordinates inB = pad.of(outcome.evolution(direction).bColumns()[t]).minus(b);
            double inMemory = norm.applyAsDouble(inB);
            squaredSpread += (double) direction.rows() * inMemory * inMemory / gain;
            removed += norm.applyAsDouble(inB.where(isRemoved));
            whole += inMemory;
        }
        // Where a plain and a debiased product share their operand, only the sum of their two terms can be measured.
        double size = Math.sqrt(sigma.at(t, t) * gain) + norm.applyAsDouble(b.where(isRemoved));
        if (plan.measured(plan.products(direction).get(t)) == null
                && removed > UNDETERMINED * size * outcomes.size()
                && removed > AMPLIFIED * whole) {
            throw new StepFailure(plan.products(direction).get(t), CANNOT_TELL);
        }
    }

    static boolean isUndetermined(StepFailure failure) {
        return CANNOT_TELL.equals(failure.getMessage());
    }

    /** Averages b, and Σ without forming it: the populations' factors are stacked, and factored again. */
    private Evolution pool(Direction direction) {
        List<Evolution> all =
                outcomes.stream().map(outcome -> outcome.evolution(direction)).toList();
        int count = all.size();
        double[][] b = mean(all, Evolution::bColumns);
        if (!all.getFirst().hasSigma()) {
            return new Evolution(new double[0][], b, all.getFirst().bPlaces());
        }
        // The z of a Haar matrix come from its operands and not from Σ, so only Ω itself fits the mean b.
        if (!direction.matrix().hasGaussianLimit()) {
            return new Evolution(mean(all, Evolution::omegaColumns), b);
        }
        CoordinateQr basis = new CoordinateQr(pad);
        for (int t = 0; t < b.length; t++) {
            double[] stacked = new double[(t + 1) * count];
            for (int p = 0; p < count; p++) {
                for (int s = 0; s <= t; s++) {
                    stacked[s * count + p] = all.get(p).omegaColumns()[t][s] / Math.sqrt(count);
                }
            }
            try (var _ = pad.scope()) {
                var _ = basis.append(pad.of(stacked), GrowingQr.NEGLIGIBLE);
            }
        }
        return new Evolution(basis.triangle(), b);
    }

    private static double[][] mean(List<Evolution> all, Function<Evolution, double[][]> part) {
        double[][] mean = new double[all.getFirst().steps()][];
        for (int t = 0; t < mean.length; t++) {
            mean[t] = new double[part.apply(all.getFirst())[t].length];
            for (Evolution one : all) {
                HeapVectors.addMultiple(1.0 / all.size(), part.apply(one)[t], 0, mean[t], 0, mean[t].length);
            }
        }
        return mean;
    }

    private Evolution pooled(Direction direction) {
        return Objects.requireNonNull(evolution.get(direction.name()));
    }
}
