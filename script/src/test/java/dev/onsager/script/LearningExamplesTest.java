package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.random.RandomDataGenerator;
import org.junit.jupiter.api.Test;

/**
 * Sets three examples' predictions beside the same methods on dense matrices, written here with Hipparchus alone. With
 * five standard errors of 24 trials, a correct engine fails for one seed in 3,000.
 */
class LearningExamplesTest {
    private static final int D = 200, K = 3, TRIALS = 24, STEPS = 4;

    /** At dimension d a mean is off its limit by O(1/d); this is the share allowed. */
    private static final double FINITE_SIZE = 4.0 / D;

    private final RandomDataGenerator random = new RandomDataGenerator(1);

    @Test
    void aCommitteeMachineLearnsAsOnDenseMatrices() {
        assertPredicts("committee", List.of("M[0][0]", "M[2][1]"), () -> {
            RealMatrix x = normals(8 * D, D, 1 / Math.sqrt(D)), teachers = normals(D, K, 1);
            RealMatrix students = teachers.scalarMultiply(0.2).add(normals(D, K, 0.5));
            RealMatrix truth = x.multiply(teachers).map(Math::tanh);
            for (int t = 0; t < STEPS; t++) {
                RealMatrix hidden = x.multiply(students).map(Math::tanh), slopes = hidden.copy();
                for (int i = 0; i < x.getRowDimension(); i++) {
                    double error = (sum(hidden.getRow(i)) - sum(truth.getRow(i))) / Math.sqrt(K);
                    slopes.setRowVector(i, hidden.getRowVector(i).map(h -> error * (1 - h * h)));
                }
                students = students.subtract(x.transposeMultiply(slopes).scalarMultiply(1.0 / 8));
            }
            RealMatrix overlaps = students.transposeMultiply(teachers).scalarMultiply(1.0 / D);
            return new double[] {overlaps.getEntry(0, 0), overlaps.getEntry(2, 1)};
        });
    }

    /** The labels come from the softmax law itself, where the example adds Gumbel noise. */
    @Test
    void softmaxRegressionLearnsAsOnDenseMatrices() {
        assertPredicts("softmax", List.of("overlap[1]"), () -> {
            RealMatrix x = normals(5 * D, D, 1 / Math.sqrt(D)), truth = normals(D, K, 2);
            RealMatrix labels = softmax(x.multiply(truth)), weights = MatrixUtils.createRealMatrix(D, K);
            for (int i = 0; i < x.getRowDimension(); i++) {
                double u = random.nextDouble();
                for (int k = 0; k < K; k++) {
                    double p = labels.getEntry(i, k);
                    labels.setEntry(i, k, u >= 0 && u < p ? 1 : 0);
                    u -= p;
                }
            }
            for (int t = 0; t < STEPS; t++) {
                RealMatrix gradient =
                        x.transposeMultiply(softmax(x.multiply(weights)).subtract(labels));
                weights = weights.scalarMultiply(1 - 2 * 0.02).subtract(gradient.scalarMultiply(2.0 / 5));
            }
            return new double[] {weights.transposeMultiply(truth).getTrace() / D / K};
        });
    }

    /** Proximal gradient steps, whose error shrinks by a few per cent in each. */
    @Test
    void poissonRegressionHasTheErrorOfADenseSolver() {
        assertPredicts("poisson-regression", List.of("mse"), () -> {
            RealMatrix x = normals(2 * D, D, 1 / Math.sqrt(D)), w = MatrixUtils.createRealMatrix(D, 1);
            RealMatrix theta = normals(D, 1, 1).map(entry -> random.nextDouble() < 0.25 ? entry : 0);
            RealMatrix y = x.multiply(theta).map(p -> random.nextPoisson(Math.exp(p)));
            for (int step = 0; step < 200; step++) {
                w = w.subtract(x.transposeMultiply(x.multiply(w).map(Math::exp).subtract(y))
                                .scalarMultiply(0.1))
                        .map(entry -> Math.copySign(Math.max(Math.abs(entry) - 0.1 * 0.5, 0), entry));
            }
            return new double[] {Math.pow(w.subtract(theta).getFrobeniusNorm(), 2) / D};
        });
    }

    private static void assertPredicts(String example, List<String> tracks, Supplier<double[]> trial) {
        Script script = Examples.load(example);
        assertThat(script.text().lines()).hasSizeLessThanOrEqualTo(25);
        Result result = Programs.predict(
                Program.of(script, script.text().contains("T = ") ? Map.of("T", (double) STEPS) : Map.of()));
        List<double[]> trials = Stream.generate(trial).limit(TRIALS).toList();
        for (int i = 0; i < tracks.size(); i++) {
            int place = i;
            double[] values = trials.stream().mapToDouble(found -> found[place]).toArray(),
                    predicted = Programs.predicted(result, tracks.get(i));
            double mean = sum(values) / TRIALS;
            double se = Math.sqrt(
                    Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum() / TRIALS / (TRIALS - 1));
            assertThat(predicted[predicted.length - 1])
                    .as(tracks.get(i))
                    .isCloseTo(mean, within(5 * se + FINITE_SIZE * Math.abs(mean)));
        }
    }

    private RealMatrix normals(int rows, int columns, double scale) {
        return MatrixUtils.createRealMatrix(rows, columns).map(_ -> scale * random.nextGaussian());
    }

    private static RealMatrix softmax(RealMatrix logits) {
        RealMatrix shares = logits.map(Math::exp);
        for (int i = 0; i < shares.getRowDimension(); i++) {
            shares.setRowVector(i, shares.getRowVector(i).mapDivide(sum(shares.getRow(i))));
        }
        return shares;
    }

    private static double sum(double[] values) {
        return Arrays.stream(values).sum();
    }
}
