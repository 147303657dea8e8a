package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static dev.onsager.script.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.program.Origin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorSemanticsTest {
    private static final String VALUES = """
        n, d = 60, 40
        A, X = goe(n), gaussian(n, d)
        x, u, v = normal(n), normal(n), normal(d)
        s = mean(u**2)
        alias = x
        alias += 1
        """;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        alias - 1; x
        0.5 * X.T @ x; 0.5 * (X.T @ x)
        X.T @ X @ v; X.T @ (X @ v)
        (X @ X.T).T @ A @ x; X @ (X.T @ (A @ x))
        (A + outer(u, x) / n) @ x; A @ x + u * mean(x**2)
        (-A * s - outer(u, v) @ X.T / s) @ x; -s * (A @ x) - u * (v @ (X.T @ x)) / s
        x @ X; X.T @ x
        x.T @ u; n * mean(x * u)
        sum([x, u, 1]); x + u + 1
        -1 < x < 1; abs(x) < 1
        (x >= u) + (x != x) + (u == u); 2 - (x < u)
        x // 0.3 * 0.3 + x % 0.3; x
        where(x > 0, sqrt(x), 0); sqrt(maximum(x, 0))
        soft(x, level=s); x - clip(x, -s, s)
        clip(x, None, 0); minimum(x, 0)
        derivative(tanh, x); 1 - tanh(x)**2
        derivative(lambda w, k=3: u * w**k, x); 3 * u * x**2
        derivative(lambda w: 2, x); zeros(n)
        bernoulli(n, x > 0); x > 0
        max(s, 100); 100
        roll(roll(x, 7), -7); x
        debiased(2 * A + outer(u, u), x); 2 * A @ x + u * (u @ x)
        """)
    void twoSpellingsAgree(String left, String right) {
        String program = VALUES + "track('gap', mean(abs((" + left + ") - (" + right + "))))";
        assertThat(simulate(build(program)).track("gap").simulated()[0]).isCloseTo(0, within(1e-11));
    }

    @Test
    void matricesTakeTheNamesOfTheirVariables() {
        String program = """
            def draw():
                return goe(9)
            J, W = draw(), 2 * gaussian(9, 5)
            track("r", mean(W.T @ J @ W @ ones(5)))
            """;
        assertThat(Programs.predict(build(program)).prediction().evolution()).containsOnlyKeys("J", "W", "W.T");
    }

    @Test
    void aFailureNamesThePassOfTheOutermostLoop() {
        String program = """
            x = 2 + uniform(50)
            for t in range(10, 20):
                for s in range(2):
                    x = x - 0.4
                track("r", mean(log(x)))
            """;
        NumericalFailure failure = catchThrowableOfType(NumericalFailure.class, () -> simulate(build(program)));
        assertThat(failure.origin()).isEqualTo(new Origin(5, 21, 3));
    }
}
