package dev.onsager.script;

import static dev.onsager.script.Programs.example;
import static dev.onsager.script.Programs.predict;
import static dev.onsager.script.Programs.predicted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.result.Result;
import java.util.Map;
import org.assertj.core.data.Offset;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The examples against closed forms and one-dimensional quadrature, with default options, to the precision in
 * docs/conventions.md.
 */
class KnownValuesTest {
    private static final Offset<Double> SMOOTH = within(2e-4);
    private static final Percentage LINEAR = withinPercentage(100 * 1e-10);
    private static final Percentage SAMPLED = withinPercentage(0.5);

    @Test
    void powersGiveTheCatalanNumbers() {
        double[] moments = predicted(predict(example("power", Map.of())), "moment");
        double[] catalan = {1, 2, 5, 14, 42, 132};
        for (int t = 0; t < catalan.length; t++) {
            assertThat(moments[t]).isCloseTo(catalan[t], LINEAR);
        }
    }

    @Test
    void autoregressiveVarianceIsAGeometricSum() {
        double[] variance = predicted(predict(example("autoregressive", Map.of())), "variance");
        for (int t = 0; t < 6; t++) {
            assertThat(variance[t]).isCloseTo((Math.pow(1.44, t + 1) - 1) / 0.44, LINEAR);
        }
    }

    @Test
    void tapFollowsItsScalarRecursion() {
        Result result = predict(example("sk-tap", Map.of()));
        double[] q = predicted(result, "q");
        assertThat(new double[] {q[0], q[1], q[2], q[9]})
                .containsExactly(new double[] {0.53254077, 0.56063799, 0.56394678, 0.56438841}, SMOOTH);
        double[][] b = result.prediction().evolution().get("A").b(10);
        assertThat(new double[] {b[0][1], b[1][2]}).containsExactly(new double[] {0.70118885, 0.65904301}, SMOOTH);
    }

    /** The reference, 5.3 ± 0.3, is from NumPy; 100 trials add a standard error of about 0.15. */
    @Test
    void tapStaysCloseToItsComparisonProcess() {
        try (Onsager onsager = Onsager.open()) {
            Result result = onsager.couple(example("sk-tap", Map.of("n", 2000.0)), Options.DEFAULT.withTrials(100));
            assertThat(result.coupling().get("x").total()).isCloseTo(5.3, within(0.3 + 4 * 0.15));
        }
    }

    /** Each horizon leaves the scalar recursion within 5e-6 of its limit. */
    @ParameterizedTest
    @CsvSource({"1.2, 42, 0.357659", "1.5, 20, 0.692295", "2, 11, 0.916511"})
    void synchronisationReachesItsFixedPoint(double snr, int steps, double limit) {
        double[] overlap = predicted(predict(example("z2-sync", Map.of("snr", snr, "T", (double) steps))), "overlap");
        assertThat(overlap[steps - 1]).isCloseTo(limit, SMOOTH);
    }

    /** The overlap is a polynomial in XᵀX, integrated against that law. */
    @Test
    void ridgeDescentFollowsMarchenkoPastur() {
        double[] overlap = predicted(predict(example("ridge-descent", Map.of())), "overlap");
        assertThat(overlap[0]).isCloseTo(0.43, LINEAR);
        assertThat(overlap[1]).isCloseTo(0.5555, LINEAR);
        assertThat(overlap[4]).isCloseTo(0.7122566875, LINEAR);
        assertThat(overlap[9]).isCloseTo(0.7824286488, LINEAR);
    }

    /**
     * From θ itself the overlap is m(t) / √m(2t), where m(k) = ⟨θ, Mᵏθ⟩. Splitting each term of Mᵏ at its first spike
     * gives m(k) = c(k) + snr·Σ c(j)·m(k − 1 − j), with the semicircle's moments c.
     */
    @Test
    void powerIterationFollowsTheSpikedMoments() {
        double[] overlap = predicted(predict(example("spiked-power", Map.of("T", 5.0, "start", 1.0))), "overlap");
        double[] c = {1, 0, 1, 0, 2, 0, 5, 0, 14, 0, 42};
        double[] m = c.clone();
        for (int k = 1; k < m.length; k++) {
            for (int j = 0; j < k; j++) {
                m[k] += 2 * c[j] * m[k - 1 - j];
            }
        }
        for (int t = 1; t <= 5; t++) {
            assertThat(overlap[t - 1]).isCloseTo(m[t] / Math.sqrt(m[2 * t]), LINEAR);
        }
    }

    /** v = c·Xᵀ(m·y) with c = eta / batch has overlap eta·delta, and E v² = (eta·delta)² + c²·delta·batch·(1 + s²). */
    @Test
    void sgdTakesTheExpectedFirstStep() {
        double[] mse = predicted(predict(example("sgd", Map.of("T", 1.0))), "mse");
        assertThat(mse[0]).isCloseTo(0.9 * 0.9 + 0.25 * 0.25 * 2 * 0.2 * 1.25, SMOOTH);
    }

    /** The threshold is 1.4926. */
    @Test
    void thePerceptronIsLearntOnlyAboveItsThreshold() {
        assertThat(predicted(predict(example("bayes-perceptron", Map.of())), "mse")[14])
                .isLessThan(1e-6);
        assertThat(predicted(predict(example("bayes-perceptron", Map.of("ratio", 1.3))), "mse")[14])
                .isGreaterThan(0.2);
    }

    /** From the scalar state evolution of Bayes-optimal AMP, by quadrature. */
    @ParameterizedTest
    @CsvSource({"bayes-perceptron, 0.424478, 0.264461, 0.189872", "bayes-phase, 0.733439, 0.517888, 0.345146"})
    void bayesAmpFollowsItsScalarRecursion(String name, double first, double second, double third) {
        double[] mse = predicted(predict(example(name, Map.of("T", 3.0))), "mse");
        double[] expected = {first, second, third};
        assertThat(mse).hasSameSizeAs(expected);
        for (int t = 0; t < expected.length; t++) {
            assertThat(mse[t]).isCloseTo(expected[t], SAMPLED);
        }
    }

    /**
     * Sur and Candès, "A modern maximum-likelihood theory for high-dimensional logistic regression", κ = 0.1 and γ² =
     * 5.
     */
    @Test
    void logisticRegressionHasTheSurCandesBiasAndSpread() {
        Result result = predict(example("logistic-mle", Map.of()));
        assertThat(predicted(result, "bias")[0]).isCloseTo(1.1678, SAMPLED);
        assertThat(predicted(result, "sigma")[0]).isCloseTo(3.3466, SAMPLED);
    }
}
