package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs at the edge of what doubles and particles resolve. A right value lies within four stated errors. */
class HardPredictionsTest {
    private static final Options FEW = Options.DEFAULT.withParticles(1 << 16);

    @ParameterizedTest
    @CsvSource({
        "0.2, 1e-12, 0.5",
        "0.5, 1e-12, 1",
        "0.5, 1e-40, 1e8",
        "0.999, 1e-12, 1",
        "1, 1e-12, 1",
        "1, 1e-12, 0",
        "1, 1e-6, 1e-6",
        "1.001, 0, 1",
        "2, 0, 1e-3"
    })
    void doubleDescentFollowsItsClosedForm(double delta, double lam, double s) {
        // With Marchenko and Pastur's law, τ solves λτ² + (δ + λ − 1)τ = 1, and mse = ((λτ)² + ρs²)/(1 − ρ) for ρ =
        // δτ²/(1 + τ)².
        double slope = (delta - 1) + lam, root = Math.sqrt(slope * slope + 4 * lam);
        double tau = slope > 0 ? 2 / (slope + root) : (root - slope) / (2 * lam);
        double rest = ((1 - delta) * tau * tau + 2 * tau + 1) / ((1 + tau) * (1 + tau));
        double mse = (Math.pow(lam * tau, 2) + (1 - rest) * s * s) / rest;
        // The equations are solved to 10⁻¹⁰, and their solution is 1/(1 − ρ) times as sensitive.
        assertThat(last(predict("ridgeless", FEW, Map.of("delta", delta, "lam", lam, "s", s)), "mse"))
                .isCloseTo(mse, within(mse * Math.min(1e-6, 1e-9 / rest)));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "0.999, 1", "0.2, 0.5", "0.5, 0"})
    void leastSquaresWithoutAnAnswerIsRefused(double delta, double s) {
        assertThatThrownBy(() -> predict("ridgeless", FEW, Map.of("delta", delta, "lam", 0.0, "s", s)))
                .isInstanceOf(NumericalFailure.class)
                .hasMessageContaining("line 10");
    }

    /**
     * The interpolant nearest to 1 is off by θ − 1 outside the rows' span, which adds 2(1 − δ) to the noise's s²δ/(1 −
     * δ).
     */
    @ParameterizedTest
    @EnumSource(names = {"STORED", "LAZY"})
    void aFaintPenaltyStillChoosesAmongInterpolants(Storage storage) {
        Track mse = run(Run.SIMULATE, FEW.withTrials(16).withStorage(storage), Programs.build("""
                X, theta = gaussian(100, 200), normal(200)
                y = X @ theta + normal(100)
                v = argmin(X, loss=lambda p: (p - y)**2 / 2, penalty=lambda w: 1e-14 * (w - 1)**2 / 2)
                track("mse", mean((v - theta)**2))
                """))
                .track("mse");
        assertThat(mse.predicted().values()[0]).isCloseTo(2, within(1e-8));
        // Five standard errors, which Student's t with 15 degrees of freedom passes once in 6,000. Ignoring the penalty
        // gives 1.5.
        assertThat(mse.simulated()[0]).isCloseTo(2, within(5 * mse.simulatedSe()[0]));
    }

    /** Two counts that the optimality conditions make equal. Linear programs give 0.358 ± 0.004 for the second pair. */
    @ParameterizedTest
    @CsvSource({"lasso-conditions, active, support, 0.1915", "interpolated-rows, interpolated, support_over_n, 0.359"})
    void constraintsAreActiveWhereTheSolutionIsNotZero(String name, String active, String support, double known) {
        Result result = predict(name, Options.DEFAULT, Map.of());
        assertRight(result, active, last(result, support), 0);
        assertRight(result, active, known, 5e-4);
    }

    @Test
    void noConstraintIsViolated() {
        assertThat(last(predict("lasso-conditions", FEW, Map.of()), "infeasible"))
                .isZero();
    }

    /** Donoho and Tanner's line is at 0.3857. Below it the error is of the order of the penalty's square. */
    @Test
    void basisPursuitHasAnAnswerOnBothSidesOfItsTransition() {
        Options fewer = Options.DEFAULT.withParticles(16384);
        double[] mse = DoubleStream.of(0.37, 0.3857, 0.4, 0.42)
                .map(rho -> last(predict("above-transition", fewer, Map.of("rho", rho)), "mse"))
                .toArray();
        assertThat(mse).isSorted();
        assertThat(mse[0]).isLessThan(1e-5);
        assertThat(mse[2]).isGreaterThan(1e-2);
    }

    /** L-BFGS-B on single draws gives 2·10⁻⁶ to 2·10⁻⁵. */
    @Test
    void aPoissonLassoWithFewRowsHasAnAnswer() {
        assertThat(last(predict("wide-poisson", Options.DEFAULT.withParticles(1 << 18), Map.of()), "mse"))
                .isBetween(2e-6, 2e-5);
    }

    @Test
    void aPolytopeOfMinimaIsRefusedByTheSimulationToo() {
        Program tube = Programs.hard("tube", Map.of("d", 30.0));
        for (Run run : List.of(Run.PREDICT, Run.SIMULATE)) {
            assertThatThrownBy(() -> run(run, Options.DEFAULT.withParticles(2048), tube))
                    .isInstanceOf(NumericalFailure.class)
                    .hasMessageContaining("not unique");
        }
    }

    /** The squared gap grows by E[9 sech⁴(3x)] in each step, which quadrature puts at 37.32² after twelve. */
    @ParameterizedTest
    @CsvSource({"twins, 1e-9", "twins, 1e-12", "amp-twins, 1e-9", "amp-twins, 1e-12"})
    void nearlyEqualOperandsKeepTheirDifference(String name, double eps) {
        Result result = run(Run.SIMULATE, FEW.withStorage(Storage.LAZY), Programs.hard(name, Map.of("eps", eps)));
        assertRight(result, "gap", 37.32, 0.005);
        // Twelve factors, each a mean of 10⁵ entries, leave one trial about 2% off.
        assertThat(result.track("gap").simulated()[11]).isCloseTo(37.32, within(37.32 * 5 * 0.02));
    }

    /** Each step multiplies by 0.1 a matrix that keeps the mean square. The last operand is near 10⁻¹⁵⁰. */
    @Test
    void tinyOperandsAreNotZero() {
        Track rate = run(
                        Run.SIMULATE,
                        Options.DEFAULT.withParticles(1 << 15).withStorage(Storage.LAZY),
                        Programs.hard("decay", Map.of()))
                .track("rate");
        assertThat(rate.predicted().values()).hasSize(150);
        for (int t = 0; t < 150; t++) {
            // A ratio of two means of 2,000 entries strays by 2.4%: five times that, for 150 steps, fails once in
            // 10,000.
            assertThat(rate.predicted().values()[t]).isCloseTo(0.1, within(1e-3));
            assertThat(rate.simulated()[t]).isCloseTo(0.1, within(0.1 * 5 * 0.024));
        }
    }

    static void assertRight(Result result, String track, double known, double knownError) {
        double[] se = result.track(track).predicted().se();
        assertThat(last(result, track)).as(track).isCloseTo(known, within(4 * se[se.length - 1] + knownError));
    }

    static double last(Result result, String track) {
        PredictedTrack predicted = result.track(track).predicted();
        assertThat(predicted.withheld()).isNull();
        return predicted.values()[predicted.steps() - 1];
    }

    static Result predict(String name, Options options, Map<String, Double> parameters) {
        return run(Run.PREDICT, options, Programs.hard(name, parameters));
    }

    static Result run(Run run, Options options, Program program) {
        try (Onsager onsager = Onsager.open()) {
            return onsager.run(run, program, options);
        }
    }
}
