package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagonalDesignTest {
    /**
     * With κ the root of κ·(δ − E σ/(σ + κ)) = λ, the risk is (κ²·E σ/(σ + κ)² + noise²·df/δ)/(1 − df/δ) for
     * df = E σ²/(σ + κ)² (Hastie, Montanari, Rosset and Tibshirani, 2022). The variances σ are log-uniform.
     */
    @Test
    void anisotropicRidgeHasItsClosedForm() {
        double delta = 0.75, kappa = 1;
        for (int i = 0; i < 200; i++) {
            double last = kappa;
            kappa = (0.05 + last * overVariances(s -> s / (s + last))) / delta;
        }
        double k = kappa, share = overVariances(s -> Math.pow(s / (s + k), 2)) / delta;
        double exact = (k * k * overVariances(s -> s / Math.pow(s + k, 2)) + 0.25 * share) / (1 - share);
        PredictedTrack risk = Programs.predict(Programs.example("anisotropic-ridge", Map.of()))
                .track("risk")
                .predicted();
        assertThat(risk.values()[0]).isCloseTo(exact, within(5 * risk.se()[0])).isCloseTo(exact, withinPercentage(0.1));
    }

    /**
     * The solver leaves 10⁻⁸ of the gradient's terms, which are below 10 here.
     */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            G @ diag(1e14**-uniform(200)); STORED
            G @ diag(1e14**-uniform(200)); LAZY
            G @ diag(bernoulli(200, 0.5)); LAZY
            diag(normal(150)) @ G; STORED
            3 * diag(bernoulli(150, 0.5)) @ G @ diag(normal(200)) @ diag(uniform(200)); STORED
            (diag(uniform(200)) @ G.T / 2).T; LAZY
            """)
    void theSolutionIsStationaryForTheScaledMatrix(String design, Storage storage) {
        Program program = build("""
                G = gaussian(150, 200)
                X = %s
                y = normal(150)
                u = normal(200)
                for penalty in [lambda w: 0.01 * (w - u)**2, lambda w: 0.1 * (softplus(w - u) + softplus(u - w) + 0.1 * w**2)]:
                    v = argmin(X, lambda p: (p - y)**2 / 2, penalty)
                    track("gradient", sqrt(mean((X.T @ (X @ v - y) + derivative(penalty, v))**2)))
                """.formatted(design));
        try (Onsager onsager = Onsager.open()) {
            assertThat(onsager.simulate(
                                    program,
                                    Options.DEFAULT.withStorage(storage).withParticles(4096))
                            .track("gradient")
                            .simulated())
                    .containsExactly(new double[2], within(1e-7));
        }
    }

    @Test
    void anInterceptIsAddedAfterTheScale() {
        Result result = Programs.simulate(build("""
                X = 3 * gaussian(400, 100) @ diag(1 + uniform(100))
                y = 5 + normal(400)
                w, c = argmin(X, lambda p: (p - y)**2, lambda w: w**2, intercept=True)
                track("residual", mean(X @ w + c - y))
                """));
        assertThat(result.track("residual").simulated()[0]).isCloseTo(0, within(1e-7));
        assertThat(Programs.mistake("argmin(diag(ones(9)) @ gaussian(9, 3), lambda p: p**2, intercept=True)"))
                .hasMessageContaining("put their weights in the loss");
    }

    /** Least squares on 200 of 400 columns leaves 1 − 200/800 of the noise. */
    @Test
    void aColumnScaledByZeroFitsNothing() {
        try (Onsager onsager = Onsager.open()) {
            Track train =
                    onsager.simulate(build("""
                    X = gaussian(800, 400) @ diag(bernoulli(400, 0.5))
                    y = normal(800)
                    track("train", mean((X @ argmin(X, lambda p: (p - y)**2) - y)**2))
                    w, c = argmin(0 * gaussian(800, 400), lambda p: (p - y - 2)**2, lambda w: w**2, intercept=True)
                    track("train", c)
                    """), Options.DEFAULT.withTrials(16)).track("train");
            assertThat(train.predicted().values())
                    .containsExactly(
                            new double[] {0.75, 2}, within(5 * train.predicted().se()[0]));
            assertThat(train.simulated()[0]).isCloseTo(0.75, within(5 * train.simulatedSe()[0]));
        }
    }

    private static double overVariances(DoubleUnaryOperator function) {
        int points = 10_000;
        return IntStream.range(0, points)
                .mapToDouble(i -> function.applyAsDouble(Math.pow(100, -(i + 0.5) / points)))
                .average()
                .orElseThrow();
    }
}
