package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static dev.onsager.script.Programs.example;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** About 100 statistics must lie within five standard errors, which a correct engine fails for one seed in 100. */
class HaarTest {
    private static final double ERRORS = 5;
    private static final Onsager ENGINE = Onsager.open();

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    /** The scalar recursion of Rangan, Schniter and Fletcher (arXiv 1610.03082), by quadrature in NumPy. */
    @Test
    void vampFollowsItsScalarStateEvolution() {
        double[] scalar = {0.042610, 0.030698, 0.026122, 0.024074, 0.023095, 0.022611};
        PredictedTrack mse =
                Programs.predict(example("vamp", Map.of())).track("mse").predicted();
        for (int t = 0; t < scalar.length; t++) {
            assertThat(mse.values()[t]).isCloseTo(scalar[t], withinPercentage(0.2));
            assertThat(mse.values()[t]).isCloseTo(scalar[t], within(4 * mse.se()[t] + 5e-7));
        }
    }

    /**
     * Two free signs add up to the arcsine law, with moments C(2k, k). Free projections of ranks a and b have
     * φ(PQPQ) = ab(a + b − ab) (Nica and Speicher, Lectures on the Combinatorics of Free Probability, 5.16).
     */
    @Test
    void momentsAreThoseOfFreeProbability() {
        Program program = build("""
                n = 200_000
                O = haar(n)
                M = diag(rademacher(n)) + O @ diag(rademacher(n)) @ O.T
                x = normal(n)
                for k in range(4):
                    x = M @ x
                    track("moment", mean(x**2))
                Q = haar(n, 60_000)
                P = diag(bernoulli(n, 0.6))
                track("moment", mean((P @ Q @ Q.T @ P @ normal(n))**2))
                """);
        double[] free = {2, 6, 20, 70, 0.18 * (0.9 - 0.18)};
        Track track = ENGINE.simulate(program, Options.DEFAULT.withTrials(32)).track("moment");
        for (int k = 0; k < free.length; k++) {
            assertThat(track.predicted().values()[k])
                    .isCloseTo(free[k], within(ERRORS * track.predicted().se()[k] + 1e-12));
            assertThat(track.simulated()[k]).isCloseTo(free[k], within(ERRORS * track.simulatedSe()[k]));
        }
    }

    /**
     * A product is uniform on a sphere, where E x⁴ = 3r⁴/(n(n + 2)), and the squares of m of its entries add up to a
     * Beta(m/2, (n − m)/2) share. For a = (±1, ±1), aᵀOa is twice the cosine of a uniform angle; its mean is 0 only if R's diagonal is positive.
     */
    @ParameterizedTest
    @EnumSource(names = {"STORED", "LAZY"})
    void smallMatricesHaveTheirExactLaws(Storage storage) {
        Program program = build("""
                Q = haar(7, 3)
                track("law", mean((Q @ ones(3))**4))
                for x in [rademacher(7), sign(Q @ normal(3)) * rademacher(7)]:
                    share = sum((Q.T @ x)**2) / 7
                    track("law", share)
                    track("law", share**2)
                O = haar(2)
                a = rademacher(2)
                angle = a @ (O @ a)
                track("law", angle)
                track("law", angle**2)
                """);
        double[] exact = {27.0 / 63, 3.0 / 7, 15.0 / 63, 3.0 / 7, 15.0 / 63, 0, 2};
        Track track = ENGINE.simulate(
                        program,
                        Options.DEFAULT.withStorage(storage).withParticles(4096).withTrials(8000))
                .track("law");
        for (int k = 0; k < exact.length; k++) {
            assertThat(track.simulated()[k])
                    .as("law %d", k)
                    .isCloseTo(exact[k], within(ERRORS * track.simulatedSe()[k]));
        }
    }

    /** It is made in panels, of which the later ones take two rounds. Rounding in sums of n terms is about √n·ε, and 30 is LAPACK's allowance. */
    @ParameterizedTest
    @CsvSource({"700, 700", "900, 401"})
    void aLargeStoredMatrixHasOrthonormalColumns(int n, int m) {
        Program program = build("Q = haar(%d, %d)\nx = normal(%d)\ntrack('error', sqrt(mean((Q.T @ (Q @ x) - x)**2)))"
                .formatted(n, m, m));
        assertThat(ENGINE.simulate(program, Options.DEFAULT.withStorage(Storage.STORED))
                        .track("error")
                        .simulated()[0])
                .isLessThan(30 * Math.sqrt(n) * Math.ulp(1.0));
    }

    /** The outlier solves G(z) = 1/snr, where G(z) = arctanh(1/z) (Benaych-Georges and Nadakuditi, 2011). */
    @Test
    void powerIterationFindsTheOutlier() {
        Result result = Programs.predict(example("spiked-invariant", Map.of("T", 20.0)));
        double z = 1 / Math.tanh(1 / 1.5);
        // The bulk's share has fallen to z⁻⁴⁰.
        Map.of("eigenvalue", z, "overlap", Math.sqrt(z * z - 1) / 1.5).forEach((name, exact) -> {
            PredictedTrack track = result.track(name).predicted();
            assertThat(track.values()[19]).isCloseTo(exact, within(ERRORS * track.se()[19] + 1e-9));
        });
    }

    /** An independent coupling in NumPy gives 3.1, 3.2 and 3.0 at d = 10³, 10⁴ and 10⁵, from 12 trials each: ± 0.3. */
    @ParameterizedTest
    @CsvSource({"STORED, 600", "LAZY, 600", "LAZY, 100000"})
    void theCouplingErrorIsFreeOfTheDimension(Storage storage, double d) {
        CouplingError error = ENGINE.couple(
                        example("vamp", Map.of("d", d)),
                        Options.DEFAULT.withStorage(storage).withTrials(40))
                .coupling()
                .get("v");
        assertThat(error.total()).isCloseTo(3.1, within(ERRORS * Math.hypot(error.totalSe(), 0.3 / Math.sqrt(3))));
    }

    /** Its operands have no new part, so a pair made of rounding error would make later steps stray. */
    @Test
    void aConvergedIterationStaysCoupled() {
        double[] error = ENGINE.couple(
                        example("spiked-invariant", Map.of()),
                        Options.DEFAULT.withParticles(1 << 18).withTrials(8))
                .coupling()
                .get("x")
                .error();
        assertThat(error[14]).isCloseTo(error[7], withinPercentage(10));
    }

    @Test
    void whatHasNoMeaningIsRefusedWithWhatToWrite() {
        assertThat(Programs.mistake("O = haar(9)\nx = debiased(O, ones(9))"))
                .hasMessageContainingAll("line 2", "example vamp");
        assertThat(Programs.mistake("O = haar(9)\nx = debiased(O @ diag(ones(9)) @ O.T, ones(9))"))
                .hasMessageContaining("example vamp");
        assertThat(Programs.mistake("O = haar(3, 9)")).hasMessageContaining("transpose of haar(9, 3)");
        assertThat(Programs.mistake("w = argmin(haar(9), lambda p: p**2)"))
                .hasMessageContaining("argmin needs one matrix from gaussian");
        assertThatThrownBy(() -> ENGINE.couple(example("vamp", Map.of("d", 20.0)), Options.DEFAULT))
                .hasMessageContaining("a new direction for each product");
    }
}
