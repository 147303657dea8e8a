package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightedGramTest {
    /** The expected sums are plain loops. Each has up to 700 terms of size about 1, so 1e-11 is 700² roundings. */
    @ParameterizedTest
    @CsvSource({"1, 1, false", "7, 3, true", "131, 700, false", "300, 70, true", "5, 256, false"})
    void equalsThePlainSumOnStoredAndGeneratedMatrices(int rows, int columns, boolean transposed) {
        int size = transposed ? columns : rows, count = transposed ? rows : columns;
        try (Arena arena = Arena.ofShared();
                Workers workers = Workers.of(2)) {
            RandomStream stream = new RandomStream(1, 0, 0);
            Matrix a = Matrix.of(arena.allocate(8L * rows * columns, 64), rows, columns, rows);
            stream.normals(workers, a.segment());
            double[] weights = IntStream.range(0, count)
                    .mapToDouble(k -> count == 256 ? 1 : (k + 1) % 3)
                    .toArray();
            MemorySegment diagonal = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, weights);
            Matrix stored = Matrix.allocate(arena, size, size), generated = Matrix.allocate(arena, size, size);
            stored.set(0, 0, Double.NaN);
            WeightedGram.upper(workers, 0.5, a, transposed, diagonal, stored);
            WeightedGram.upper(
                    workers, 0.5, new GaussianMatrix(stream, rows, columns), transposed, diagonal, generated);
            for (int j = 0; j < size; j++) {
                for (int i = 0; i <= j; i++) {
                    double sum = 0;
                    for (int k = 0; k < count; k++) {
                        sum += weights[k] * (transposed ? a.get(k, i) * a.get(k, j) : a.get(i, k) * a.get(j, k));
                    }
                    assertThat(stored.get(i, j))
                            .isCloseTo(sum / 2, within(1e-11))
                            .isEqualTo(generated.get(i, j));
                }
            }
            diagonal.setAtIndex(ValueLayout.JAVA_DOUBLE, 0, -1);
            assertThatThrownBy(() -> WeightedGram.upper(workers, 1, a, transposed, diagonal, stored))
                    .hasMessageContaining("weight 0 is -1");
        }
    }
}
