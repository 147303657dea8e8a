package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Correlation;
import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.result.Distribution.Atom;
import dev.onsager.engine.result.Distribution.Law;
import dev.onsager.engine.result.Result;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Correlations and distributions. Some 1,500 strongly correlated numbers must lie within six standard errors, from 8
 * populations or 24 trials, which a correct engine fails for about one seed in 50.
 */
class StatisticsTest {
    private static final double ERRORS = 6;
    private static final Onsager ENGINE = Onsager.open();

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    /** Each eigenvector of J evolves on its own, so C is an integral over the semicircle, which Gauss's rule gives exactly. */
    @Test
    void ageingHasItsClosedForm() {
        int steps = 24, points = 64;
        double[][] covariance = new double[steps][steps];
        double[] norms = new double[steps],
                variances = new double[points],
                weights = new double[points],
                gains = new double[points];
        Arrays.fill(variances, 1);
        Arrays.setAll(weights, i -> 2 * Math.pow(Math.sin(Math.PI * (i + 1) / (points + 1)), 2) / (points + 1));
        Arrays.setAll(gains, i -> 1 + 0.2 * 2 * Math.cos(Math.PI * (i + 1) / (points + 1)));
        double[][] history = new double[steps][];
        for (int t = 0; t < steps; t++) {
            history[t] = variances.clone();
            Arrays.setAll(variances, i -> gains[i] * gains[i] * variances[i] + 2 * 0.3 * 0.2);
            double square = MathArrays.linearCombination(weights, variances);
            Arrays.setAll(variances, i -> variances[i] / square);
            norms[t] = Math.sqrt(square);
        }
        for (int s = 0; s < steps; s++) {
            for (int t = s; t < steps; t++) {
                covariance[s][t] = covariance[t][s] = MathArrays.linearCombination(weights, history[s]);
                history[s] = MathArrays.scale(1 / norms[t], MathArrays.ebeMultiply(history[s], gains));
            }
        }
        Correlation c = ENGINE.simulate(
                        Programs.example("ageing", Map.of("T", 24.0, "n", 20_000.0)), Options.DEFAULT.withTrials(24))
                .correlations()
                .get("C");
        for (int s = 0; s < steps; s++) {
            assertThat(c.predicted()[s]).containsExactly(covariance[s], within(1e-12));
            for (int t = 0; t < steps; t++) {
                // The start is normalised only on average, which adds a bias of order 1/n.
                assertThat(c.simulated()[s][t])
                        .isCloseTo(covariance[s][t], within(ERRORS * c.simulatedSe()[s][t] + 1e-4));
            }
        }
    }

    /** So long a run would otherwise forget its early steps. Debiased powers are Chebyshev polynomials, and orthonormal. */
    @Test
    void aLongCorrelationRemembersEveryPair() {
        Result result = Programs.predict(build("""
                A = goe(10_000)
                x = ones(10_000)
                for t in range(140):
                    x = debiased(A, x)
                    correlation("C", x)
                """));
        double[][] c = result.correlations().get("C").predicted();
        for (int s = 0; s < c.length; s++) {
            double[] unit = new double[c.length];
            unit[s] = 1;
            assertThat(c[s]).containsExactly(unit, within(1e-11));
        }
    }

    /** Up to 8,192 entries the quantiles are exact. Beyond, each lies between two cuts, within 0.5% in level. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 777, 8192, 100_003})
    void aTrialsNumbersAreThoseOfItsVectorsOnAnyThreads(int n) {
        Program program = build("""
                x = normal(%d)
                for t in range(51):
                    x = tanh(x) + 1e-3 * normal(len(x))**3
                    correlation("x", x)
                    if t %% 50 == 0:
                        track("x", x)
                        distribution("x", x)
                """.formatted(n));
        List<double[]> vectors = new ArrayList<>();
        Options options = Options.DEFAULT.withParticles(4096);
        Result result = ENGINE.simulate(
                program, options.withArrays((_, _, entries) -> vectors.add(entries.toArray(JAVA_DOUBLE))));

        assertThat(result.correlations().get("x").simulated()[0][50])
                .isCloseTo(MathArrays.linearCombination(vectors.get(0), vectors.get(1)) / n, within(1e-13));
        double[] sorted = vectors.get(1),
                levels = Distribution.levels(),
                found = result.distributions().get("x").simulated(1).quantiles();
        Arrays.sort(sorted);
        for (int i = 0; i < levels.length; i++) {
            double slack = n <= 8192 ? 0 : 0.004;
            assertThat(found[i])
                    .isBetween(
                            quantile(sorted, levels[i] - slack) - 1e-15, quantile(sorted, levels[i] + slack) + 1e-15);
        }
        try (Onsager single = Onsager.open(1, 1L << 30)) {
            assertThat(single.simulate(program, options))
                    .usingRecursiveComparison()
                    .comparingOnlyFields("correlations", "distributions")
                    .isEqualTo(result);
        }
    }

    /** The product is standard normal, so its soft threshold has an atom of 2Φ(½) − 1 at 0. */
    @Test
    void aSoftThresholdHasItsQuantilesAndItsAtom() {
        Distribution v = ENGINE.simulate(
                        build("distribution('v', soft(goe(40_000) @ ones(40_000), 0.5))"),
                        Options.DEFAULT.withTrials(24))
                .distributions()
                .get("v");
        NormalDistribution normal = new NormalDistribution(0, 1);
        for (Law law : List.of(v.predicted(0), v.simulated(0))) {
            for (int i = 0; i < law.quantiles().length; i++) {
                double exact = Entrywise.SOFT.at(normal.inverseCumulativeProbability(Distribution.levels()[i]), 0.5);
                assertThat(law.quantiles()[i]).isCloseTo(exact, within(ERRORS * law.se()[i]));
            }
            assertThat(law.atoms()).singleElement().satisfies(atom -> {
                assertThat(atom.value()).isZero();
                assertThat(atom.mass())
                        .isCloseTo(2 * normal.cumulativeProbability(0.5) - 1, within(ERRORS * atom.massSe()));
            });
        }
    }

