package dev.onsager.engine.bounds;

import static dev.onsager.engine.span.Coordinates.combination;
import static dev.onsager.engine.span.Coordinates.norm;
import static dev.onsager.engine.span.Coordinates.plus;

import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The coupling paper's bounds for one program. The formulas are in {@code docs/mathematics.md}. */
public final class Theorems {
    /** The r at which Theorem 4 holds with probability 99%. */
    private static final double R = Math.log(300);

    private final @Nullable Form form;
    private final Prediction prediction;

    /** The comparison process's Ω, and its inverse, by columns. */
    private final List<double[]> omega = new ArrayList<>(), inverse = new ArrayList<>();

    /** M − G = F times these columns. */
    private final List<double[]> memory = new ArrayList<>();

    private int singularFrom;
    private double n;
    private double omegaNorm;

    public Theorems(Plan plan, Prediction prediction) {
        this.prediction = prediction;
        form = Form.of(plan);
        if (form != null) {
            Direction direction = form.direction();
            Evolution own = named(prediction.evolution());
            Evolution followed = prediction.mismatch() == null
                    ? own
                    : named(prediction.mismatch().imposed());
            int steps = form.products().size();
            n = (double) direction.rows();
            singularFrom = followed.singularFrom() <= steps ? followed.singularFrom() : 0;
            for (int t = 0; t < steps; t++) {
                omega.add(followed.omegaColumns()[t]);
                omegaNorm += norm(omega.get(t));
                inverse.add(singularFrom > 0 ? new double[0] : Coordinates.solve(omega, Coordinates.unit(t, 1)));
                double[] kept = plan.memory(direction, t, followed.bColumns()[t], false);
                memory.add(plus(Arrays.copyOf(kept, t), 1, plan.memory(direction, t, own.bColumns()[t], true)));
            }
        }
    }

    /** The matrix that the theorems speak of; null if the program is not of their form. */
    public @Nullable Direction direction() {
        return form == null ? null : form.direction();
    }

    /**
     * One trial's Δ₁, Δ₂ and ‖Y − AF(Y) − G(Y)‖₂,₁. The first two are 0 if Σ is singular.
     *
     * @param f the comparison process's operands, as coordinates like all that follow
     * @param r their triangular factor in an orthonormal basis
     * @param products A times that basis
     * @param z the Gaussian columns
     */
    public double[] terms(List<double[]> f, List<double[]> r, List<double[]> products, List<double[]> z) {
        double delta1 = 0;
        double residual = 0;
        for (int t = 0; t < f.size(); t++) {
            double[] y = plus(combination(z, omega.get(t)), 1, f, memory.get(t));
            residual += norm(plus(y, -1, products, r.get(t)));
            if (singularFrom == 0) {
                double[] sampled = Coordinates.solve(omega, Coordinates.times(1 / n, Coordinates.dots(z, f.get(t))));
                delta1 += norm(combination(r, plus(memory.get(t), -1, sampled))) / omegaNorm;
            }
        }
        double delta2 =
                singularFrom > 0 ? 0 : 52 * log2(4.0 * f.size()) * Math.sqrt(n) * covarianceError(r, 1 / Math.sqrt(n));
        return new double[] {delta1, delta2, residual};
    }

    /** The squares of a trial's Δ₁, Δ₂, residual and Theorem 4's factor, whose means over the trials give the bounds. */
    public double[] squares(double[] terms) {
        double tail = 2 * Math.sqrt(omega.size()) + Math.sqrt(2 * Math.min(R, n));
        return terms.length == 0
                ? terms
                : DoubleStream.of(terms[0], terms[1], terms[2], terms[0] + terms[1] + tail)
                        .map(x -> x * x)
                        .toArray();
    }

    public Bounds bounds(double[] meanSquares, @Nullable Lipschitz lipschitz) {
        Table table = new Table();
        if (form == null) {
            table.omit(Form.REQUIREMENT, Quantity.values());
            return new Bounds(null, table.values, table.omitted, null);
        }
        if (singularFrom > 0) {
            table.omit(
                    "Σ is singular from step " + singularFrom,
                    Quantity.DELTA1,
                    Quantity.DELTA2,
                    Quantity.UPPER,
                    Quantity.PSI1,
                    Quantity.PSI2,
                    Quantity.L,
                    Quantity.THEOREM5_OVER_C,
                    Quantity.CONDITION);
        } else {
            table.put(Quantity.DELTA1, Math.sqrt(meanSquares[0]));
            table.put(Quantity.DELTA2, Math.sqrt(meanSquares[1]));
            table.put(Quantity.CONDITION, Spectrum.ofGram(omega, 0) * Spectrum.ofGram(inverse, 0));
            mismatch(table);
        }
        upperBounds(form, table, meanSquares, lipschitz);
        double[] wasserstein = lowerBound(form, table);
        return new Bounds(form.track(), table.values, table.omitted, wasserstein);
    }

