package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Track;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Well-posed saddle updates that are far from the state evolution's first guess, or degenerate at their solution. */
class HardSaddlesTest {
    private static final String DEVIATIONS = """
            X, theta = gaussian(80, 40), normal(40)
            y = %s * (X @ theta + %s * normal(80))
            track("mse", mean((argmin(X, loss=lambda p: abs(p - y)) / %1$s - theta)**2))
            """;

    /**
     * On the same particles the equations are homogeneous in y. They are solved to 10⁻¹⁰, and contract by about 0.75.
     */
    @ParameterizedTest
    @ValueSource(strings = {"1e-6", "1e4", "1e9"})
    void leastDeviationsDoNotDependOnTheUnit(String unit) {
        assertThat(mse(DEVIATIONS.formatted(unit, "1")).predicted().values())
                .containsExactly(mse(DEVIATIONS.formatted("1", "1")).predicted().values(), within(1e-8));
    }

    /** With few outliers, least deviations recover the signal exactly (Candès and Tao, 2005). */
    @Test
    void exactRecoveryIsPredictedAsZeroWithinItsError() {
        PredictedTrack predicted =
                mse(DEVIATIONS.formatted("1", "10 * bernoulli(80, 0.05)")).predicted();
        assertThat(predicted.values()[0]).isLessThan(predicted.se()[0]).isLessThan(1e-6);
    }

    /** Without noise in the counts c = exp(Xθ), the Poisson likelihood is largest at θ. */
    @Test
    void largeCountsDoNotOverflowThePoissonLoss() {
        Track track = mse("""
                X, theta = gaussian(400, 40), normal(40)
                c = exp(6 + X @ theta)
                track("mse", mean((argmin(X, loss=lambda p: exp(6 + p) - c * p) - theta)**2))
                """);
        // The squares of the solvers' tolerances are far below this.
        assertThat(track.predicted().values()[0]).isLessThan(1e-10);
        assertThat(track.simulated()[0]).isLessThan(1e-10);
    }

    private static Track mse(String program) {
        return Programs.simulate(Programs.build(program)).track("mse");
    }
}