    /** In a short vector, a level often lies on one atom in some trials and on the next in others. */
    @Test
    void poissonDrawsHaveAtomsAtWholeNumbersOnly() {
        Distribution k = ENGINE.simulate(build("distribution('k', poisson(1000, 3))"), Options.DEFAULT.withTrials(10))
                .distributions()
                .get("k");
        for (Law law : List.of(k.predicted(0), k.simulated(0))) {
            assertThat(law.atoms())
                    .extracting(Atom::value)
                    .startsWith(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0)
                    .allMatch(x -> x == Math.rint(x));
            assertThat(law.atoms().get(2).mass())
                    .isCloseTo(
                            4.5 * Math.exp(-3),
                            within(ERRORS * law.atoms().get(2).massSe() + 1.0 / (1 << 15)));
        }
    }

    @Test
    void anAtomWhosePlaceVariesIsStillOne() {
        Distribution v = ENGINE.simulate(
                        build("x = normal(5000)\ndistribution('v', maximum(x, mean(x**2)))"),
                        Options.DEFAULT.withTrials(10))
                .distributions()
                .get("v");
        assertThat(v.simulated(0).atoms())
                .singleElement()
                .satisfies(atom -> assertThat(atom.mass()).isCloseTo(0.841344746, within(ERRORS * atom.massSe())));
    }

    /** From a random start, it is a fluctuation that finds the spike. */
    @Test
    void whatAFluctuationDecidesIsWithheld() {
        Result result = Programs.simulate(build("""
                n = 10_000
                theta = rademacher(n)
                M = goe(n) + 4 * outer(theta, theta) / n
                x = normal(n)
                for t in range(12):
                    x = M @ x
                    x /= sqrt(mean(x**2))
                    correlation("C", x)
                    distribution("x", x)
                """));
        Correlation c = result.correlations().get("C");
        assertThat(c.withheld().reason()).contains("fluctuation");
        assertThat(c.predicted().length).isEqualTo(c.withheld().fromStep() - 1).isLessThan(12);
        assertThat(c.simulated()).hasDimensions(12, 12);
        assertThat(result.distributions().get("x").predicted(11)).isNull();
    }

    /** Each has a sign or a size that the limit would take as fixed. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "distribution('S', poisson(n, 50 + 20 * n * mean(normal(n))**2))",
                "distribution('S', 50 + uniform(n) + sign(mean(normal(n))))",
                "u = normal(n)\nfor x in [u, normal(n), sign(mean(normal(n))) * u]: correlation('S', x)"
            })
    void soIsOneAmongLargeEntriesOrBetweenDistantSteps(String text) {
        assertThat(Programs.predict(build("n = 100_000\n" + text)).notes())
                .singleElement()
                .asString()
                .contains("S is withheld", "fluctuation");
    }

    @Test
    void aHarmlessFluctuationWithholdsNothing() {
        assertThat(Programs.predict(build("""
                x = normal(10_000)
                x -= mean(x)
                distribution("sign", sign(x))
                distribution("large", 1e6 * x)
                correlation("C", 1e6 * x)
                correlation("C", normal(10_000))
                """)).notes()).isEmpty();
    }

    @Test
    void aDistributionNeedsNoCopyOfItsVector() {
        try (Onsager small = Onsager.open(2, 1L << 30)) {
            Result result =
                    small.simulate(build("distribution('u', uniform(5_000_000))"), Options.DEFAULT.withParticles(4096));
            assertThat(small.heldBytes()).isLessThan(5_000_000L * Double.BYTES * 11 / 10);
            // Kolmogorov's distance passes 3/√n once in 30 million samples.
            assertThat(result.distributions().get("u").simulated(0).quantiles())
                    .containsExactly(Distribution.levels(), within(3 / Math.sqrt(5e6)));
        }
    }

    @Test
    void badValuesAreRefusedWithTheirCause() {
        assertThatThrownBy(() -> Programs.simulate(build("distribution('v', log(normal(20_000) + 4))")))
                .hasMessageContaining("log gave NaN");
        assertThatThrownBy(() -> Programs.simulate(build("correlation('C', poisson(99, normal(99)))")))
                .hasMessageContaining("poisson gave NaN");
        assertThat(Programs.mistake("correlation('C', 1)")).hasMessageContaining("takes vectors");
        assertThat(Programs.mistake("for t in range(1001): correlation('C', ones(3))"))
                .hasMessageContaining("up to 1000 steps");
        assertThat(Programs.mistake("poisson(3, -1)")).hasMessageContaining("cannot be negative");
    }

    /** NumPy's default, on sorted entries. */
    private static double quantile(double[] sorted, double level) {
        double position = level * (sorted.length - 1);
        int below = (int) position;
        return sorted[below] + (position - below) * (sorted[Math.min(below + 1, sorted.length - 1)] - sorted[below]);
    }
}