    /** ψ₁ and ψ₂, which vanish for the program's own state evolution. */
    private void mismatch(Table table) {
        double psi1 = 0;
        double psi2 = 0;
        if (prediction.mismatch() != null) {
            Evolution observed = named(prediction.mismatch().observed());
            List<double[]> factor = Arrays.asList(observed.omegaColumns());
            for (int t = 0; t < omega.size(); t++) {
                psi1 += Math.sqrt(n)
                        * norm(combination(factor, plus(memory.get(t), -1, observed.bColumns()[t])))
                        / omegaNorm;
            }
            psi2 = Math.sqrt(n) * covarianceError(factor, 1);
        }
        table.put(Quantity.PSI1, psi1);
        table.put(Quantity.PSI2, psi2);
    }

    private void upperBounds(Form program, Table table, double[] meanSquares, @Nullable Lipschitz lipschitz) {
        Quantity[] all = {Quantity.UPPER, Quantity.CONFIDENCE, Quantity.LEMMA14, Quantity.L, Quantity.THEOREM5_OVER_C};
        Optional<Node> jump = lipschitz == null ? Optional.empty() : program.jump();
        if (lipschitz == null || jump.isPresent()) {
            table.omit(
                    jump.map(node -> node.origin()
                                    .describe(node.describe()
                                            + " makes a function discontinuous, so it has no Lipschitz constant"))
                            .orElse("no Lipschitz constants were given"),
                    all);
            return;
        }
        int steps = omega.size();
        double r = Math.min(R, n);
        double growth = Math.pow(1 + 4 * lipschitz.f() + lipschitz.g(), steps - 1);

        table.put(Quantity.UPPER, growth * omegaNorm * Math.sqrt(meanSquares[3]));
        table.put(Quantity.CONFIDENCE, Math.max(0, 1 - 3 * Math.exp(-r)));
        double matrixNorm = 2 + 2 * Math.sqrt(R / n);
        table.put(
                Quantity.LEMMA14,
                Math.pow(1 + matrixNorm * lipschitz.f() + lipschitz.g(), steps - 1) * Math.sqrt(meanSquares[2]));
        if (lipschitz.m() == null) {
            table.omit("no Lipschitz constant was given for m", Quantity.L, Quantity.THEOREM5_OVER_C);
            return;
        }
        double sum = lipschitz.f() + lipschitz.g() + lipschitz.m();
        double l = log2(2.0 * steps)
                + Math.sqrt(steps)
                        * sum
                        * Math.pow(1 + lipschitz.m(), steps - 1)
                        * Math.sqrt(table.get(Quantity.CONDITION));
        table.put(Quantity.L, l);
        table.put(
                Quantity.THEOREM5_OVER_C,
                growth
                        * omegaNorm
                        * (table.get(Quantity.PSI1)
                                + l * table.get(Quantity.PSI2)
                                + l * l * l * (Math.sqrt(steps) + Math.sqrt(r))));
    }

    /** Corollary 7, and Theorem 6's distances as the result. */
    private double @Nullable [] lowerBound(Form program, Table table) {
        List<double[]> response = program.linearResponse();
        List<double[]> own = Arrays.asList(named(prediction.evolution()).omegaColumns());
        if (response == null) {
            table.omit("it needs operands that do not depend on the iterates, and a linear g", Quantity.LOWER);
            return null;
        }
        double gap = Math.sqrt(2) - 1;
        double[] distances = new double[omega.size()];
        double lower = 0;
        for (int t = 0; t < distances.length; t++) {
            double alpha = norm(combination(own, response.get(t)));
            double beta = norm(combination(omega, response.get(t)));
            // Memory terms that an imposed process adds shift the mean of y.
            double shift = norm(combination(own, combination(memory, response.get(t))));
            double floor = (n - 1) / n * gap * gap * alpha * alpha;
            distances[t] = Math.sqrt(floor
                    + n * Math.pow((1 + gap / n) * alpha - beta, 2)
                    + (prediction.mismatch() == null ? 0 : n * shift * shift));
            lower += floor;
        }
        table.put(Quantity.LOWER, lower);
        return table.values.containsKey(Quantity.LOWER) ? distances : null;
    }

    /** ‖S − I‖ for S = Ω⁻ᵀRᵀRΩ⁻¹, with R given by columns up to a scale. */
    private double covarianceError(List<double[]> factor, double scale) {
        return Spectrum.ofGram(
                inverse.stream()
                        .map(column -> Coordinates.times(scale, combination(factor, column)))
                        .toList(),
                1);
    }

    private Evolution named(Map<String, Evolution> all) {
        return Objects.requireNonNull(
                all.get(Objects.requireNonNull(form).direction().name()));
    }

    private static double log2(double x) {
        return Math.log(x) / Math.log(2);
    }

    /** Each quantity has a value or a reason, and the first reason stands. */
    private static final class Table {
        final Map<Quantity, Double> values = new EnumMap<>(Quantity.class);
        final Map<Quantity, String> omitted = new EnumMap<>(Quantity.class);

        void put(Quantity quantity, double value) {
            if (!Double.isFinite(value)) {
                omit("it is too large to represent", quantity);
            } else if (!omitted.containsKey(quantity)) {
                values.put(quantity, value);
            }
        }

        double get(Quantity quantity) {
            return values.getOrDefault(quantity, Double.NaN);
        }

        void omit(String reason, Quantity... quantities) {
            for (Quantity quantity : quantities) {
                omitted.putIfAbsent(quantity, reason);
            }
        }
    }
}
