package dev.onsager.engine.span;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.RandomStream;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpanTest {
    /** Ten times the share of a vector that the span may drop as negligible. */
    private static final double TOLERANCE = 10 * 1e-12;

    /** Feeds in pairs whose new parts range from 1 to 10⁻¹⁶ of their length, between fresh Gaussian vectors. */
    @ParameterizedTest
    @CsvSource({"1, false", "5, true", "60, false", "61, true", "2500, false", "2500, true"})
    void coordinatesKeepVectorsAndTheirInnerProducts(int length, boolean regenerate) {
        try (MemoryPool pool = new MemoryPool(1L << 30);
                Workspace workspace = new Workspace(2, pool, () -> false)) {
            Rows rows = new Rows(workspace, length);
            Span span = new Span(rows, index -> new RandomStream(1, 0, index)::normals, 2, regenerate);
            SplittableRandom random = new SplittableRandom(length);
            List<double[]> vectors = new ArrayList<>();
            List<double[]> coordinates = new ArrayList<>();
            Column first = rows.generate(new RandomStream(2, 0, 0)::normals);
            for (int step = 0; step < 40; step++) {
                first = nudge(first, random, 2 * step);
                Column second = nudge(first, random, 2 * step + 1);
                coordinates.addAll(List.of(span.absorb(first, second)));
                vectors.addAll(List.of(entries(first), entries(second)));
                if (step % 3 != 0) {
                    coordinates.add(span.fresh().coordinates());
                    vectors.add(
                            entries(rows.generate(new RandomStream(1, 0, vectors.size() - 2L * (step + 1))::normals)));
                }
                // Both before and after the remainders are formed.
                int pick = step % 2 == 0 ? vectors.size() - 1 : random.nextInt(vectors.size());
                double[] error =
                        Coordinates.plus(entries(span.realise(coordinates.get(pick))[0]), -1, vectors.get(pick));
                assertThat(Coordinates.norm(error)).isLessThan(TOLERANCE * Coordinates.norm(vectors.get(pick)));
            }
            for (int i = 0; i < vectors.size(); i++) {
                assertThat(coordinates.get(i).length).isLessThanOrEqualTo(length);
                for (int j = 0; j <= i; j++) {
                    double difference = Coordinates.dot(coordinates.get(i), coordinates.get(j))
                            - Coordinates.dot(vectors.get(i), vectors.get(j));
                    assertThat(Math.abs(difference))
                            .isLessThan(
                                    TOLERANCE * Coordinates.norm(vectors.get(i)) * Coordinates.norm(vectors.get(j)));
                }
            }
        }
    }

    private static Column nudge(Column from, SplittableRandom random, int stream) {
        Rows rows = from.rows();
        return rows.sum(
                1, from, Math.pow(10, -random.nextDouble(16)), rows.generate(new RandomStream(3, 0, stream)::normals));
    }

    private static double[] entries(Column column) {
        return column.entries().toArray(ValueLayout.JAVA_DOUBLE);
    }
}
