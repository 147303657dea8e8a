package dev.onsager.engine.bounds;

import static dev.onsager.engine.result.Bounds.Quantity.CONDITION;
import static dev.onsager.engine.result.Bounds.Quantity.CONFIDENCE;
import static dev.onsager.engine.result.Bounds.Quantity.COVARIANCE_ERROR;
import static dev.onsager.engine.result.Bounds.Quantity.DELTA1;
import static dev.onsager.engine.result.Bounds.Quantity.DELTA2;
import static dev.onsager.engine.result.Bounds.Quantity.L;
import static dev.onsager.engine.result.Bounds.Quantity.LEMMA14;
import static dev.onsager.engine.result.Bounds.Quantity.LIPSCHITZ_F;
import static dev.onsager.engine.result.Bounds.Quantity.LIPSCHITZ_G;
import static dev.onsager.engine.result.Bounds.Quantity.LIPSCHITZ_M;
import static dev.onsager.engine.result.Bounds.Quantity.LOWER;
import static dev.onsager.engine.result.Bounds.Quantity.PSI1;
import static dev.onsager.engine.result.Bounds.Quantity.PSI2;
import static dev.onsager.engine.result.Bounds.Quantity.RESIDUAL;
import static dev.onsager.engine.result.Bounds.Quantity.THEOREM5_OVER_C;
import static dev.onsager.engine.result.Bounds.Quantity.UPPER;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Prediction;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The coupling paper's upper bounds, for a program of its form. Theorem 1 is Theorem 5 with ψ₁ = ψ₂ = 0. Norms ‖·‖₂,₁
 * are sums of column norms; {@code docs/mathematics.md} says how the paper's formulas are read.
 */
public final class Theorems {
    /** The r at which Theorem 4 holds with probability 99%. */
    private static final double R = Math.log(300);

    private static final Quantity[] NEED_CONSTANTS = {
        UPPER, CONFIDENCE, LEMMA14, L, THEOREM5_OVER_C, LIPSCHITZ_F, LIPSCHITZ_G, LIPSCHITZ_M
    };

    private final Followed process;
    private final FirstOrderForm form;
    private final Table table = new Table();
    private final int steps;
    private final double n;

    /** The squares of each of {@link Terms}, over the trials, after that of Theorem 4's sum. */
    private final List<DoubleSummaryStatistics> squares;

    public Theorems(Followed process, List<DoubleSummaryStatistics> squares) {
        this.process = process;
        this.squares = squares;
        form = process.form;
        steps = form.products().size();
        n = form.size();
    }

    /** The squares of Theorem 4's sum and of a trial's terms, whose means over the trials give the bounds. */
    public static double[] squares(FirstOrderForm form, double[] terms) {
        if (terms.length == 0) {
            return terms;
        }
        double tail = 2 * Math.sqrt(form.products().size()) + Math.sqrt(2 * Math.min(R, form.size()));
        return DoubleStream.concat(
                        DoubleStream.of(terms[Terms.DELTA1] + terms[Terms.DELTA2] + tail), Arrays.stream(terms))
                .map(x -> x * x)
                .toArray();
    }

    /** The bounds of a program that is not of the theorems' form. */
    public static Bounds none() {
        return none(FirstOrderForm.REQUIREMENT);
    }

    public static Bounds none(String reason) {
        Table table = new Table();
        table.omit(reason, Quantity.values());
        return new Bounds(null, table.values, table.omitted, null, Set.of(), false);
    }

    /** Δ₂ is this times √n‖Sₙ − I‖. */
    static double factorOfDelta2(FirstOrderForm form) {
        return 52 * log2(4.0 * form.products().size());
    }

    /** A bound on the matrix's norm, at Theorem 4's confidence. */
    static double matrixNorm(FirstOrderForm form) {
        Direction direction = form.direction();
        return direction.matrix().symmetric()
                ? 2 + 2 * Math.sqrt(R / form.size())
                : Math.sqrt(direction.matrix().variance())
                        * (Math.sqrt((double) direction.rows())
                                + Math.sqrt((double) direction.columns())
                                + Math.sqrt(2 * R));
    }

