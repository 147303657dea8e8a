package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static dev.onsager.script.Programs.example;
import static dev.onsager.script.Programs.mistake;
import static dev.onsager.script.Programs.predicted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Thousands of steps, and the measured Onsager terms that let AMP have them. */
class LongRunsTest {
    private static final String SENSING = """
            X = gaussian(300, 600)
            theta = bernoulli(600, 0.1) * normal(600)
            y = X @ theta + 0.05 * normal(300)
            v = zeros(600)
            r = zeros(300)
            for t in range(8):
                %s
                v = soft(u, 1.2 * sqrt(mean(r**2) / 0.5))
                track("mse", mean((v - theta)**2))
            """;

    @AutoClose
    private final Onsager onsager = Onsager.open(2, 1L << 30);

    /** The two differ by the order of a few sums, and eight steps leave that below 1e-10. */
    @ParameterizedTest
    @EnumSource(
            value = Storage.class,
            names = {"STORED", "LAZY"})
    void aMeasuredTermIsTheOneThatTextbooksWrite(Storage storage) {
        Options options = Options.DEFAULT.withStorage(storage).withParticles(4096);
        Program measured = build(SENSING.formatted(
                "r = y - debiased(X, v, measured=True)\n    u = debiased(X.T, r, measured=True) / 0.5"));
        Program byHand = build(SENSING.formatted("r = y - X @ v + r * mean(v != 0) / 0.5\n    u = v + X.T @ r / 0.5"));
        for (Run run : List.of(Run.SIMULATE, storage == Storage.STORED ? Run.COUPLE : Run.SIMULATE)) {
            assertThat(onsager.run(run, measured, options).track("mse").simulated())
                    .containsExactly(
                            onsager.simulate(byHand, options).track("mse").simulated(), within(1e-10));
        }
    }

    @Test
    void aMeasuredTermFollowsDamping() {
        String damped = """
                A = goe(400)
                m = 0.5 * ones(400)
                olds = []
                slopes = []
                for t in range(6):
                    x = %s
                    olds.append(m)
                    slopes.append(0.3 * mean(1 - tanh(x + 1)**2))
                    m = 0.7 * m + 0.3 * tanh(x + 1)
                    track("q", mean(m**2))
                """;
        String byHand = "A @ m\n    for s in range(t): x = x - 0.7**(t - 1 - s) * slopes[s] * olds[s]";
        Options options = Options.DEFAULT.withStorage(Storage.STORED).withParticles(4096);
        assertThat(onsager.simulate(build(damped.formatted("debiased(A, m, measured=True)")), options)
                        .track("q")
                        .simulated())
                .containsExactly(
                        onsager.simulate(build(damped.formatted(byHand)), options)
                                .track("q")
                                .simulated(),
                        within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"sign(x), jumps because of sign", "'roll(x, 1)', through roll", "A @ x, through the product with A"})
    void aTermThatCannotBeMeasuredIsRefused(String operand, String cause) {
        assertThat(mistake("A = goe(9)\nx = debiased(A, debiased(A, ones(9)))\ny = debiased(A, " + operand
                        + ", measured=True)"))
                .hasMessageContainingAll("line 3", cause, "leave out measured");
    }

    @Test
    void aQuotientWhoseDivisorOverflowsHasTheSlopeZero() {
        Result result =
                Programs.simulate(build("track('s', mean(derivative(lambda x: 1 / (1 + exp(x)), 800 + uniform(9))))"));
        assertThat(result.track("s").simulated()).containsExactly(0);
    }

    @Test
    void forgettingTakesMemoryThatDoesNotGrowWithTheSteps() {
        Options options = Options.DEFAULT.withParticles(8192);
        Result shorter = onsager.predict(example("sk-tap", Map.of("T", 200.0, "beta", 0.8)), options);
        long held = onsager.heldBytes();
        Result longer = onsager.predict(example("sk-tap", Map.of("T", 2000.0, "beta", 0.8)), options);
        // How many buffers two threads hold at once depends on their timing.
        assertThat(onsager.heldBytes()).isLessThan(2 * held);
        // Steps share their particles, so a converged value and its error stay as they are.
        assertThat(predicted(longer, "q")[1999]).isCloseTo(predicted(shorter, "q")[199], within(1e-12));
        assertThat(longer.track("q").predicted().se()[1999])
                .isCloseTo(shorter.track("q").predicted().se()[199], within(1e-12));
    }

