package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.linear.SingularValueDecomposition;

/**
 * The coupling paper's bounds (arXiv 2508.10782), recomputed from the arrays of a trial and checked against its error.
 */
class BoundProperties extends Generated {
    private static final double ROUNDING = 1e-9;

    @Property(tries = 40, seed = Runs.SEED)
    void lemmaFourteenAlwaysHolds(
            @ForAll("lipschitz") Method method, @ForAll @IntRange(min = 6, max = 80) int n, @ForAll long seed) {
        Saved saved = new Saved();
        Lipschitz constants = method.constants();
        Result result = Runs.ENGINE.couple(
                method.onGoe(n),
                Runs.options(Storage.STORED, seed).withLipschitz(constants).withArrays(saved));
        RealMatrix y = saved.get("x.comparison");
        double residual = columnNorms(
                y.subtract(saved.get("A").multiply(saved.get("A.F"))).subtract(method.drift(y)));
        DoubleUnaryOperator bound =
                norm -> Math.pow(1 + norm * constants.f() + constants.g(), method.steps() - 1) * residual;
        assertThat(result.coupling().get("x").total())
                .isLessThanOrEqualTo(bound.applyAsDouble(operatorNorm(saved.get("A"))));
        assertValue(result, Quantity.LEMMA14, bound.applyAsDouble(2 + 2 * Math.sqrt(Math.log(300) / n)));
    }

    @Property(tries = 40, seed = Runs.SEED)
    void derivedConstantsBoundTheErrorAndAreNeverRefuted(
            @ForAll("lipschitz") Method method, @ForAll @IntRange(min = 6, max = 80) int n, @ForAll long seed) {
        Options options = Runs.options(Storage.STORED, seed);
        Result derived = Runs.ENGINE.couple(method.onGoe(n), options);
        Map<Quantity, Double> values = derived.bounds().values();
        assertThat(values).as("%s", derived.bounds().omitted()).containsKey(Quantity.LEMMA14);
        assertThat(derived.coupling().get("x").total())
                .isLessThanOrEqualTo(values.get(Quantity.LEMMA14) * (1 + ROUNDING));
        Lipschitz largest = new Lipschitz(values.get(Quantity.LIPSCHITZ_F), values.get(Quantity.LIPSCHITZ_G), null);
        assertThat(Runs.ENGINE
                        .couple(method.onGoe(n), options.withLipschitz(largest))
                        .bounds()
                        .values())
                .containsKey(Quantity.LEMMA14);
    }

