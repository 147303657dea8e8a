package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class RaggedQrTest extends KernelFixture {
    /** Memory full of NaN shows any entry that is read before it is written. */
    private final SegmentAllocator dirty =
            (bytes, alignment) -> arena.allocate(bytes, alignment).fill((byte) -1);

    @Test
    void growingColumnsOfAnyConditionAreFactored() {
        RaggedQr qr = new RaggedQr(workers, dirty);
        for (int count : sizes(97, 150)) {
            int rows = 3 * count + 1;
            double[] entries = new double[rows * count];
            qr.truncate(0);
            for (int j = 0; j < count; j++) {
                double step = j == 0 ? 1 : Math.pow(10, -random.nextDouble(18));
                for (int i = 0; i < 3 * j + 2; i++) {
                    entries[j * rows + i] = (j == 0 ? 0 : entries[(j - 1) * rows + i]) + step * random.nextGaussian();
                }
                qr.append(vector(Arrays.copyOfRange(entries, j * rows, j * rows + 3 * j + 2)), 0);
            }
            Dense a = new Dense(rows, count, entries), q = dense(qr.q(), rows);
            assertResidual("QᵀQ", q.transpose().times(q), Dense.identity(q.columns()), rows);
            assertResidual("QR", q.times(dense(qr.r(), q.columns())), a, a.norm());
        }
    }

    @Test
    void leastSquaresGivesDependentColumnsNoWeight() {
        RaggedQr qr = new RaggedQr(workers, dirty);
        assertThat(qr.append(vector(1, 1, 1, 1), 1e-8)).isTrue();
        assertThat(qr.append(vector(2, 2, 2, 2 + 1e-9), 1e-8)).isFalse();
        assertThat(qr.append(vector(0, 1, 2, 3), 1e-8)).isTrue();
        MemorySegment x = nans(3), mean = nans(1);
        qr.solve(vector(1, 3.1, 4.9, 7), x);
        qr.solve(vector(1, 3.1, 4.9, 7), mean);
        // The regression line: slope Σ(t − 1.5)y / 5, through (1.5, 4).
        assertThat(Dense.of(x).entries()).containsExactly(new double[] {1.03, 0, 1.98}, within(30 * 7 * EPSILON));
        assertThat(Dense.of(mean).entries()).containsExactly(new double[] {4}, within(30 * 7 * EPSILON));
    }

    @Test
    void productsAndSolvesTakeMissingEntriesAsZero() {
        for (int n : sizes(131)) {
            Dense t = Dense.of(n, n, (i, j) -> i > j ? 0 : i == j ? n + 1 : random.nextGaussian());
            RaggedMatrix ragged = new RaggedMatrix(workers, dirty);
            for (int j = 0; j < n; j++) {
                ragged.add(vector(Arrays.copyOfRange(t.entries(), j * n, j * n + j + 1)));
            }
            Dense x = Dense.of(n, 1, (i, _) -> i < n / 2 ? random.nextGaussian() : 0), y = gaussian(n, 1);
            MemorySegment head = vector(Arrays.copyOf(x.entries(), n / 2)),
                    dots = nans(n),
                    sum = vector(y.entries()),
                    solved = vector(y.entries());
            ragged.transposedTimes(head, dots);
            ragged.addTimes(-2, head, sum);
            ragged.solve(solved);
            assertResidual("Tᵀx", Dense.of(dots), t.transpose().times(x), t.norm() * x.norm());
            assertResidual("y − 2Tx", Dense.of(sum), y.plus(t.times(x).times(-2)), y.norm() + 2 * t.norm() * x.norm());
            assertResidual(
                    "TT⁻¹y",
                    t.times(Dense.of(solved)),
                    y,
                    t.norm() * Dense.of(solved).norm());

            MemorySegment updated = vector(y.entries());
            ShortVectors.addMultiple(3, head, updated);
            assertResidual("y + 3x", Dense.of(updated), y.plus(x.times(3)), y.norm() + 3 * x.norm());
            assertResidual(
                    "xᵀy",
                    new Dense(1, 1, new double[] {ShortVectors.dot(head, vector(y.entries()))}),
                    x.transpose().times(y),
                    x.norm() * y.norm());
        }
    }

    @Test
    void aMissingDiagonalEntryIsNamed() {
        RaggedMatrix ragged = new RaggedMatrix(workers, dirty);
        ragged.add(vector(1));
        ragged.add(vector(2));
        assertThatThrownBy(() -> ragged.solve(vector(1, 1)))
                .isInstanceOfSatisfying(
                        PivotException.class,
                        failure -> assertThat(failure.index()).isEqualTo(1));
    }

    private static Dense dense(RaggedMatrix matrix, int rows) {
        return Dense.of(
                rows,
                matrix.size(),
                (i, j) -> i < matrix.rows(j + 1) ? matrix.column(j).getAtIndex(ValueLayout.JAVA_DOUBLE, i) : 0);
    }
}
