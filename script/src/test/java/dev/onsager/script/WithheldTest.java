package dev.onsager.script;

import static dev.onsager.script.HardPredictionsTest.assertRight;
import static dev.onsager.script.HardPredictionsTest.predict;
import static dev.onsager.script.HardPredictionsTest.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the particles or the limit cannot give is withheld, and nothing else is. */
class WithheldTest {
    private static final Options FEW = Options.DEFAULT.withParticles(1 << 16);

    /** Φ(−5) = 2.8665·10⁻⁷. The other two means are e¹⁸, which lies beyond every particle, and infinite. */
    @Test
    void aBoundedTailGetsAnErrorAndAHeavyOneIsWithheld() {
        Result result = predict("tails", FEW, Map.of());
        assertRight(result, "tail", 2.8665e-7, 0);
        assertThat(withheld(result, "log_moment").reason()).contains("line 5", "more particles");
        assertThat(withheld(result, "cauchy_square").fromStep()).isEqualTo(1);
    }

    @Test
    void aRareSupportIsWithheldWithFewParticles() {
        assertThat(withheld(predict("rare-support", FEW, Map.of()), "var_on_support")
                        .toStep())
                .isEqualTo(15);
    }

    /** The noise of a product is independent of the support, and has variance 1. */
    @Test
    void moreParticlesAreTakenWhereTheyGiveTheValue() {
        Result result = Programs.predict(Programs.build("""
                A, S = goe(1e5), bernoulli(1e5, 3e-4)
                for t in range(3):
                    w = A @ (S * normal(1e5) / sqrt(3e-4))
                    track("variance", mean(S * w**2) / mean(S))
                """));
        assertThat(result.prediction().particles()).isGreaterThan(1 << 18);
        assertRight(result, "variance", 1, 0);
        assertThat(result.track("variance").predicted().se()[2]).isLessThan(0.1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n * (mean(x**2) - 1)**2",
                "abs(1 / mean(tanh(x)))",
                "log(mean(x > 6.5))",
                "mean(abs(x / normal(n)))",
                "mean(derivative(lambda z: tanh(1e9 * z), x))",
                "mean((A @ (1 + 1e5 * bernoulli(n, 1e-9) * tanh(x)))**2)",
                "mean(tanh(A @ exp(5 * x))**2 > 0.5)"
            })
    void onlyTheDoubtfulTrackIsWithheld(String value) {
        Result result = run(Run.PREDICT, FEW, Programs.build("""
                n = 1e5
                A = goe(n)
                x = A @ ones(n)
                track("doubtful", %s)
                track("plain", mean(x**2))
                """.formatted(value)));
        assertThat(withheld(result, "doubtful").reason()).startsWith("line 4");
        assertRight(result, "plain", 1, 1e-12);
    }

    /** The overlap starts at 1/√n and grows about fourfold in each step, so its square is about 16ᵗ/n. */
    @Test
    void anAmplifiedFluctuationIsCoveredByTheErrorAndThenWithheld() {
        Result result = predict("root-n", Options.DEFAULT, Map.of("T", 20.0));
        assertThat(withheld(result, "sum").reason()).contains("line 5", "1/√n");
        assertThat(withheld(result, "overlap2").fromStep()).isBetween(2, 4);
        PredictedTrack overlap = result.track("overlap2").predicted();
        assertThat(overlap.values()[0]).isCloseTo(1e-5, within(4 * overlap.se()[0]));
    }

    /** No mean feeds back here: the signal enters through the memory terms alone. */
    @ParameterizedTest
    @CsvSource({"0, true", "0.3, false"})
    void escapeFromAStartWithoutOverlapIsWithheld(double start, boolean isWithheld) {
        Result result = run(Run.PREDICT, FEW, Programs.build("""
                X, theta = gaussian(2e5, 1e4), normal(1e4)
                weights = (X @ theta)**2 > 2
                v = %s * theta + normal(1e4)
                for t in range(25):
                    v = X.T @ (weights * (X @ v))
                    v = v / sqrt(mean(v**2))
                    track("fit", mean(abs(v - theta) * abs(v + theta)))
                """.formatted(start)));
        assertThat(result.track("fit").predicted().withheld() != null).isEqualTo(isWithheld);
    }

    @ParameterizedTest
    @MethodSource("dev.onsager.script.ExamplesTest#names")
    void noExampleIsWithheldAtItsDefaultsOrWithAHundredRows(String name) {
        String size = Programs.example(name, Map.of()).parameters().containsKey("d") ? "d" : "n";
        for (Map<String, Double> parameters : List.of(Map.<String, Double>of(), Map.of(size, 100.0))) {
            assertThat(Programs.predict(Programs.example(name, parameters)).tracks())
                    .isNotEmpty()
                    .allSatisfy((_, track) ->
                            assertThat(track.predicted().withheld()).isNull());
        }
    }

    /** A square least-squares problem has a solution in each trial, and none in the limit. */
    @Test
    void aFailedPredictionBlocksOnlyWhatNeedsIt() {
        String text = """
                X, y = gaussian(30, 30), normal(30)
                track("r", mean(y**2))
                v = argmin(X, loss=lambda p: (p - y)**2)
                track("r", mean((X @ v - y)**2))
                track("r", mean(y))
                track("other", mean(y**2))
                """;
        Result result = run(Run.SIMULATE, FEW, Programs.build(text));
        assertThat(withheld(result, "r")).extracting("fromStep", "toStep").containsExactly(2, 3);
        assertThat(result.track("r").simulated()[1]).isLessThan(1e-10);
        assertRight(result, "other", 1, 1e-12);
        assertThatThrownBy(() -> run(Run.SIMULATE, FEW, Programs.build(text + "track('d', mean(debiased(X, v)))")))
                .isInstanceOf(NumericalFailure.class);
    }

    @Test
    void particlesThatDoNotFitBlockOnlyWhatNeedsThem() {
        try (Onsager tight = Onsager.open(1, 2 << 20)) {
            Result result = tight.simulate(Programs.example("ista", Map.of("d", 200.0)), Options.DEFAULT);
            assertThat(withheld(result, "mse").reason()).contains("memory");
            assertThat(result.track("mse").simulated()[0]).isPositive();
            assertThatThrownBy(() -> tight.simulate(Programs.example("sk-tap", Map.of("n", 200.0)), Options.DEFAULT))
                    .isInstanceOf(InsufficientMemoryException.class);
        }
    }

    private static PredictedTrack.Withheld withheld(Result result, String track) {
        PredictedTrack predicted = result.track(track).predicted();
        assertThat(predicted.withheld()).as(track).isNotNull();
        assertThat(predicted.values()).hasSize(predicted.withheld().fromStep() - 1);
        return predicted.withheld();
    }
}