    @Test
    void aLongSimulationSubtractsTheTermsOfAPredictionThatForgot() {
        // At high temperature the TAP iteration converges, but only with its Onsager term does q reach the prediction.
        Program program = example("sk-tap", Map.of("T", 300.0, "beta", 0.8, "n", 1500.0));
        for (Storage storage : List.of(Storage.STORED, Storage.LAZY)) {
            Track q = onsager.simulate(
                            program,
                            Options.DEFAULT
                                    .withStorage(storage)
                                    .withParticles(8192)
                                    .withTrials(3))
                    .track("q");
            assertThat(q.simulated()[299])
                    .isCloseTo(
                            q.predicted().values()[299],
                            within(4 * q.predicted().fluctuation()[299]));
        }
    }

    @Test
    void aCostlyPredictionThatNothingNeedsIsWithheld() {
        for (double steps : List.of(1000.0, 3420.0)) {
            Track mse = onsager.simulate(example("ista", Map.of("d", 100.0, "T", steps)), Options.DEFAULT)
                    .track("mse");
            assertThat(mse.predicted().withheld().reason()).contains("would take");
            assertThat(mse.simulated()[0]).isBetween(0.0, 0.5);
        }
    }

    @Test
    void whatMustRememberEveryProductKeepsItsLimit() {
        Program program = example("ista", Map.of("d", 100.0, "T", 3420.0));
        assertThatThrownBy(() -> onsager.predict(program, Options.DEFAULT)).hasMessageContaining("5000");
        assertThatThrownBy(() -> onsager.couple(program, Options.DEFAULT)).hasMessageContaining("5000");
        assertThatThrownBy(() -> onsager.simulate(program, Options.DEFAULT.withStorage(Storage.LAZY)))
                .hasMessageContaining("5000");
    }

    @Test
    void manyDrawsNeedNoColumnsOfTheirOwn() {
        Result result = onsager.predict(
                build("x = zeros(9)\nfor t in range(1000): x = 0.9 * x + normal(9)\ntrack('v', mean(x**2))"),
                Options.DEFAULT.withParticles(1 << 14));
        PredictedTrack variance = result.track("v").predicted();
        assertThat(variance.values()[0]).isCloseTo(1 / (1 - 0.81), within(6 * variance.se()[0]));
        assertThat(onsager.heldBytes()).isLessThan(8L << 20);
    }

    @Test
    void tooFewParticlesAreRaised() {
        Result result = onsager.predict(example("sk-tap", Map.of()), Options.DEFAULT.withParticles(10));
        assertThat(result.notes())
                .anyMatch(
                        note -> note.contains("at least " + result.prediction().particles() + " particles"));
    }

    @Test
    void theErrorOfAConvergedPredictionDoesNotGrow() {
        String text = Examples.load("bayes-sensing")
                .text()
                .replace("v = zeros(d)", "v = zeros(d)\nterm = zeros(n)")
                .replace("debiased(X, v, measured=True)", "X @ v + term")
                .replace("debiased(X.T, r, measured=True) / delta", "v + X.T @ r / delta")
                .replace(
                        "    track",
                        "    term = r * mean(derivative(lambda w: posterior_mean(w, tau), u)) / delta\n    track");
        Program program = Program.of(Script.parse(text, Path.of("")), Map.of("density", 0.5, "ratio", 0.8, "T", 60.0));
        PredictedTrack mse = onsager.predict(program, Options.DEFAULT.withParticles(16384))
                .track("mse")
                .predicted();
        assertThat(mse.se()[59]).isLessThan(2 * mse.values()[59]).isLessThan(mse.se()[39]);
    }

    @Test
    void coupledTrialsRefuseAPredictionThatHasForgotten() {
        Program program = Programs.example("sk-tap", Map.of("n", 500.0, "T", 130.0));
        try (Onsager onsager = Onsager.open()) {
            Prediction prediction = onsager.prediction(program, Options.DEFAULT.withParticles(4096));
            assertThatThrownBy(() -> onsager.trials(Run.COUPLE, program, prediction, 0, Options.DEFAULT))
                    .hasMessageContaining("with Run.COUPLE");
        }
    }
}
