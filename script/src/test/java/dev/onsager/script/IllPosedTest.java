package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.program.Program;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A saddle update without a unique solution is a failure at its step, never a number. */
class IllPosedTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
        separable logistic data; 300; softplus(p) - (X @ theta > 0) * p; 0
        no penalty with n < d; 50; (p - y)**2; 0
        a concave loss; 300; -(p - y)**2; w**2
        a loss with two wells; 300; (p**2 - y**2)**2; w**2 / 100
        a concave penalty; 300; (p - y)**2; -10 * w**2
        unbounded below; 300; y * p; 0
        """)
    void failsAtItsStepAndLine(String cause, int rows, String loss, String penalty) {
        Program program = Programs.build("""
            X, theta = gaussian(%d, 100), normal(100)
            y = X @ theta + normal(len(X))
            v = theta
            for t in range(3):
                if t == 1:
                    v = argmin(X, loss=lambda p: %s, penalty=lambda w: %s)
                track("size", mean(v**2))
            """.formatted(rows, loss, penalty));
        NumericalFailure failure = catchThrowableOfType(NumericalFailure.class, () -> Programs.predict(program));
        assertThat(failure).as(cause).hasMessageStartingWith("step 2, line 6");
        assertThat(Programs.predicted(failure.before(), "size")).hasSize(1);
    }

    /** Logistic data with signal variance 5 are separable from d/n ≈ 0.33 (Candès and Sur). */
    @Test
    void maximumLikelihoodDoesNotExistWithTooFewRows() {
        Program program = Programs.example("logistic-mle", Map.of("delta", 2.0));
        assertThat(catchThrowableOfType(NumericalFailure.class, () -> Programs.predict(program)))
                .hasMessageContaining("separable");
    }
}
