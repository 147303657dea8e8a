package dev.onsager.engine.bounds;

import static dev.onsager.engine.result.Bounds.Quantity.CONDITION;
import static dev.onsager.engine.result.Bounds.Quantity.CONFIDENCE;
import static dev.onsager.engine.result.Bounds.Quantity.DELTA1;
import static dev.onsager.engine.result.Bounds.Quantity.DELTA2;
import static dev.onsager.engine.result.Bounds.Quantity.L;
import static dev.onsager.engine.result.Bounds.Quantity.LEMMA14;
import static dev.onsager.engine.result.Bounds.Quantity.LOWER;
import static dev.onsager.engine.result.Bounds.Quantity.PSI1;
import static dev.onsager.engine.result.Bounds.Quantity.PSI2;
import static dev.onsager.engine.result.Bounds.Quantity.THEOREM5_OVER_C;
import static dev.onsager.engine.result.Bounds.Quantity.UPPER;

import dev.onsager.engine.matrix.Coupling;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The coupling paper's bounds, for a program of its form. Theorem 1 is Theorem 5 with ψ₁ = ψ₂ = 0. Norms ‖·‖₂,₁ are
 * sums of column norms; {@code docs/mathematics.md} says how the paper's formulas are read.
 */
public final class Theorems {
    /** The r at which Theorem 4 holds with probability 99%. */
    private static final double R = Math.log(300);

    /** Lipschitz constants of f, g and m. */
    public record Constants(double f, double g, @Nullable Double m) {}

    private final Scratchpad pad;
    private final FirstOrderForm form;
    private final Prediction prediction;
    private final int steps, singularFrom;
    private final double n;
    /** The comparison process's Ω; and the columns whose product with F is M − G. */
    private final CoordinateList omega, memory;
    /** ‖Ω‖₂,₁. */
    private final double omegaNorm;

    public Theorems(Scratchpad pad, FirstOrderForm form, Prediction prediction) {
        this.pad = pad;
        this.form = form;
        this.prediction = prediction;
        Evolution own = named(prediction.evolution());
        Evolution followed = prediction.mismatch() == null
                ? own
                : named(prediction.mismatch().imposed());
        steps = form.products().size();
        n = (double) form.direction().rows();
        singularFrom = followed.singularFrom() <= steps ? followed.singularFrom() : 0;
        omega = CoordinateList.of(pad, followed.omegaColumns(), steps);
        omegaNorm = sum(t -> omega.get(t).norm());
        memory = columns(t -> {
            IntPredicate removed = form.plan().removedTerms(form.direction(), t);
            return pad.of(followed.bColumns()[t])
                    .slice(0, t)
                    .where(removed.negate())
                    .plus(pad.of(own.bColumns()[t]).where(removed));
        });
    }

    /** One trial's Δ₁, Δ₂ and ‖Y − AF(Y) − G(Y)‖₂,₁. The first two are 0 if Σ is singular. */
    public double[] terms(Coupling trial) {
        double residual = sum(t -> trial.z
                .times(omega.get(t))
                .plus(trial.f.times(memory.get(t)))
                .minus(trial.products.times(trial.r.get(t)))
                .norm());
        if (singularFrom > 0) {
            return new double[] {0, 0, residual};
        }
        // (11a) and (11b), with Bₙ = Ω⁻¹ZᵀF/n.
        double delta1 = memoryError(
                trial.r, t -> omega.solve(trial.z.dots(trial.f.get(t)).times(1 / n)));
        double delta2 = 52 * log2(4.0 * steps) * Math.sqrt(n) * covarianceError(trial.r, 1 / Math.sqrt(n));
        return new double[] {delta1, delta2, residual};
    }

    /** The squares of a trial's terms and of Theorem 4's sum, whose means over the trials give the bounds. */
    public static double[] squares(FirstOrderForm form, double[] terms) {
        double tail = 2 * Math.sqrt(form.products().size())
                + Math.sqrt(2 * Math.min(R, (double) form.direction().rows()));
        return DoubleStream.of(terms[0], terms[1], terms[2], terms[0] + terms[1] + tail)
                .map(x -> x * x)
                .toArray();
    }