    @Property(tries = 30, seed = Runs.SEED)
    void theoremFourIsReportedAsDefined(
            @ForAll("lipschitz") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 6, max = 300) int n,
            @ForAll long seed) {
        Saved saved = new Saved();
        Lipschitz constants = method.constants();
        Result result = Runs.ENGINE.couple(
                method.onGoe(n),
                Runs.options(storage, seed).withLipschitz(constants).withArrays(saved));
        int steps = method.steps();
        Evolution evolution = result.prediction().evolution().get("A");
        RealMatrix omega = Runs.matrix(evolution.omega());
        RealMatrix sigma = Runs.matrix(evolution.sigma());
        RealMatrix f = saved.get("A.F");
        RealMatrix sampledB = MatrixUtils.inverse(sigma)
                .multiply(saved.get("A.Z").multiply(omega).transposeMultiply(f))
                .scalarMultiply(1.0 / n);
        RealMatrix whitened = f.multiply(MatrixUtils.inverse(omega));
        RealMatrix covarianceError = whitened.transposeMultiply(whitened)
                .scalarMultiply(1.0 / n)
                .subtract(MatrixUtils.createRealIdentityMatrix(steps));
        double delta1 =
                columnNorms(f.multiply(Runs.matrix(evolution.b(steps)).subtract(sampledB))) / columnNorms(omega);
        double delta2 = 52 * Math.log(4.0 * steps) / Math.log(2) * Math.sqrt(n) * operatorNorm(covarianceError);
        double r = -Math.log((1 - result.bounds().values().get(Quantity.CONFIDENCE)) / 3);
        assertValue(result, Quantity.DELTA1, delta1);
        assertValue(result, Quantity.DELTA2, delta2);
        assertValue(result, Quantity.CONDITION, new SingularValueDecomposition(sigma).getConditionNumber());
        assertValue(
                result,
                Quantity.UPPER,
                Math.pow(1 + 4 * constants.f() + constants.g(), steps - 1)
                        * (delta1 + delta2 + 2 * Math.sqrt(steps) + Math.sqrt(2 * r))
                        * columnNorms(omega));
    }

    /** At a confidence of 99%, more than 8 failures in 100 trials have a probability below 10⁻⁶. */
    @Property(tries = 10, seed = Runs.SEED)
    void theoremFourHoldsAtItsConfidence(
            @ForAll("lipschitz") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 6, max = 200) int n,
            @ForAll long seed) {
        Program program = method.onGoe(n);
        Options options = Runs.options(storage, seed).withLipschitz(method.constants());
        Prediction prediction = Runs.ENGINE.prediction(program, options);
        List<Result> results = Runs.ENGINE.trials(Run.COUPLE, program, prediction, 0, options.withTrials(100)).stream()
                .map(trial -> Runs.ENGINE.summarise(Run.COUPLE, program, prediction, List.of(trial), options))
                .toList();
        assertValue(results.getFirst(), Quantity.CONFIDENCE, 0.99);
        assertThat(results)
                .filteredOn(result -> result.coupling().get("x").total()
                        > result.bounds().values().get(Quantity.UPPER))
                .hasSizeLessThanOrEqualTo(8);
    }

    /**
     * With constant operands, xₜ = Ah for a fixed h, so Cov xₜ = (‖h‖²I + hhᵀ)/n. The distance between centred normal
     * laws is W² = tr(C + D − 2(C^½·D·C^½)^½).
     */
    @Property(tries = 30, seed = Runs.SEED)
    void theoremSixIsTheGaussianWassersteinDistance(
            @ForAll @IntRange(min = 1, max = 4) int steps,
            @ForAll @IntRange(min = 4, max = 12) int n,
            @ForAll boolean matched,
            @ForAll long seed) {
        LinearMethod method = LinearMethod.random(steps, seed);
        RealMatrix factor =
                matched ? method.mixing() : LinearMethod.random(steps, seed + 1).mixing();
        RealMatrix sigma = factor.transposeMultiply(factor);
        Options options = Runs.options(Storage.STORED, seed)
                .withComparison(matched ? null : Map.of("A", Evolution.of(sigma.getData(), new double[steps][steps])));
        Saved saved = new Saved();
        Result result = Runs.ENGINE.couple(method.program(n), options.withArrays(saved));
        RealMatrix f = saved.get("A.F");
        RealMatrix identity = MatrixUtils.createRealIdentityMatrix(n);
        for (int t = 0; t < steps; t++) {
            RealVector response = method.response().getColumnVector(t);
            RealVector h = f.operate(response);
            RealMatrix c = identity.scalarMultiply(h.dotProduct(h))
                    .add(h.outerProduct(h))
                    .scalarMultiply(1.0 / n);
            RealMatrix d = identity.scalarMultiply(response.dotProduct(sigma.operate(response)));
            double squared = c.add(d)
                    .subtract(root(root(c).multiply(d).multiply(root(c))).scalarMultiply(2))
                    .getTrace();
            assertThat(result.bounds().wasserstein()[t])
                    .isCloseTo(Math.sqrt(squared), withinPercentage(100 * ROUNDING));
        }
    }

    @Property(tries = 15, seed = Runs.SEED)
    void noCouplingBeatsCorollarySeven(
            @ForAll @IntRange(min = 1, max = 5) int steps,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 5, max = 100) int n,
            @ForAll long seed) {
        LinearMethod method = LinearMethod.random(steps, seed);
        Result result = Runs.ENGINE.couple(
                method.program(n), Runs.options(storage, seed).withTrials(100));
        Saved saved = new Saved();
        Result first = Runs.ENGINE.couple(
                method.program(n), Runs.options(storage, seed).withArrays(saved));
        double given = (Math.sqrt(2) - 1)
                * saved.get("A.F").multiply(method.response()).getFrobeniusNorm();
        assertValue(first, Quantity.LOWER, (n - 1.0) / n * given * given / n);
        double lower = result.bounds().values().get(Quantity.LOWER);
        // The true mean square is over five times the bound, so 100 trials cannot fall below it by chance.
        assertThat(Math.pow(result.coupling().get("x").total(), 2)).isGreaterThan(lower);
    }

    /** xₜ = A·fₜ + Σₛ λₛₜxₛ, where F is a matrix of normal draws times {@code mixing}. */
    private record LinearMethod(RealMatrix mixing, RealMatrix lambda) {
        static LinearMethod random(int steps, long seed) {
            SplittableRandom random = new SplittableRandom(seed);
            RealMatrix lambda = MatrixUtils.createRealMatrix(steps, steps);
            for (int t = 0; t < steps; t++) {
                for (int s = 0; s < t; s++) {
                    lambda.setEntry(s, t, random.nextDouble(-1.2, 1.2));
                }
            }
            return new LinearMethod(
                    Runs.gaussian(random, steps, steps)
                            .scalarMultiply(0.3)
                            .add(MatrixUtils.createRealIdentityMatrix(steps).scalarMultiply(2)),
                    lambda);
        }

        /** (I − Λ)⁻¹. */
        RealMatrix response() {
            return MatrixUtils.inverse(MatrixUtils.createRealIdentityMatrix(lambda.getRowDimension())
                    .subtract(lambda));
        }

        Program program(int n) {
            return Program.of(p -> {
                Operator a = p.goe("A", n);
                List<Expr> draws = Stream.generate(() -> p.normal(n))
                        .limit(mixing.getRowDimension())
                        .toList();
                List<Expr> xs = new ArrayList<>();
                for (int t = 0; t < draws.size(); t++) {
                    xs.add(plus(a.times(plus(p.zeros(n), draws, mixing.getColumn(t))), xs, lambda.getColumn(t)));
                    p.track("x", xs.getLast());
                }
            });
        }

        private static Expr plus(Expr start, List<Expr> vectors, double[] weights) {
            return IntStream.range(0, vectors.size())
                    .mapToObj(s -> vectors.get(s).times(weights[s]))
                    .reduce(start, Expr::plus);
        }
    }

    private static void assertValue(Result result, Quantity quantity, double expected) {
        assertThat(result.bounds().values().get(quantity))
                .as("%s; omitted: %s", quantity, result.bounds().omitted())
                .isCloseTo(expected, withinPercentage(100 * ROUNDING));
    }

    private static RealMatrix root(RealMatrix symmetric) {
        SingularValueDecomposition svd = new SingularValueDecomposition(symmetric);
        return svd.getU().multiply(svd.getS().map(Math::sqrt)).multiply(svd.getUT());
    }

    private static double operatorNorm(RealMatrix matrix) {
        return new SingularValueDecomposition(matrix).getNorm();
    }

    /** ‖V‖₂,₁. */
    private static double columnNorms(RealMatrix matrix) {
        return IntStream.range(0, matrix.getColumnDimension())
                .mapToDouble(t -> matrix.getColumnVector(t).getNorm())
                .sum();
    }
}
