package dev.onsager.study;

import static dev.onsager.study.Studies.LINEAR;
import static dev.onsager.study.Studies.family;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.script.Examples;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Thresholds after infinitely many steps. The scalar programs have their limits in closed form. */
class LimitTest {
    @AutoClose
    private final Onsager engine = Onsager.open(2, Studies.MEMORY);

    private ThresholdResult find(Family family, String over, String where) {
        return Threshold.of(family, Interval.parse(over), Condition.parse(where))
                .find(engine);
    }

    /** A recursion in x from 1, tracked in each step or only at the end. */
    private static Family recursion(String update, boolean everyStep) {
        return family("a = param(1)\nT = param(10)\nx = ones(1)\nfor t in range(T):\n    x = " + update + "\n"
                + (everyStep ? "    " : "") + "track('x', mean(x))\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # x is a^T, so the threshold nears its limit as 1/T.
            a * x                                    | a=0.3:1.5  | x<1e-6 | 1
            # The fixed point is 1 - 1/a, so it nears that as (ln T)/T.
            a * x / (1 + a * x)                      | a=0.3:1.5  | x<1e-6 | 1.000001
            # A saddle-node, where a x^2 = 1/4 + x^2 loses its roots.
            a * x**2 / (0.25 + x**2) / 2 + x / 2     | a=0.5:1.4  | x<1e-6 | 1
            # The fixed point 2a passes the level at a steady rate.
            x / 2 + a                                | a=0.1:2    | x<1.5  | 0.75
            """)
    void eachKindOfApproachIsFollowedToItsLimit(String update, String over, String where, double limit) {
        for (boolean everyStep : List.of(true, false)) {
            ThresholdResult found = find(recursion(update, everyStep), over, where);
            assertThat(found.inLimit()).isTrue();
            assertThat(found.threshold()).isCloseTo(limit, within(found.error()));
            assertThat(found.error()).isLessThan(3 * Threshold.DEFAULT_TOLERANCE * limit);
        }
    }

    @Test
    void aSlowerApproachThanTheModelsGetsAWiderError() {
        // The threshold at T steps is 1 + 1/√T.
        Family slow = family("a = param(1)\nT = param(10)\nfor t in range(T): track('x', a - 1 / sqrt(t + 1))\n");
        ThresholdResult found = find(slow, "a=0.5:2", "x>1");
        assertThat(found.threshold()).isCloseTo(1, within(found.error()));
    }

    /** Donoho and Tanner's value, and Krzakala et al.'s, both by quadrature. */
    @ParameterizedTest
    @CsvSource({"donoho-tanner, sparsity=0.1:0.7, mse<1e-10, 0.385690", "bayes-sensing, ratio=0.3:0.5, mse<1e-6, 0.3554"
    })
    void knownThresholdsOfCompressedSensing(String example, String over, String where, double known) {
        ThresholdResult found = find(Family.of(Examples.load(example)), over, where);
        assertThat(found.threshold()).isCloseTo(known, within(found.error())).isCloseTo(known, withinPercentage(0.2));
    }

    @Test
    void fullMemoryIsExtrapolated() {
        // Powers of a GOE matrix grow as 2^T, times a power of T.
        ThresholdResult found =
                find(family(LINEAR.replace("debiased(A, gain * x)", "gain * (A @ x)")), "gain=0.3:0.9", "norm<0.01");
        assertThat(found.threshold()).isCloseTo(0.5, within(found.error()));
        assertThat(found.error()).isLessThan(0.01);
    }

    @Test
    void endsThatDifferOnlyAfterManyStepsAreEnough() {
        assertThat(find(recursion("a * x", true), "a=0.97:1.05", "x<1e-6").threshold())
                .isCloseTo(1, withinPercentage(0.2));
    }

    @Test
    void aLimitOutsideTheIntervalIsRefused() {
        assertThatThrownBy(() -> find(recursion("a * x", true), "a=0.1:0.9", "x<1e-6"))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll("ends do not differ", "Widen the interval");
    }

    @Test
    void aFailureNamesTheValueAndTheBracket() {
        Family holed = family("a = param(1)\ntrack('x', mean(a + 0 * sqrt((abs(a - 1.5) - 0.1) * ones(5))))\n");
        assertThatThrownBy(() -> find(holed, "a=0:2", "x>1.2"))
                .isInstanceOf(NumericalFailure.class)
                .hasMessageContainingAll("at a=1.5", "between 1 and 2", "sqrt");
    }
}
