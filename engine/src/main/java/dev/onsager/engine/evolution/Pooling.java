package dev.onsager.engine.evolution;

import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Pools the populations' Σ and b, and judges them by their spread. */
final class Pooling {
    /** An Onsager term is undetermined if its error is this share of the product, and many times that of all of Ω·b. */
    private static final double UNDETERMINED = 0.05, AMPLIFIED = 10;

    final Map<String, Evolution> evolution = new LinkedHashMap<>();
    private final Plan plan;
    private final List<Outcome> outcomes;

    Pooling(Plan plan, List<Outcome> outcomes) {
        this.plan = plan;
        this.outcomes = outcomes;
        plan.products().keySet().forEach(direction -> evolution.put(direction.name(), pool(direction)));
    }

    /** Where a plain and a debiased product share their operand, only the sum of their two terms can be measured. */
    void requireDetermined(Direction direction) {
        Evolution mean = pooled(direction);
        List<double[]> across = omegaAcross(direction);
        List<Node> products = plan.products(direction);
        for (int t = 0; t < products.size(); t++) {
            double size = Coordinates.norm(mean.omegaColumns()[t])
                            * Math.sqrt(direction.opposite().gain())
                    + Coordinates.norm(
                            Coordinates.combination(across, plan.memory(direction, t, mean.bColumns()[t], true)));
            double removed = 0;
            double whole = 0;
            for (Outcome one : outcomes) {
                double[] error = Coordinates.plus(one.evolution(direction).bColumns()[t], -1, mean.bColumns()[t]);
                removed += Coordinates.norm(Coordinates.combination(across, plan.memory(direction, t, error, true)));
                whole += Coordinates.norm(Coordinates.combination(across, error));
            }
            if (removed > UNDETERMINED * size * outcomes.size() && removed > AMPLIFIED * whole) {
                throw new StepFailure(
                        products.get(t),
                        "debiased cannot tell its Onsager term from the term of a plain product, which stays, since the two"
                                + " had almost the same operand; measure the Onsager term with derivative instead");
            }
        }
    }

    /** The standard error of the comparison process's columns, as the populations' spread in Ω and in Ω·b shows it. */
    double couplingNoise() {
        double squares = 0;
        for (Direction direction : plan.products().keySet()) {
            Evolution mean = pooled(direction);
            List<double[]> across = omegaAcross(direction);
            for (Outcome outcome : outcomes) {
                Evolution one = outcome.evolution(direction);
                for (int t = 0; t < mean.steps(); t++) {
                    double[] inW = Coordinates.plus(one.omegaColumns()[t], -1, mean.omegaColumns()[t]);
                    double[] inB = Coordinates.combination(
                            across, Coordinates.plus(one.bColumns()[t], -1, mean.bColumns()[t]));
                    squares += (double) direction.rows()
                            * (Coordinates.dot(inW, inW)
                                    + Coordinates.dot(inB, inB)
                                            / direction.opposite().gain());
                }
            }
        }
        double noise = Math.sqrt(squares / outcomes.size() / (outcomes.size() - 1));
        return Double.isFinite(noise) ? noise : Double.MAX_VALUE;
    }

    /** Averages b, and Σ without forming it: the populations' factors are stacked, and factored again. */
    private Evolution pool(Direction direction) {
        int count = outcomes.size();
        double[][] omega = new double[plan.products(direction).size()][];
        double[][] b = new double[omega.length][];
        Basis basis = new Basis();
        for (int t = 0; t < omega.length; t++) {
            double[] stacked = new double[(t + 1) * count];
            b[t] = new double[0];
            for (int p = 0; p < count; p++) {
                Evolution one = outcomes.get(p).evolution(direction);
                for (int s = 0; s <= t; s++) {
                    stacked[s * count + p] = one.omegaColumns()[t][s] / Math.sqrt(count);
                }
                b[t] = Coordinates.plus(b[t], 1.0 / count, one.bColumns()[t]);
            }
            Basis.Split split = basis.split(stacked, Span.NEGLIGIBLE);
            basis.add(split.direction());
            omega[t] = split.column();
        }
        return new Evolution(omega, b);
    }

    private Evolution pooled(Direction direction) {
        return Objects.requireNonNull(evolution.get(direction.name()));
    }

    private List<double[]> omegaAcross(Direction direction) {
        return Arrays.asList(pooled(direction.opposite()).omegaColumns());
    }
}
