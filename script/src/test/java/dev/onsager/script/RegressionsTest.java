package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static dev.onsager.script.Programs.predict;
import static dev.onsager.script.Programs.predicted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Intercepts, and the solves that need a factored Hessian. */
class RegressionsTest {
    private static final String DATA = "d = 60\nn = 300\nX = gaussian(n, d)\ntheta = normal(d)\n";

    private static Result simulate(String text, Storage storage) {
        try (Onsager onsager = Onsager.open()) {
            return onsager.simulate(
                    build(text), Options.DEFAULT.withStorage(storage).withParticles(4096));
        }
    }

    /** Zhao, Sur and Candès (Bernoulli, 2022), table 13, to their digits and four stated errors. */
    @Test
    void theLogisticInterceptIsInflatedAsPublished() {
        Result result = predict(build(DATA + """
                y = uniform(n) < sigmoid(sqrt(5) * (X @ theta) + 1)
                v, c = argmin(X, lambda p: softplus(p) - y * p, intercept=True)
                track("inflation", mean(v * theta) / sqrt(5))
                track("c", c)
                """));
        assertThat(predicted(result, "inflation")[0])
                .isCloseTo(
                        1.56,
                        within(0.005 + 4 * result.track("inflation").predicted().se()[0]));
        assertThat(predicted(result, "c")[0])
                .isCloseTo(
                        1.559, within(0.0005 + 4 * result.track("c").predicted().se()[0]));
    }

    /** The solvers stop at a gradient of 1e-8 of its terms, which are below 100 here. */
    @ParameterizedTest
    @EnumSource(
            value = Storage.class,
            names = {"STORED", "LAZY"})
    void aSmoothFitMeetsItsOptimalityConditions(Storage storage) {
        for (String loss : List.of("(p - y)**2 / 2", "exp(p) - exp(y) * p")) {
            Result result = simulate(DATA + """
                    y = 2 + X @ theta + normal(n)
                    loss = lambda p: %s
                    v, c = argmin(X, loss, lambda w: w**2 / 2, intercept=True)
                    u = derivative(loss, X @ v + c)
                    track("mean", mean(u))
                    track("gradient", sqrt(mean((X.T @ u + v)**2)))
                    """.formatted(loss), storage);
            assertThat(result.track("mean").simulated()[0]).isCloseTo(0, within(1e-8));
            assertThat(result.track("gradient").simulated()[0]).isLessThan(1e-5);
        }
    }

    /** A linear program's solution has one exact fit for each unknown, and the level's share lies between the counts. */
    @Test
    void aQuantileFitIsAVertexWithTheSameBitsStoredOrStreamed() {
        String text = DATA + """
                y = 3 + X @ theta + normal(n)
                v, c = argmin(X, lambda p: maximum(0.9 * (y - p), 0.1 * (p - y)), intercept=True)
                r = y - X @ v - c
                track("exact", mean(abs(r) < 1e-7))
                track("below", mean(r < -1e-7))
                track("c", c)
                """;
        Result stored = simulate(text, Storage.STORED);
        assertThat(stored.track("exact").simulated()[0]).isCloseTo(61.0 / 300, within(1e-12));
        assertThat(stored.track("below").simulated()[0]).isBetween(0.9 - 61.0 / 300, 0.9);
        assertThat(simulate(text, Storage.STREAMED).track("c").simulated())
                .containsExactly(stored.track("c").simulated());
    }

    @Test
    void anInterceptWithoutAMinimumIsRefused() {
        assertThatThrownBy(() -> simulate(
                        DATA + "v, c = argmin(X, softplus, lambda w: w**2, intercept=True)\ntrack('c', c)",
                        Storage.STORED))
                .isInstanceOf(NumericalFailure.class)
                .hasMessageContaining("argmin");
    }
}
