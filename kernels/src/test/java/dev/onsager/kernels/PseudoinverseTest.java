package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PseudoinverseTest extends KernelFixture {
    @Test
    void invertsEverySizeAndRank() {
        for (int n : sizes(141)) {
            assertPenrose(gaussian(n, n), n);
            assertPenrose(symmetric(n), n);
            assertPenrose(gaussian(n, Math.abs(70 - n)), Math.min(n, Math.abs(70 - n)));
            Dense lowRank = withSingularValues(n + 20, n, i -> i < n / 3 ? 1 + i : 0);
            assertPenrose(n % 2 == 0 ? lowRank : lowRank.transpose(), n / 3);
        }
    }

    @Test
    void invertsLongMatrices() {
        Dense tall = gaussian(1100, 9).times(gaussian(9, 13));
        assertPenrose(tall, 9);
        assertPenrose(tall.transpose(), 9);
    }

    @Test
    void invertsZeroConstantAndNearlyConstantMatrices() {
        for (int n : sizes()) {
            Matrix out = nans(n + 1, n);
            assertThat(Pseudoinverse.compute(workers, view(Dense.of(n, n + 1, (i, j) -> 0)), out))
                    .isZero();
            assertThat(Dense.of(out).norm()).isZero();
            assertPenrose(Dense.of(n, n, (i, j) -> 0.1), Math.min(n, 1));
            assertPenrose(Dense.of(n, n, (i, j) -> i == n / 2 && j == n / 3 ? 2 : 1), Math.min(n, 2));
        }
    }

    /** The complete graph has L⁺ = L/n², and a path's effective resistance from end to end is its length. */
    @Test
    void invertsGraphLaplacians() {
        for (int size = 2; size <= 70; size++) {
            int n = size;
            Dense complete = Dense.of(n, n, (i, j) -> i == j ? n - 1 : -1);
            assertResidual("L⁺", assertPenrose(complete, n - 1), complete.times(1.0 / n / n), 2);
            Dense path = assertPenrose(
                    Dense.of(n, n, (i, j) -> i == j ? (i % (n - 1) == 0 ? 1 : 2) : Math.abs(i - j) == 1 ? -1 : 0),
                    n - 1);
            assertThat(path.get(0, 0) + path.get(n - 1, n - 1) - 2 * path.get(0, n - 1))
                    .isCloseTo(n - 1, within(30 * EPSILON * n * n * n));
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e4, 1e8, 1e12})
    void invertsIllConditionedMatrices(double condition) {
        for (int n : new int[] {2, 7, 33, 60}) {
            assertPenrose(withSingularValues(n + 5, n, i -> Math.pow(condition, -i / (n - 1.0))), n);
            assertPenrose(withSingularValues(n + 9, n + 9, i -> i < n ? Math.pow(condition, -i / (n - 1.0)) : 0), n);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e300, 1e150, 1e-150, 1e-300})
    void scalesWithTheMatrix(double scale) {
        for (Dense a : List.of(gaussian(20, 13), withSingularValues(13, 20, i -> i < 5 ? 1 : 0))) {
            Matrix out = view(a.transpose().times(Double.NaN));
            Pseudoinverse.compute(workers, view(a.times(scale)), out);
            assertPenrose(a, Dense.of(out).times(scale));
        }
    }

    /** With A = U·diag(σ)·Vᵀ, the result must be the inverse of the same matrix with its small σ set to 0. */
    @ParameterizedTest
    @CsvSource({"0.9, 1", "0.1, 4", "0.0626, 4", "0.0624, 5", "1e-6, 20", "1e-10, 34"})
    void dropsExactlyTheValuesBelowTheCutoff(double cutoff, int rank) {
        Matrix u = view(gaussian(50, 40));
        Matrix v = view(gaussian(40, 40));
        GramSchmidt.qr(workers, u, nans(40, 40));
        GramSchmidt.qr(workers, v, nans(40, 40));
        Dense a = Dense.of(50, 40, (i, j) -> Math.scalb(u.get(i, j), -j))
                .times(Dense.of(v).transpose());
        Dense expected = Dense.of(40, 40, (i, j) -> j < rank ? Math.scalb(v.get(i, j), j) : 0)
                .times(Dense.of(u).transpose());
        Matrix out = nans(40, 50);
        assertThat(Pseudoinverse.compute(workers, view(a), out, cutoff)).isEqualTo(rank);
        assertResidual("A⁺", Dense.of(out), expected, a.norm() * expected.norm() * expected.norm());
    }

    /** Changing A by ε‖A‖ changes A⁺ by ε‖A‖‖A⁺‖ of itself. Flipping the rows takes the route of the SVD. */
    @Test
    void aHilbertMatrixIsAsAccurateAsItsRoundingAllows() {
        int n = 100;
        Dense hilbert = Dense.of(n, n, (i, j) -> 1.0 / (i + j + 1)), exact = ExactSpectrum.pseudoinverse(hilbert, 18);
        double bound = 2 * EPSILON * frobenius(hilbert) * frobenius(exact) * frobenius(exact);
        Matrix out = nans(n, n);
        assertThat(Pseudoinverse.compute(workers, view(hilbert), out)).isEqualTo(18);
        assertThat(frobenius(Dense.of(out).plus(exact.times(-1)))).isLessThan(bound);
        assertThat(Pseudoinverse.compute(workers, view(Dense.of(n, n, (i, j) -> hilbert.get(n - 1 - i, j))), out))
                .isEqualTo(18);
        assertThat(frobenius(Dense.of(n, n, (i, j) -> out.get(i, n - 1L - j) - exact.get(i, j))))
                .isLessThan(bound);
        assertThat(bound / frobenius(exact)).isLessThan(0.02);
    }

    @Test
    void symmetricMatricesOfEveryKindGiveSymmetricResults() {
        for (int n : sizes(141, 300)) {
            for (Dense a : List.of(
                    withEigenvalues(n, i -> 1 + i),
                    withEigenvalues(n, i -> i < n / 2 ? 1 + i : 0),
                    withEigenvalues(n, i -> i % 3 - 1),
                    withEigenvalues(n, i -> Math.pow(1e-20, (double) i / n)))) {
                Matrix out = nans(n, n);
                Pseudoinverse.compute(workers, view(a), out);
                assertSameBits(Dense.of(out).transpose(), Dense.of(out));
                assertPenrose(a, Dense.of(out));
            }
        }
    }

    @Test
    void theDefaultCutoffIsTheLongerSideTimesEpsilon() {
        double cutoff = 100 * Math.ulp(1.0);
        double[] values = {1, 3 * cutoff, cutoff / 3};
        Matrix out = nans(3, 100);
        Matrix a = view(Dense.of(100, 3, (i, j) -> i == j ? values[i] : 0));
        assertThat(Pseudoinverse.compute(workers, a, out)).isEqualTo(2);
        assertThat(Pseudoinverse.compute(workers, a, out, 0)).isEqualTo(3);
    }

    @Test
    void refusesWhatHasNoFiniteAnswerAndRecovers() {
        for (double bad : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
            Matrix a = view(gaussian(30, 40));
            a.set(7, 33, bad);
            assertThatExceptionOfType(PivotException.class)
                    .isThrownBy(() -> Pseudoinverse.compute(workers, a, nans(40, 30)))
                    .withMessageContaining("column 33");
            assertPenrose(withSingularValues(21, 17, i -> i < 6 ? 1 : 0), 6);
        }
        assertThatExceptionOfType(ArithmeticException.class)
                .isThrownBy(() -> Pseudoinverse.compute(workers, new double[] {1e-320}, 1, 1))
                .withMessageContaining("overflows");
    }

    private Dense assertPenrose(Dense a, int rank) {
        Matrix in = view(a);
        Matrix out = view(a.transpose().times(Double.NaN));
        assertThat(Pseudoinverse.compute(workers, in, out))
                .as("rank of %d × %d", a.rows(), a.columns())
                .isEqualTo(rank);
        assertSameBits(Dense.of(in), a);
        assertGapsUntouched(out);
        assertPenrose(a, Dense.of(out));
        return Dense.of(out);
    }

    /** Rounding A⁺ alone leaves residuals of ε times the condition number. */
    private static void assertPenrose(Dense a, Dense x) {
        double scale = a.norm() * x.norm() * Math.max(a.rows(), a.columns());
        Dense ax = a.times(x);
        Dense xa = x.times(a);
        assertResidual("AXA", ax.times(a), a, scale * a.norm());
        assertResidual("XAX", xa.times(x), x, scale * x.norm());
        assertResidual("(AX)ᵀ", ax.transpose(), ax, scale);
        assertResidual("(XA)ᵀ", xa.transpose(), xa, scale);
    }

    private static double frobenius(Dense a) {
        return Math.sqrt(Arrays.stream(a.entries()).map(x -> x * x).sum());
    }
}
