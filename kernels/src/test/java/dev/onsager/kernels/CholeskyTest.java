package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CholeskyTest extends KernelFixture {
    @ParameterizedTest
    @EnumSource
    void factorsEverySizeAfterNanWasLeftInScratch(Triangle triangle) {
        for (int n : sizes(191, 256, 257, 271, 530)) {
            assertFailsAt(0, () -> Cholesky.factor(workers, nans(n + 30, n + 30), triangle));
            assertFactors(gram(gaussian(n, n + 2)), triangle);
        }
    }

    @ParameterizedTest
    @EnumSource
    void factorsIllConditionedAndBadlyScaledMatrices(Triangle triangle) {
        Dense a = gram(gaussian(53, 60));
        assertFactors(gram(withSingularValues(53, 53, i -> Math.pow(10, -i / 8.0))), triangle);
        assertFactors(a.times(1e300), triangle);
        assertFactors(a.times(1e-300), triangle);
        assertFactors(Dense.of(53, 53, (i, j) -> a.get(i, j) * Math.pow(1e150, i % 3 + j % 3 - 2.0)), triangle);
    }

    @ParameterizedTest
    @EnumSource
    void reportsABadPivotAndLeavesTheMatrixAlone(Triangle triangle) {
        Dense good = gram(gaussian(200, 210));
        for (int index : new int[] {0, 1, 2, 3, 4, 23, 24, 191, 192, 199}) {
            for (double bad : new double[] {-1, 0, Double.NaN, Double.POSITIVE_INFINITY}) {
                Dense a = Dense.of(200, 200, (i, j) -> i == index && j == index ? bad : good.get(i, j));
                Matrix matrix = view(a);
                assertFailsAt(index, () -> Cholesky.factor(workers, matrix, triangle));
                assertSameBits(Dense.of(matrix), a);
            }
            Matrix offDiagonal = view(good);
            offDiagonal.set(index, index / 2, Double.NaN);
            offDiagonal.set(index / 2, index, Double.NaN);
            assertFailsAt(index, () -> Cholesky.factor(workers, offDiagonal, triangle));
        }
    }

    @ParameterizedTest
    @EnumSource
    void putsALargeMatrixBackAfterAFailure(Triangle triangle) {
        int n = 530, index = 520;
        Dense good = gram(gaussian(n, n + 10));
        for (boolean semidefinite : new boolean[] {false, true}) {
            // A zero pivot whose column has one entry that is not zero.
            Dense a =
                    Dense.of(n, n, (i, j) -> i != index && j != index ? good.get(i, j) : i + j == index + 529 ? 1 : 0);
            Matrix matrix = view(a.within(triangle, Double.NaN));
            assertFailsAt(
                    index,
                    semidefinite
                            ? () -> Cholesky.factorSemidefinite(workers, matrix, triangle, 1e-12)
                            : () -> Cholesky.factor(workers, matrix, triangle));
            assertResidual("A", Dense.of(matrix).within(triangle, 0), a.within(triangle, 0), a.norm());
            assertSameBits(Dense.of(matrix), Dense.of(matrix).within(triangle, Double.NaN));
        }
    }

    @ParameterizedTest
    @EnumSource
    void factorsSemidefiniteMatricesWithZeroAndRepeatedRows(Triangle triangle) {
        for (int n : sizes(290)) {
            Dense base = gaussian(n, 2 * n + 8);
            Dense a = gram(Dense.of(n, base.columns(), (i, j) -> i % 3 == 0 ? 0 : base.get(i / 3, j)));
            Matrix matrix = view(a.within(triangle, Double.NaN));
            assertThat(Cholesky.factorSemidefinite(workers, matrix, triangle, 1e-12))
                    .isEqualTo((n + 1) / 3);
            assertFactor(a, matrix, triangle);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesIndefiniteMatricesAsSemidefinite(Triangle triangle) {
        assertFailsAt(
                0, () -> Cholesky.factorSemidefinite(workers, Matrix.copyOf(arena, 2, 2, 0, 1, 1, 1), triangle, 1e-12));
        assertFailsAt(
                1, () -> Cholesky.factorSemidefinite(workers, Matrix.copyOf(arena, 2, 2, 1, 2, 2, 1), triangle, 1e-12));
        assertFailsAt(0, () -> Cholesky.factorSemidefinite(workers, nans(3, 3), triangle, 1e-12));
    }

    @ParameterizedTest
    @EnumSource
    void extendsAColumnAtATime(Triangle triangle) {
        Dense a = gram(gaussian(70, 75));
        Matrix matrix = view(a.within(triangle, Double.NaN));
        for (int n = 1; n <= 70; n++) {
            Cholesky.extend(workers, matrix.block(0, 0, n, n), triangle);
        }
        assertFactor(a, matrix, triangle);

        Matrix indefinite = Matrix.copyOf(arena, 2, 2, 2, 6, 6, 1);
        assertFailsAt(1, () -> Cholesky.extend(workers, indefinite, triangle));
        assertThat(indefinite.toArray()).containsExactly(2, 6, 6, 1);
    }

    @ParameterizedTest
    @CsvSource({"LOWER, false", "LOWER, true", "UPPER, false", "UPPER, true"})
    void solvesTriangularSystems(Triangle triangle, boolean transposed) {
        for (int n : sizes(150)) {
            double scale = Math.pow(1e300, n % 3 - 1.0);
            Dense t = gaussian(n, n)
                    .plus(Dense.identity(n).times(5))
                    .within(triangle, 0)
                    .times(scale);
            Dense b = gaussian(n, n % 10).times(scale);
            Matrix x = view(b);
            Triangular.solve(workers, view(t.within(triangle, Double.NaN)), triangle, transposed, x);
            Dense applied = (transposed ? t.transpose() : t).times(1 / scale);
            assertResidual(
                    "TX",
                    applied.times(Dense.of(x)),
                    b.times(1 / scale),
                    applied.norm() * Dense.of(x).norm());
            assertGapsUntouched(x);
        }
    }

    @Test
    void reportsASingularTriangleAndLeavesTheRightSideAlone() {
        Matrix b = Matrix.copyOf(arena, 2, 1, 3, 4);
        assertFailsAt(
                1, () -> Triangular.solve(workers, Matrix.copyOf(arena, 2, 2, 2, 1, 1, 0), Triangle.LOWER, false, b));
        assertThat(b.toArray()).containsExactly(3, 4);
    }

    private static Dense gram(Dense rows) {
        return rows.times(rows.transpose());
    }

    private static void assertFailsAt(int index, Runnable call) {
        assertThatExceptionOfType(PivotException.class)
                .isThrownBy(call::run)
                .satisfies(failure -> assertThat(failure.index()).isEqualTo(index));
    }

    private void assertFactors(Dense a, Triangle triangle) {
        Matrix matrix = view(a.within(triangle, Double.NaN));
        Cholesky.factor(workers, matrix, triangle);
        assertFactor(a, matrix, triangle);
    }

    /** LAPACK's ratio after scaling to a unit diagonal, which the factorisation must not notice. */
    private static void assertFactor(Dense a, Matrix matrix, Triangle triangle) {
        int n = a.rows();
        Dense stored = Dense.of(matrix);
        Dense factor = stored.within(triangle, 0);
        Dense lower = triangle == Triangle.LOWER ? factor : factor.transpose();
        double[] scale = new double[n];
        Arrays.setAll(scale, i -> a.get(i, i) == 0 ? 1 : Math.sqrt(a.get(i, i)));
        Dense scaled = Dense.of(n, n, (i, j) -> a.get(i, j) / scale[i] / scale[j]);
        assertResidual("LLᵀ", gram(Dense.of(n, n, (i, j) -> lower.get(i, j) / scale[i])), scaled, scaled.norm());
        assertThat(IntStream.range(0, n)).allMatch(i -> lower.get(i, i) >= 0);
        assertSameBits(stored, stored.within(triangle, Double.NaN));
        assertGapsUntouched(matrix);
    }

    /** Rounding decides whether such a matrix is definite. If it passes, the factor must be as good as any other. */
    @Test
    void aBarelyDefiniteMatrixIsRefusedOrFactoredWell() {
        int factored = 0;
        for (int trial = 0; trial < 2000; trial++) {
            int n = 2 + trial % 7;
            Dense root = Dense.of(n, n - 1, (i, j) -> random.nextGaussian() * Math.pow(1e-2, j));
            Dense a = root.times(root.transpose()), l;
            try {
                l = new Dense(n, n, Cholesky.factor(workers, a.entries(), n, Triangle.LOWER));
            } catch (PivotException refused) {
                continue;
            }
            factored++;
            assertThat(l.get(n - 1, n - 1)).isPositive();
            assertResidual("LLᵀ", l.times(l.transpose()), a, a.norm());
        }
        assertThat(factored).isGreaterThan(100);
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, 1e20, 5})
    void oneBadEntryOfALargeMatrixSpoilsNoOther(double bad) {
        int n = 700;
        // The row and column of the bad entry, and the first bad pivot, which in the last case is an earlier one.
        for (int[] place : new int[][] {{699, 0, 699}, {400, 300, 400}, {650, 300, 650}, {650, 7, 600}}) {
            Dense a = Dense.of(
                    n,
                    n,
                    (i, j) -> Math.max(i, j) == place[0] && Math.min(i, j) == place[1]
                            ? bad
                            : i == j ? 2 : place[2] == 600 && i + j == 1199 && Math.abs(i - j) == 1 ? 3 : 0.3);
            for (Triangle triangle : Triangle.values()) {
                Matrix refused = view(a);
                assertThatExceptionOfType(PivotException.class)
                        .isThrownBy(() -> Cholesky.factor(workers, refused, triangle))
                        .matches(e -> e.index() == place[2]);
                Dense change = Dense.of(
                        n,
                        n,
                        (i, j) -> Double.compare(refused.get(i, j), a.get(i, j)) == 0
                                ? 0
                                : refused.get(i, j) - a.get(i, j));
                assertResidual("the refused matrix", change, change.times(0), 2 + 0.3 * n);
            }
        }
    }
}