    /** {@code given} is null to derive the constants. */
    public Bounds bounds(@Nullable Constants given, CouplingError error) {
        table.put(RESIDUAL, term(Terms.RESIDUAL));
        if (process.singularFrom > 0) {
            table.omit(
                    "Σ is singular from product " + process.singularFrom,
                    DELTA1,
                    DELTA2,
                    COVARIANCE_ERROR,
                    UPPER,
                    PSI1,
                    PSI2,
                    L,
                    THEOREM5_OVER_C,
                    CONDITION);
        } else {
            table.put(DELTA1, term(Terms.DELTA1));
            table.put(DELTA2, term(Terms.DELTA2));
            table.put(COVARIANCE_ERROR, term(Terms.DELTA2) / factorOfDelta2(form));
            table.put(CONDITION, process.condition());
            mismatch();
        }
        upperBounds(given, error.total());
        double[] wasserstein = null;
        if (squares.size() > Terms.LOWER + 1) {
            table.put(LOWER, Math.pow(term(Terms.LOWER), 2));
            wasserstein = process.each(t -> term(Terms.WASSERSTEIN + t));
        } else {
            table.omit("it needs a GOE matrix, operands that do not depend on the iterates, and a linear g", LOWER);
        }
        CouplingError.Norms norms = error.norms();
        Set<Quantity> vacuous = Stream.of(UPPER, LEMMA14)
                .filter(bound -> norms != null && table.get(bound) > norms.method() + norms.comparison())
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Quantity.class)));
        return new Bounds(form.track(), table.values, table.omitted, wasserstein, vacuous, given == null);
    }

    private void upperBounds(@Nullable Constants given, double measured) {
        Slopes slopes = new Slopes(form);
        Optional<String> obstacle = form.jump()
                .map(node -> node.place()
                        .describe(node.describe() + " makes a function discontinuous, so it has no Lipschitz constant"))
                .or(() -> given == null ? slopes.obstacle() : refutation(given))
                .or(slopes::obstacleOfTrack);
        if (obstacle.isPresent()) {
            table.omit(obstacle.get(), NEED_CONSTANTS);
            return;
        }
        Constants constants = given == null ? derive(slopes) : given;
        // In the GOE matrix that holds a rectangular one, the operands are this much longer.
        double embedding = Math.sqrt(n * form.direction().matrix().variance());
        double stability = slopes.ofTrack() * growth(4 * embedding, constants);
        double lemma14 = slopes.ofTrack() * growth(matrixNorm(form), constants) * term(Terms.RESIDUAL);
        if (given != null && lemma14 < measured * (1 - 1e-9)) {
            table.omit(
                    "the run refutes the given Lipschitz constants, since its error is above their bound",
                    NEED_CONSTANTS);
            return;
        }
        table.put(LIPSCHITZ_F, largest(constants.f()));
        table.put(LIPSCHITZ_G, largest(constants.g()));
        // Lemma 14: ‖X − Y‖ ≤ Π(1 + ‖A‖L_f + L_g) ‖Y − AF(Y) − G(Y)‖₂,₁.
        table.put(LEMMA14, lemma14);
        // Theorem 4: ‖X − Y‖ ≤ Π(1 + 4L_f + L_g) (Δ₁ + Δ₂ + 2√T + √(2r)) ‖Ω‖₂,₁, with probability 1 − 3e⁻ʳ.
        table.put(UPPER, stability * Math.sqrt(squares.getFirst().getAverage()) * process.omegaNorm);
        table.put(CONFIDENCE, Math.max(0, 1 - 3 * Math.exp(-Math.min(R, n))));
        if (constants.m() == null) {
            table.omit("there is no Lipschitz constant for m", L, THEOREM5_OVER_C, LIPSCHITZ_M);
        } else {
            theorem5(embedding * largest(constants.f()) + largest(constants.g()), largest(constants.m()), stability);
        }
    }

    private Constants derive(Slopes slopes) {
        Constants own = slopes.constants(process.prediction.evolution(), process.evolution());
        FirstOrderForm compared = process.compared;
        if (!process.hasOwnDrift()) {
            return own;
        }
        Slopes other = compared == null || !compared.tracksIterates() ? null : new Slopes(compared);
        return new Constants(
                own.f(),
                own.g(),
                other == null || other.obstacle().isPresent()
                        ? null
                        : other.constants(process.evolution(), process.evolution())
                                .m());
    }

    private Optional<String> refutation(Constants given) {
        for (int term : new int[] {Terms.LEAST_F, Terms.LEAST_G}) {
            double least =
                    term + 1 < squares.size() ? Math.sqrt(squares.get(term + 1).getMax()) : 0;
            if (least > largest(term == Terms.LEAST_F ? given.f() : given.g())) {
                return Optional.of(String.format(
                        Locale.ROOT,
                        "the run refutes the given Lipschitz constants: that of %s is at least %.3g",
                        term == Terms.LEAST_F ? "f" : "g",
                        least));
            }
        }
        return Optional.empty();
    }

    /** Theorem 5: ‖X − Y‖ ≤ c Π(1 + 4L_f + L_g) (ψ₁ + Lψ₂ + L³(√T + √r)) ‖Ω‖₂,₁. */
    private void theorem5(double ofFAndG, double ofM, double stability) {
        double l = log2(2.0 * steps)
                + Math.sqrt(steps) * (ofFAndG + ofM) * Math.pow(1 + ofM, steps - 1) * Math.sqrt(table.get(CONDITION));
        double tail = l * l * l * (Math.sqrt(steps) + Math.sqrt(Math.min(R, n)));
        table.put(LIPSCHITZ_M, ofM);
        table.put(L, l);
        table.put(THEOREM5_OVER_C, stability * (table.get(PSI1) + l * table.get(PSI2) + tail) * process.omegaNorm);
    }

    /** Theorem 5's ψ₁ and ψ₂, which vanish for the program's own state evolution. */
    private void mismatch() {
        Prediction.Mismatch mismatch = process.prediction.mismatch();
        if (mismatch == null) {
            table.put(PSI1, 0);
            table.put(PSI2, 0);
            return;
        }
        Map<Direction, CoordinateList> factors = new HashMap<>();
        form.plan()
                .products()
                .forEach((direction, products) -> factors.put(
                        direction,
                        CoordinateList.of(
                                process.pad,
                                Followed.named(mismatch.observed(), direction).omegaColumns(),
                                products.size())));
        double[][] moments = mismatch.driftMoments();
        double memory = process.sum(step -> {
            Direction direction = process.direction(step);
            Coordinates weights = process.memory(step)
                    .minus(process.pad.of(
                            Followed.named(mismatch.observed(), direction).bColumns()[process.place(step)]));
            double square = Math.pow(
                    Objects.requireNonNull(factors.get(direction.opposite()))
                            .times(weights)
                            .norm(),
                    2);
            if (moments != null) {
                square += 2 * weights.slice(0, step).dot(process.pad.of(moments[step])) + moments[step][step];
            }
            return Math.sqrt(Math.max(0, square) / direction.matrix().variance());
        });
        table.put(PSI1, memory / process.omegaNorm);
        table.put(
                PSI2,
                Math.sqrt(n)
                        * factors.entrySet().stream()
                                .mapToDouble(entry -> process.covarianceError(entry.getKey(), entry.getValue(), 1))
                                .max()
                                .orElse(0));
    }

    /** The first step's functions are constants. */
    private double growth(double matrixNorm, Constants constants) {
        return IntStream.range(1, steps)
                .mapToDouble(t -> 1 + matrixNorm * constants.f()[t] + constants.g()[t])
                .reduce(1, (a, b) -> a * b);
    }

    /** The root mean square over the trials. */
    private double term(int place) {
        return Math.sqrt(squares.get(place + 1).getAverage());
    }

    private static double largest(double[] values) {
        return Arrays.stream(values).max().orElse(0);
    }

    private static double log2(double x) {
        return Math.log(x) / Math.log(2);
    }
}