    /** The bounds of a program that is not of the theorems' form. */
    public static Bounds none() {
        Table table = new Table();
        table.omit(FirstOrderForm.REQUIREMENT, Quantity.values());
        return new Bounds(null, table.values, table.omitted, null);
    }

    public Bounds bounds(double[] meanSquares, @Nullable Constants lipschitz) {
        Table table = new Table();
        if (singularFrom > 0) {
            table.omit(
                    "Σ is singular from step " + singularFrom,
                    DELTA1,
                    DELTA2,
                    UPPER,
                    PSI1,
                    PSI2,
                    L,
                    THEOREM5_OVER_C,
                    CONDITION);
        } else {
            table.put(DELTA1, Math.sqrt(meanSquares[0]));
            table.put(DELTA2, Math.sqrt(meanSquares[1]));
            table.put(CONDITION, gramNorm(omega, 0) * gramNorm(columns(this::inverseColumn), 0));
            mismatch(table);
        }
        Optional<String> noConstants = lipschitz == null
                ? Optional.of("no Lipschitz constants were given")
                : form.jump()
                        .map(node -> node.place()
                                .describe(node.describe()
                                        + " makes a function discontinuous, so it has no Lipschitz constant"));
        noConstants.ifPresent(reason -> table.omit(reason, UPPER, CONFIDENCE, LEMMA14, L, THEOREM5_OVER_C));
        if (lipschitz != null) {
            theorem4(table, lipschitz, Math.sqrt(meanSquares[3]));
            lemma14(table, lipschitz, Math.sqrt(meanSquares[2]));
            theorem5(table, lipschitz);
        }
        double[][] response = form.linearResponse();
        if (response == null) {
            table.omit("it needs operands that do not depend on the iterates, and a linear g", LOWER);
            return new Bounds(form.track(), table.values, table.omitted, null);
        }
        CoordinateList own =
                CoordinateList.of(pad, named(prediction.evolution()).omegaColumns(), steps);
        table.put(LOWER, corollary7(own, response));
        return new Bounds(
                form.track(),
                table.values,
                table.omitted,
                table.values.containsKey(LOWER) ? each(t -> theorem6(own, pad.of(response[t]))) : null);
    }

    /** Theorem 4: ‖X − Y‖ ≤ (1 + 4L_f + L_g)^(T−1) (Δ₁ + Δ₂ + 2√T + √(2r)) ‖Ω‖₂,₁, with probability 1 − 3e⁻ʳ. */
    private void theorem4(Table table, Constants lipschitz, double sumInBrackets) {
        table.put(UPPER, growth(4, lipschitz) * sumInBrackets * omegaNorm);
        table.put(CONFIDENCE, Math.max(0, 1 - 3 * Math.exp(-Math.min(R, n))));
    }

    /** Lemma 14: ‖X − Y‖ ≤ (1 + ‖A‖L_f + L_g)^(T−1) ‖Y − AF(Y) − G(Y)‖₂,₁, with ‖A‖ at its bound 2 + 2√(r/n). */
    private void lemma14(Table table, Constants lipschitz, double residual) {
        table.put(LEMMA14, growth(2 + 2 * Math.sqrt(R / n), lipschitz) * residual);
    }

    /** Theorem 5: ‖X − Y‖ ≤ c (1 + 4L_f + L_g)^(T−1) (ψ₁ + Lψ₂ + L³(√T + √r)) ‖Ω‖₂,₁. */
    private void theorem5(Table table, Constants lipschitz) {
        Double m = lipschitz.m();
        if (m == null) {
            table.omit("no Lipschitz constant was given for m", L, THEOREM5_OVER_C);
            return;
        }
        double l = log2(2.0 * steps)
                + Math.sqrt(steps)
                        * (lipschitz.f() + lipschitz.g() + m)
                        * Math.pow(1 + m, steps - 1)
                        * Math.sqrt(table.get(CONDITION));
        double tail = l * l * l * (Math.sqrt(steps) + Math.sqrt(Math.min(R, n)));
        table.put(L, l);
        table.put(THEOREM5_OVER_C, growth(4, lipschitz) * (table.get(PSI1) + l * table.get(PSI2) + tail) * omegaNorm);
    }

