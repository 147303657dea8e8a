package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link SymmetricEigen} and {@link Svd}, by the ratios of LAPACK's tests and on its kinds of matrix. */
class SpectrumTest extends KernelFixture {
    @ParameterizedTest
    @EnumSource
    void findsEigenvectorsAtEverySize(Triangle triangle) {
        for (int n : sizes(131, 260)) {
            assertEigen(symmetric(n), triangle);
        }
    }

    @Test
    void findsSingularVectorsAtEverySize() {
        for (int n : sizes(131, 210)) {
            assertSvd(gaussian(n, n));
            assertSvd(gaussian(n, Math.abs(70 - n)));
        }
        assertSvd(gaussian(2100, 35));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 9, 33, 70, 101})
    void findsGradedClusteredAndRepeatedValues(int n) {
        for (IntToDoubleFunction value : List.<IntToDoubleFunction>of(
                i -> 0,
                i -> 1,
                i -> i == 0 ? 1 : 0,
                i -> i == 0 ? 1 : 1e-15,
                i -> i + 1 < n ? 1 : 1e-15,
                i -> 1 + (n - i) * 1e-15,
                i -> 1 + (n - i) * 1e-9,
                i -> Math.floorDiv(n - i, 7),
                i -> Math.pow(1e-20, i / (double) n),
                i -> Math.pow(1e-300, i / (double) n))) {
            Dense descending = Dense.of(n, 1, (i, j) -> value.applyAsDouble(i));
            double scale = n * descending.get(0, 0);
            assertValues(assertSvd(withSingularValues(n + 3, n, value)), descending, scale);
            assertValues(assertEigen(withEigenvalues(n, value).times(-1), Triangle.LOWER), descending.times(-1), scale);
        }
    }

    /** The second difference matrix has eigenvalues 4·sin²(kπ/2(n + 1)). */
    @Test
    void findsTheSpectrumOfTheSecondDifference() {
        int n = 150;
        Dense a = Dense.of(n, n, (i, j) -> i == j ? 2 : Math.abs(i - j) == 1 ? -1 : 0);
        Dense expected = Dense.of(n, 1, (k, j) -> 4 * Math.pow(Math.sin((k + 1) * Math.PI / 2 / (n + 1)), 2));
        assertValues(assertEigen(a, Triangle.UPPER), expected, 4);
    }

    /** Glued Wilkinson matrices, and bands with zeros or with entries of any scale, are hard for divide and conquer. */
    @Test
    void separatesHardBandMatrices() {
        for (double glue : new double[] {0, 1e-200, 1e-14, 1e-8, 1}) {
            assertBand(105, i -> Math.abs(i % 21 - 10), i -> i % 21 == 20 ? glue : 1);
            assertBand(67, i -> glue, i -> 1);
            assertBand(67, i -> 1, i -> glue);
        }
        for (int trial = 0; trial < 60; trial++) {
            double decades = 1 + trial % 6 * 8, zeros = trial % 5 * 0.1;
            IntToDoubleFunction entry = i -> random.nextDouble() < zeros
                    ? 0
                    : random.nextGaussian() * Math.pow(10, -decades * random.nextDouble());
            assertBand(20 + trial, entry, entry);
        }
        for (int n : new int[] {44, 89, 131, 173}) {
            assertSvd(Dense.of(
                    n,
                    n,
                    (i, j) -> i == j
                            ? Math.abs(i % 21 - 10)
                            : Math.abs(i - j) > 1 ? 0 : Math.max(i, j) % 21 == 0 ? 1e-10 : 1));
        }
        assertBand(90, i -> Math.pow(10, -i), i -> Math.pow(10, -i));
        assertBand(90, i -> Math.pow(10, i), i -> Math.pow(10, i));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0x1p990, 0x1p25, 0x1p-30, 0x1p-990})
    void scalesWithTheMatrix(double scale) {
        Dense a = symmetric(45);
        assertValues(
                assertEigen(a.times(scale), Triangle.LOWER).times(1 / scale), assertEigen(a, Triangle.LOWER), a.norm());
        assertValues(assertSvd(a.times(scale)).times(1 / scale), assertSvd(a), a.norm());
    }

    @Test
    void refusesWhatHasNoFiniteAnswerAndRecovers() {
        Matrix a = view(symmetric(40));
        a.set(7, 33, Double.NaN);
        assertThatExceptionOfType(PivotException.class)
                .isThrownBy(() -> SymmetricEigen.eigenvalues(workers, a, Triangle.UPPER, nans(40)))
                .withMessageContaining("column 33");
        assertThatExceptionOfType(PivotException.class)
                .isThrownBy(() -> Svd.decompose(workers, a, nans(40, 40), nans(40), nans(40, 40)))
                .withMessageContaining("column 33");
        assertThatExceptionOfType(ArithmeticException.class)
                .isThrownBy(() -> SymmetricEigen.eigenvalues(
                        workers, view(Dense.of(3, 3, (i, j) -> 1e308)), Triangle.LOWER, nans(3)))
                .withMessageContaining("overflows");
        assertEigen(symmetric(37), Triangle.UPPER);
        assertSvd(gaussian(37, 35));
    }

    private void assertBand(int n, IntToDoubleFunction diagonal, IntToDoubleFunction beside) {
        Dense upper =
                Dense.of(n, n, (i, j) -> i == j ? diagonal.applyAsDouble(i) : i + 1 == j ? beside.applyAsDouble(i) : 0);
        assertSvd(upper);
        assertEigen(Dense.of(n, n, (i, j) -> upper.get(Math.min(i, j), Math.max(i, j))), Triangle.LOWER);
    }

    private Dense assertEigen(Dense a, Triangle triangle) {
        int n = a.rows();
        Matrix in = view(a.within(triangle, Double.NaN)), vectors = nans(n, n);
        MemorySegment values = nans(n), valuesAlone = nans(n);
        SymmetricEigen.decompose(workers, in, triangle, values, vectors);
        SymmetricEigen.eigenvalues(workers, in, triangle, valuesAlone);
        assertSameBits(Dense.of(in), a.within(triangle, Double.NaN));
        assertThat(Dense.of(values).entries()).isSorted();
        assertValues(Dense.of(valuesAlone), Dense.of(values), n * a.norm());
        assertFactors(a, vectors, Dense.of(values), vectors);
        return Dense.of(values);
    }

    private Dense assertSvd(Dense a) {
        int count = Math.min(a.rows(), a.columns());
        Matrix in = view(a), u = nans(a.rows(), count), v = nans(a.columns(), count);
        MemorySegment values = nans(count);
        Svd.decompose(workers, in, u, values, v);
        assertSameBits(Dense.of(in), a);
        assertThat(Dense.of(values).times(-1).entries()).isSorted();
        assertThat(Arrays.stream(Dense.of(values).entries()).filter(value -> value < 0))
                .isEmpty();
        assertFactors(a, u, Dense.of(values), v);
        return Dense.of(values);
    }

    private static void assertValues(Dense actual, Dense expected, double scale) {
        assertResidual("the values", actual.transpose(), expected.transpose(), scale);
    }

    private static void assertFactors(Dense a, Matrix left, Dense values, Matrix right) {
        Dense u = Dense.of(left), v = Dense.of(right), identity = Dense.identity(values.rows());
        int size = Math.max(a.rows(), a.columns());
        assertResidual("UᵀU", u.transpose().times(u), identity, size);
        assertResidual("VᵀV", v.transpose().times(v), identity, size);
        Dense scaled = Dense.of(u.rows(), u.columns(), (i, j) -> u.get(i, j) * values.get(j, 0));
        assertResidual("UΣVᵀ", scaled.times(v.transpose()), a, size * a.norm());
        assertGapsUntouched(left);
        assertGapsUntouched(right);
    }
}
