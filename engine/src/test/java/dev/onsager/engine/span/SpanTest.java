package dev.onsager.engine.span;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.RandomStream;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpanTest {
    /** {@link GrowingQr} promises 32 negligible lengths. A pair adds two such errors, and an inner product two more. */
    private static final double TOLERANCE = 4 * 32 * GrowingQr.NEGLIGIBLE;

    /** Feeds in pairs whose new parts range from 1 to 10⁻¹⁶ of their length, between fresh Gaussian vectors. */
    @ParameterizedTest
    @CsvSource({"1, 99", "5, 0", "60, 99", "61, 0", "2500, 99", "2500, 7"})
    void coordinatesKeepVectorsAndTheirInnerProducts(int length, int kept) {
        try (MemoryPool pool = new MemoryPool(1L << 30);
                Workspace workspace = new Workspace(2, pool, () -> false)) {
            Span.Layout layout = new Span.Layout(new GrowingQr.Shape(length, 80, 30, kept), 40, 2, 2, 0);
            Span span = new Span(workspace, layout, index -> new RandomStream(1, 0, index)::normals, false);
            Rows rows = span.rows();
            SplittableRandom random = new SplittableRandom(length);
            List<double[]> vectors = new ArrayList<>();
            List<Coordinates> coordinates = new ArrayList<>();
            Column first = rows.generate(new RandomStream(2, 0, 0)::normals);
            for (int step = 0; step < 40; step++) {
                first = nudge(first, random, 2 * step);
                Column second = nudge(first, random, 2 * step + 1);
                Column[] pair = {first.retain(), second.retain()};
                coordinates.addAll(
                        List.of(span.absorbOperands(List.<Column[]>of(pair)).getFirst()));
                vectors.addAll(List.of(entries(first), entries(second)));
                if (step % 3 != 0) {
                    coordinates.add(span.fresh().times(1));
                    vectors.add(
                            entries(rows.generate(new RandomStream(1, 0, vectors.size() - 2L * (step + 1))::normals)));
                }
                // Both before and after the remainders are formed.
                int pick = step % 2 == 0 ? vectors.size() - 1 : random.nextInt(vectors.size());
                assertThat(MathArrays.distance(entries(span.realise(coordinates.get(pick))), vectors.get(pick)))
                        .isLessThan(TOLERANCE * MathArrays.safeNorm(vectors.get(pick)));
            }
            for (int i = 0; i < vectors.size(); i++) {
                assertThat(coordinates.get(i).size()).isLessThanOrEqualTo(length);
                for (int j = 0; j <= i; j++) {
                    double difference = coordinates.get(i).dot(coordinates.get(j))
                            - MathArrays.linearCombination(vectors.get(i), vectors.get(j));
                    assertThat(Math.abs(difference))
                            .isLessThan(TOLERANCE
                                    * MathArrays.safeNorm(vectors.get(i))
                                    * MathArrays.safeNorm(vectors.get(j)));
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
