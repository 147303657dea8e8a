package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that multiply one vector both plainly and with debiased. */
class PlainBesideDebiasedTest {
    /** The TAP iteration's q at steps 1 to 3, by quadrature. */
    private static final double[] Q = {0.53254077, 0.56063799, 0.56394678};

    private static final int N = 100_000;

    @ParameterizedTest
    @ValueSource(strings = {"A @ m", "A @ (A @ m)", "A @ (2 * m + x)"})
    void watchingAProductLeavesTheMethodAlone(String watched) {
        Result result = Programs.simulate(build("""
                A, m = goe(%d), 0.5 * ones(%1$d)
                x = 0 * m
                for t in range(3):
                    track("before", mean(m * (%s)))
                    x = debiased(A, m)
                    track("after", mean(m * (%2$s)))
                    m = tanh(1.5 * x + 1)
                    track("q", mean(m**2))
                """.formatted(N, watched)));
        // Means of terms in [0, 1], each of deviation below 1/2: six standard errors, or a false alarm in 10⁸ runs.
        double particles = (double) result.prediction().particles();
        assertThat(Programs.predicted(result, "q")).containsExactly(Q, within(3 / Math.sqrt(particles)));
        assertThat(result.track("q").simulated())
                .containsExactly(Q, within(3 / Math.sqrt(N) + 3 / Math.sqrt(particles)));
    }

    @Test
    void aStartAtThePlantedSignalIsRefused() {
        assertThatThrownBy(() -> Programs.predict(build("""
                X, theta = gaussian(2000, 1000), normal(1000)
                y = X @ theta
                r = debiased(X.T, tanh(debiased(X, theta) + y))
                track("overlap", mean(r * theta))
                """)))
                .isInstanceOf(NumericalFailure.class)
                .hasMessageContaining("line 3")
                .hasMessageContaining("measured=True");
    }
}
