package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CoordinateQrTest extends KernelFixture {
    private final Scratchpad pad = dirtyPad(workers);

    @Test
    void growingColumnsOfAnyConditionAreFactored() {
        CoordinateQr qr = new CoordinateQr(pad);
        for (int count : sizes(97, 150)) {
            int rows = 3 * count + 1;
            double[] entries = new double[rows * count];
            qr.truncate(0);
            for (int j = 0; j < count; j++) {
                double step = j == 0 ? 1 : Math.pow(10, -random.nextDouble(18));
                for (int i = 0; i < 3 * j + 2; i++) {
                    entries[j * rows + i] = (j == 0 ? 0 : entries[(j - 1) * rows + i]) + step * random.nextGaussian();
                }
                qr.append(pad.of(Arrays.copyOfRange(entries, j * rows, j * rows + 3 * j + 2)), 0);
            }
            Dense a = new Dense(rows, count, entries), q = dense(qr.q(), rows);
            assertResidual("QᵀQ", q.transpose().times(q), Dense.identity(q.columns()), rows);
            assertResidual("QR", q.times(dense(qr.r(), q.columns())), a, a.norm());
        }
    }

    /** The upper triangle of [[1, 2], [2, −2]], whose eigenvalues are 2 and −3. */
    @Test
    void theNormOfASymmetricMatrixIsItsLargestEigenvalueInSize() {
        assertThat(CoordinateList.of(pad, new double[][] {{1}, {2, -2}}, 2).symmetricNorm())
                .isCloseTo(3, within(30 * 3 * EPSILON));
        assertThat(CoordinateList.of(pad, new double[][] {{1}, {Double.NaN, 1}}, 2)
                        .symmetricNorm())
                .isInfinite();
        assertThat(new CoordinateList(pad).symmetricNorm()).isZero();
    }

    @Test
    void leastSquaresGivesDependentColumnsNoWeight() {
        CoordinateQr qr = new CoordinateQr(pad);
        assertThat(qr.append(pad.of(1, 1, 1, 1), 1e-8)).isTrue();
        assertThat(qr.append(pad.of(2, 2, 2, 2 + 1e-9), 1e-8)).isFalse();
        assertThat(qr.append(pad.of(0, 1, 2, 3), 1e-8)).isTrue();
        Coordinates y = pad.of(1, 3.1, 4.9, 7), x = qr.leastSquares(y, 3), mean = qr.leastSquares(y, 1);
        assertThat(qr.triangle()[2]).containsExactly(new double[] {3, 0, Math.sqrt(5)}, within(30 * 4 * EPSILON));
        // The regression line: slope Σ(t − 1.5)y / 5, through (1.5, 4).
        assertThat(x.toArray()).containsExactly(new double[] {1.03, 0, 1.98}, within(30 * 7 * EPSILON));
        assertThat(mean.toArray()).containsExactly(new double[] {4}, within(30 * 7 * EPSILON));
    }

    @Test
    void productsAndSolvesTakeMissingEntriesAsZero() {
        for (int n : sizes(131)) {
            Dense t = Dense.of(n, n, (i, j) -> i > j ? 0 : i == j ? n + 1 : random.nextGaussian());
            CoordinateList ragged = new CoordinateList(pad);
            for (int j = 0; j < n; j++) {
                ragged.add(pad.of(Arrays.copyOfRange(t.entries(), j * n, j * n + j + 1)));
            }
            Dense x = Dense.of(n, 1, (i, _) -> i < n / 2 ? random.nextGaussian() : 0), y = gaussian(n, 1);
            Coordinates head = pad.of(Arrays.copyOf(x.entries(), n / 2)), whole = pad.of(y.entries());
            Dense solved = dense(ragged.solve(whole), n);
            assertResidual("Tᵀx", dense(ragged.dots(head), n), t.transpose().times(x), t.norm() * x.norm());
            assertResidual("Tx", dense(ragged.times(head), n), t.times(x), t.norm() * x.norm());
            assertResidual("TT⁻¹y", t.times(solved), y, t.norm() * solved.norm());
            assertResidual("x + 3y", dense(head.plus(3, whole), n), x.plus(y.times(3)), x.norm() + 3 * y.norm());
            assertResidual(
                    "xᵀy", dense(pad.of(head.dot(whole)), 1), x.transpose().times(y), x.norm() * y.norm());
        }
    }

    @Test
    void coordinatesCannotBeReadAfterTheirScope() {
        Coordinates outer = pad.of(1, 2), inner;
        try (var _ = pad.scope()) {
            inner = pad.zeros(100_000).plus(outer);
        }
        assertThat(pad.of(3, 4).plus(outer).toArray()).containsExactly(4, 6);
        assertThatThrownBy(inner::norm).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aNormDoesNotUnderflow() {
        assertThat(pad.of(3 * 0x1p-900, 4 * 0x1p-900).norm()).isEqualTo(5 * 0x1p-900);
    }

    @Test
    void aMissingDiagonalEntryIsNamed() {
        CoordinateList ragged = new CoordinateList(pad);
        ragged.add(pad.of(1));
        ragged.add(pad.of(2));
        assertThatThrownBy(() -> ragged.solve(pad.of(1, 1)))
                .isInstanceOfSatisfying(
                        PivotException.class,
                        failure -> assertThat(failure.index()).isEqualTo(1));
    }

    private static Dense dense(CoordinateList matrix, int rows) {
        return Dense.of(rows, matrix.size(), (i, j) -> matrix.get(j).get(i));
    }

    private static Dense dense(Coordinates vector, int rows) {
        return Dense.of(rows, 1, (i, _) -> vector.get(i));
    }

    @Test
    void argumentsOutOfRangeAreRefused() {
        CoordinateQr qr = new CoordinateQr(pad);
        assertThat(qr.append(pad.of(1, 0), 0)).isTrue();
        assertThatIndexOutOfBoundsException().isThrownBy(() -> qr.leastSquares(pad.of(1, 2), 2));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> qr.pivot(1));
        assertThatIllegalArgumentException().isThrownBy(() -> qr.append(pad.of(1, 1), Double.NaN));
        assertThatExceptionOfType(PivotException.class)
                .isThrownBy(() -> qr.append(pad.of(1.7e308, 1.7e308), 0))
                .withMessageContaining("overflows");
    }
}
