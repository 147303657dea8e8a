package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PanelTest extends KernelFixture {
    private static final int[] WIDTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 31, 32, 33, 70};

    @Test
    void dotsAreAddedToTheRunningTotals() {
        Panel left = new Panel();
        Panel right = new Panel();
        for (int rows : sizes(1001)) {
            for (int width : WIDTHS) {
                Dense a = gaussian(rows, width);
                Dense b = gaussian(rows, (rows + width) % 9);
                Dense before = gaussian(width + 2, b.columns());
                double[] sums = before.entries().clone();
                fill(left, view(a)).addDots(fill(right, view(b)), rows, sums, 1, width + 2);
                Dense dots = a.transpose().times(b);
                Dense added = Dense.of(width + 2, b.columns(), (i, j) -> i < 1 || i > width ? 0 : dots.get(i - 1, j));
                double scale = a.transpose().norm() * b.norm() + before.norm();
                assertResidual("AᵀB", new Dense(width + 2, b.columns(), sums), before.plus(added), scale);
            }
        }
    }

    @Test
    void combinationsAreAddedToTheOutputs() {
        Panel in = new Panel();
        Panel out = new Panel();
        for (int rows : sizes(1001)) {
            for (int width : WIDTHS) {
                Dense a = gaussian(rows, width);
                Dense weights = gaussian(width, (rows + width) % 10);
                Dense before = gaussian(rows, weights.columns());
                Matrix c = view(before);
                fill(in, view(a)).addCombinations(weights.entries(), 0, width, fill(out, c), rows);
                double scale = a.norm() * weights.norm() + before.norm();
                assertResidual("C + AW", Dense.of(c), before.plus(a.times(weights)), scale);
                assertGapsUntouched(c);
            }
        }
    }

    @Test
    void combineOverwritesAFreshColumnOrEitherOfTheFirstTwo() {
        for (int rows : sizes()) {
            for (int width = 0; width < 8; width++) {
                Dense a = gaussian(rows, width);
                Dense weights = gaussian(width, 1);
                Dense expected = Dense.of(rows, 1, (i, j) -> 0.25).plus(a.times(weights));
                for (int target = -1; target < Math.min(2, width); target++) {
                    Matrix columns = view(a);
                    MemorySegment out = target < 0 ? nans(rows) : columns.column(target);
                    fill(new Panel(), columns).combine(0.25, weights.entries(), 0, new Panel().add(out, 0), rows);
                    assertResidual("c + Aw", Dense.of(out), expected, a.norm() * weights.norm() + rows);
                }
            }
        }
    }

    @Test
    void anInfiniteLastTermMakesTheCombinationInfinite() {
        for (int width = 1; width < 12; width++) {
            int last = width - 1;
            Dense a = Dense.of(19, width, (i, j) -> j == last ? Double.POSITIVE_INFINITY : 1);
            MemorySegment out = nans(19);
            fill(new Panel(), view(a))
                    .combine(0, Dense.of(width, 1, (i, j) -> 2).entries(), 0, new Panel().add(out, 0), 19);
            assertThat(Dense.of(out).entries()).containsOnly(Double.POSITIVE_INFINITY);
        }
    }

    @Test
    void stripsFillAndCopyOnlyTheirRun() {
        for (int count : sizes()) {
            MemorySegment filled = nans(count + 2L);
            MemorySegment copy = nans(count + 2L);
            new Strip().at(filled, 1).fill(count, 7);
            new Strip().at(copy, 1).copyFrom(new Strip().at(filled, 1), count);
            Dense expected = Dense.of(count + 2, 1, (i, j) -> i == 0 || i > count ? Double.NaN : 7);
            assertSameBits(Dense.of(filled), expected);
            assertSameBits(Dense.of(copy), expected);
        }
    }

    @Test
    void heapVectorsAreExactOnIntegers() {
        for (int count : sizes(1001)) {
            double[] x = random.ints(count + 1L, -99, 99).asDoubleStream().toArray();
            double[] y = random.ints(count + 2L, -99, 99).asDoubleStream().toArray();
            double dot = IntStream.range(0, count)
                    .mapToDouble(i -> x[i + 1] * y[i + 2])
                    .sum();
            assertThat(HeapVectors.dot(x, 1, y, 2, count)).isEqualTo(dot);
            Dense expected = Dense.of(count + 2, 1, (i, j) -> i < 2 ? y[i] : y[i] + 3 * x[i - 1]);
            HeapVectors.addMultiple(3, x, 1, y, 2, count);
            assertSameBits(new Dense(count + 2, 1, y), expected);
        }
    }

    private static Panel fill(Panel panel, Matrix matrix) {
        return panel.clear().add(new Tile().at(matrix, 0, 0), (int) matrix.columns());
    }
}
