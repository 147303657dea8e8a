package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static dev.onsager.script.Programs.example;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Matrices with entries of the user's law. A correct engine fails these statistical checks for one seed in 1,000. */
class OtherEntriesTest {
    private static final Onsager ENGINE = Onsager.open();

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    private static Program withEntries(String law) {
        return build("X = iid(300, 200, lambda k: " + law + ")\ntrack('square', mean((X @ ones(200))**2))");
    }

    /** The variances are closed forms. A jump in a continuous draw is integrated to 10⁻⁴, and the rest to rounding. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            rademacher(k); 1; 1e-13
            normal(k) * bernoulli(k, 1e-2); 1e-2; 1e-13
            uniform(k) - 0.5; 0.08333333333333333; 1e-13
            normal(k)**2 - 1; 2; 1e-13
            -log(uniform(k)) - 1; 1; 1e-12
            where(bernoulli(k, 0.2), 4, -1); 4; 1e-13
            sin(normal(k) + normal(k)); 0.4908421805556329; 1e-13
            sign(normal(k)) * (abs(normal(k)) > 1); 0.31731050786291415; 1e-4
            """)
    void theVarianceIsThatOfTheLaw(String law, double variance, double share) {
        Track square = ENGINE.simulate(withEntries(law), Options.DEFAULT.withTrials(64))
                .track("square");
        assertThat(square.predicted().values()[0]).isCloseTo(variance, within(share * variance));
        assertThat(square.simulated()[0]).isCloseTo(variance, within(5 * square.simulatedSe()[0]));
        assertThat(square.simulatedSe()[0]).as("each trial has a new matrix").isPositive();
    }

    /** Student's t with 5 degrees of freedom, two Pareto laws, and a Cauchy law cut at 10. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            normal(k) / sqrt(sum(normal(k)**2 for i in range(5)) / 5); 1.6666666666666667
            rademacher(k) * uniform(k)**(-1 / 2.5); 5
            rademacher(k) * uniform(k)**(-1 / 3); 3
            clip(normal(k) / normal(k), -10, 10); 11.774752
            """)
    void theErrorOfAnIntegratedVarianceIsStated(String law, double variance) {
        PredictedTrack square =
                Programs.predict(withEntries(law)).track("square").predicted();
        assertThat(square.values()[0]).isCloseTo(variance, within(4 * square.se()[0]));
        assertThat(square.se()[0]).isLessThan(variance / 100);
    }

    @Test
    void signsFollowTheGaussianPredictionAndAVerySparseMatrixLeavesIt() {
        Options options = Options.DEFAULT.withTrials(16);
        Result dense = ENGINE.simulate(example("universality", Map.of("n", 2000.0, "density", 1.0)), options);
        Track q = dense.track("q");
        for (int t = 0; t < q.simulated().length; t++) {
            assertThat(q.simulated()[t]).isCloseTo(q.predicted().values()[t], within(5 * q.simulatedSe()[t]));
        }
        assertThat(dense.notes()).singleElement().asString().startsWith("The prediction is the Gaussian one");
        Result sparse = ENGINE.simulate(example("universality", Map.of("n", 2000.0, "density", 1e-3)), options);
        assertThat(sparse.track("q").leavesPredictionAt()).isPositive();
    }

    @Test
    void storedAndStreamedMatricesAreTheSameOnAnyThreads() {
        Program program = build("""
                law = lambda k: normal(k) * bernoulli(k, 0.3)
                X = iid(701, 333, law)
                v = argmin(X, lambda p: (p - 1)**2, lambda w: w**2)
                track("x", mean(wigner(333, law) @ v * v))
                """);
        Options options = Options.DEFAULT.withParticles(4096);
        try (Onsager single = Onsager.open(1, 1L << 30)) {
            assertThat(single.simulate(program, options.withStorage(Storage.STREAMED))
                            .track("x")
                            .simulated())
                    .containsExactly(ENGINE.simulate(program, options.withStorage(Storage.STORED))
                            .track("x")
                            .simulated());
        }
    }

    @Test
    void theyAreNeverLazyAndHaveNoCoupling() {
        Program program = example("universality", Map.of("n", 100_000.0));
        assertThat(ENGINE.estimate(Run.SIMULATE, program, Options.DEFAULT).storage())
                .isNotEqualTo(Storage.LAZY);
        assertThatThrownBy(() -> ENGINE.simulate(program, Options.DEFAULT.withStorage(Storage.LAZY)))
                .hasMessageContaining("Gaussian by construction");
        assertThatThrownBy(() -> ENGINE.couple(program, Options.DEFAULT))
                .hasMessageContaining("built from the Gaussian law");
    }

    /** The row sums of signs over √4 are whole numbers, as those of no lazy matrix are. */
    @Test
    void oneIsStoredBesideALazyMatrix() {
        Result result = Programs.simulate(build("""
                x = iid(50_000, 4, rademacher) @ ones(4)
                track("fraction", mean(abs(x - round(x))))
                track("square", mean((haar(50_000) @ x)**2) - mean(x**2))
                """));
        assertThat(result.storage()).isEqualTo(Storage.LAZY);
        assertThat(result.track("fraction").simulated()).containsExactly(0);
        assertThat(result.track("square").simulated()[0]).isCloseTo(0, within(1e-12));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            uniform(k); the mean 0.5
            bernoulli(k, 1e-9); the mean 1.0E-9
            normal(k) / normal(k); infinite or undefined
            rademacher(k) / sqrt(uniform(k)); infinite or undefined
            log(normal(k)); infinite or undefined
            normal(k) * earlier; only its own draws
            normal(k) - mean(normal(k)); only its own draws
            sort(normal(k)); only its own draws
            normal(7); the length that it is given
            """)
    void aLawWithoutMeanZeroOrAVarianceIsRefused(String law, String message) {
        assertThat(Programs.mistake("earlier = normal(50)\nA = wigner(50, lambda k: " + law + ")"))
                .hasMessageContainingAll("line 2", message);
    }
}