    /** Theorem 5's ψ₁ and ψ₂, which vanish for the program's own state evolution. */
    private void mismatch(Table table) {
        if (prediction.mismatch() == null) {
            table.put(PSI1, 0);
            table.put(PSI2, 0);
            return;
        }
        Evolution observed = named(prediction.mismatch().observed());
        CoordinateList factor = CoordinateList.of(pad, observed.omegaColumns(), steps);
        table.put(PSI1, Math.sqrt(n) * memoryError(factor, t -> pad.of(observed.bColumns()[t])));
        table.put(PSI2, Math.sqrt(n) * covarianceError(factor, 1));
    }

    /**
     * Theorem 6: the Wasserstein distance between xₜ and yₜ, whose entries have the variances α² and β², is the root of
     * (1 − 1/n)(√2 − 1)²α² + n((1 + (√2 − 1)/n)α − β)².
     */
    private double theorem6(CoordinateList ownOmega, Coordinates response) {
        double alpha = ownOmega.times(response).norm(),
                beta = omega.times(response).norm();
        // Memory terms that an imposed process adds shift the mean of y.
        double shift = prediction.mismatch() == null
                ? 0
                : ownOmega.times(memory.times(response)).norm();
        return Math.sqrt(leastSquaredDistance(alpha)
                + n * Math.pow((1 + (Math.sqrt(2) - 1) / n) * alpha - beta, 2)
                + n * shift * shift);
    }

    /** Corollary 7: every coupling has E‖X − Y‖² ≥ (1 − 1/n)(√2 − 1)² Σ αₜ². */
    private double corollary7(CoordinateList ownOmega, double[][] response) {
        return sum(t -> leastSquaredDistance(ownOmega.times(pad.of(response[t])).norm()));
    }

    private double leastSquaredDistance(double alpha) {
        return (1 - 1 / n) * Math.pow((Math.sqrt(2) - 1) * alpha, 2);
    }

    private double growth(double matrixNorm, Constants lipschitz) {
        return Math.pow(1 + matrixNorm * lipschitz.f() + lipschitz.g(), steps - 1);
    }

    /** ‖M − G − FB‖₂,₁ / ‖Ω‖₂,₁, for operands with the triangular factor R. */
    private double memoryError(CoordinateList r, IntFunction<Coordinates> b) {
        return sum(t -> r.times(memory.get(t).minus(b.apply(t))).norm()) / omegaNorm;
    }

    /** ‖S − I‖ for S = Ω⁻ᵀRᵀRΩ⁻¹, with R given up to a scale. */
    private double covarianceError(CoordinateList r, double scale) {
        return gramNorm(columns(t -> r.times(inverseColumn(t)).times(scale)), 1);
    }

    private Coordinates inverseColumn(int t) {
        return omega.solve(pad.unit(t, 1));
    }

    private double sum(IntToDoubleFunction term) {
        return Arrays.stream(each(term)).sum();
    }

    private double[] each(IntToDoubleFunction term) {
        double[] terms = new double[steps];
        for (int t = 0; t < steps; t++) {
            try (var _ = pad.scope()) {
                terms[t] = term.applyAsDouble(t);
            }
        }
        return terms;
    }

    private CoordinateList columns(IntFunction<Coordinates> column) {
        return CoordinateList.of(pad, steps, column);
    }

    private Evolution named(Map<String, Evolution> all) {
        return Objects.requireNonNull(all.get(form.direction().name()));
    }

    private static double log2(double x) {
        return Math.log(x) / Math.log(2);
    }

    /** ‖MᵀM − shift·I‖. */
    private double gramNorm(CoordinateList m, double shift) {
        return CoordinateList.of(pad, m.size(), j -> m.dots(m.get(j), j + 1).minus(pad.unit(j, shift)))
                .symmetricNorm();
    }
}
