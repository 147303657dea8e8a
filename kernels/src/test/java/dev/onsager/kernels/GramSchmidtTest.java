package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GramSchmidtTest extends KernelFixture {
    @Test
    void factorsEverySize() {
        for (int n : sizes(131)) {
            assertFactors(gaussian(n, n));
            assertFactors(gaussian(n, n / 3));
            assertFactors(gaussian(n + 70, n));
        }
    }

    @ParameterizedTest
    @CsvSource({"1025, 3", "4097, 2", "4103, 33", "8500, 131", "70001, 5"})
    void factorsTallMatricesPastEachBlock(int rows, int columns) {
        assertFactors(gaussian(rows, columns));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e3, 1e6, 1e8, 1e12, 1e15, 1e20})
    void staysOrthogonalAtAnyCondition(double condition) {
        for (int[] shape : new int[][] {{2, 2}, {9, 7}, {40, 40}, {200, 37}, {3000, 40}}) {
            int n = shape[1];
            assertFactors(withSingularValues(shape[0], n, i -> Math.pow(condition, -i / (n - 1.0))));
            assertFactors(withSingularValues(shape[0], n, i -> i == 0 ? 1 : 1 / condition));
            assertFactors(withSingularValues(shape[0], n, i -> i < n - 1 ? 1 : 1 / condition));
        }
    }

    @Test
    void factorsClassicHardMatrices() {
        for (int n : new int[] {5, 17, 50}) {
            assertFactors(Dense.of(n, n, (i, j) -> 1.0 / (i + j + 1))); // Hilbert
            assertFactors(Dense.of(70 * n, n, (i, j) -> Math.pow(i / (70.0 * n), j))); // Vandermonde
            assertFactors(Dense.of(n + 1, n, (i, j) -> i == 0 ? 1 : i == j + 1 ? 1e-10 : 0)); // Läuchli
            assertFactors(Dense.of(n, n, (i, j) -> Math.pow(0.6, i) * (i == j ? 1 : i < j ? -0.8 : 0))); // Kahan
        }
    }

    @Test
    void completesQForZeroRepeatedAndDependentColumns() {
        for (int n : sizes()) {
            Dense base = gaussian(n + n % 2 * 9, n);
            assertFactors(Dense.of(n, n, (i, j) -> 0));
            assertFactors(Dense.of(n, n, (i, j) -> 1));
            assertFactors(Dense.of(n, n, (i, j) -> i == j / 2 + 1 ? 1 : 0));
            assertFactors(Dense.of(base.rows(), n, (i, j) -> j % 5 == 1 ? 0 : base.get(i, j / 2)));
            assertFactors(gaussian(base.rows(), n / 4).times(gaussian(n / 4, n)));
        }
    }

    @Test
    void zeroAndRepeatedColumnsShowOnTheDiagonal() {
        Dense base = gaussian(30, 4);
        Matrix r = nans(4, 4);
        GramSchmidt.qr(workers, view(Dense.of(30, 4, (i, j) -> j == 1 ? 0 : base.get(i, j % 3))), r);
        assertThat(r.get(3, 3)).isLessThan(30 * EPSILON * r.get(0, 0));
        assertThat(r.column(1).toArray(JAVA_DOUBLE)).containsOnly(0);
    }

    @Test
    void columnsMayHaveAnyScale() {
        double[] scales = {1e300, 1e-300, 1, 1e160, 1e-160, 1e120, 1e-120};
        Dense base = gaussian(50, 23);
        assertFactors(base.times(1e300));
        assertFactors(base.times(1e-300));
        assertFactors(Dense.of(50, 23, (i, j) -> base.get(i, j) * scales[j % scales.length]));
        assertFactors(Dense.of(50, 23, (i, j) -> base.get(i, j / 2) * scales[j % scales.length]));
        assertFactors(Dense.of(50, 23, (i, j) -> base.get(i, j) * scales[i % scales.length]));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 19})
    void appendingExtendsAFactorisation(int step) {
        for (Dense a : List.of(
                gaussian(301, 38), withSingularValues(45, 38, i -> Math.pow(0.3, i)), Dense.of(38, 38, (i, j) -> 1))) {
            Matrix q = view(a);
            Matrix r = view(Dense.of(38, 38, (i, j) -> i > j ? 0 : Double.NaN));
            for (int done = 0; done < 38; done += step) {
                int end = Math.min(38, done + step);
                Dense before = Dense.of(q.block(0, 0, a.rows(), done));
                GramSchmidt.append(workers, q.block(0, 0, a.rows(), end), done, r.block(0, 0, end, end));
                assertSameBits(Dense.of(q.block(0, 0, a.rows(), done)), before);
            }
            assertFactorisation(a, q, r);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY})
    void reportsTheColumnOfANonFiniteEntryAndRecovers(double bad) {
        for (int column : new int[] {0, 5, 21}) {
            Matrix a = view(gaussian(40, 25));
            a.set(39, column, bad);
            assertThatExceptionOfType(PivotException.class)
                    .isThrownBy(() -> GramSchmidt.qr(workers, a, nans(25, 25)))
                    .satisfies(failure -> assertThat(failure.index()).isEqualTo(column));
            assertFactors(gaussian(33, 19));
        }
    }

    private void assertFactors(Dense a) {
        Matrix q = view(a);
        Matrix r = nans(a.columns(), a.columns());
        GramSchmidt.qr(workers, q, r);
        assertFactorisation(a, q, r);
    }

    /** LAPACK's two ratios, with each column at its own scale, and √m for the m that LAPACK allows. */
    private static void assertFactorisation(Dense a, Matrix qView, Matrix rView) {
        int n = a.columns();
        Dense q = Dense.of(qView);
        Dense r = Dense.of(rView);
        double[] scale = new double[n];
        Arrays.setAll(
                scale,
                j -> Math.max(
                        Double.MIN_NORMAL,
                        Dense.of(a.rows(), 1, (i, _) -> a.get(i, j)).norm()));
        Dense product = q.times(Dense.of(n, n, (i, j) -> r.get(i, j) / scale[j]));
        assertResidual("QR", product, Dense.of(a.rows(), n, (i, j) -> a.get(i, j) / scale[j]), Math.sqrt(a.rows()));
        assertResidual("QᵀQ", q.transpose().times(q), Dense.identity(n), a.rows());
        assertSameBits(
                Dense.of(n, n, (i, j) -> i > j ? r.get(i, j) + 0.0 : i == j ? Math.min(0, r.get(i, i)) + 0.0 : 0),
                Dense.of(n, n, (i, j) -> 0));
        assertGapsUntouched(qView);
        assertGapsUntouched(rView);
    }
}
