package dev.onsager.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.ArraySink;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The arithmetic behind the charts. */
class ChartNumbersTest {
    @Test
    void ticksAreRoundNumbers() {
        assertThat(labels(Scale.of(new double[] {-0.25, 0.65}, false)))
                .containsExactly("−0.2", "0.0", "0.2", "0.4", "0.6");
        assertThat(labels(Scale.steps(1))).containsExactly("1");
        assertThat(labels(Scale.steps(300))).containsExactly("50", "100", "150", "200", "250", "300");
        assertThat(labels(Scale.of(new double[] {0.9, 21}, true))).containsExactly("1", "2", "5", "10", "20");
        assertThat(labels(Scale.of(new double[] {1e-3, 0, 1}, true))).containsExactly("10⁻³", "10⁻²", "10⁻¹", "10⁰");
    }

    @Test
    void anyFiniteValuesGetAFewDistinctLabelsInOrder() {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            double a = Math.scalb(random.nextDouble(-2, 2), random.nextInt(-1074, 1024));
            double b = random.nextBoolean()
                    ? a * (1 - Math.scalb(1.0, -random.nextInt(60)))
                    : Math.scalb(random.nextDouble(-2, 2), random.nextInt(-1074, 1024));
            double[] values = {a, b};
            Scale scale = Scale.of(values, Scale.spansDecades(values)).padded();

            assertThat(labels(scale)).as("%s, %s", a, b).hasSizeBetween(2, 8).doesNotHaveDuplicates();
            assertThat(scale.ticks().stream().map(Scale.Tick::position).toList())
                    .isSorted();
            assertThat(scale.position(Math.min(a, b))).isBetween(0.0, scale.position(Math.max(a, b)));
        }
    }

    @Test
    void onlyValuesOfOneSignThatSpanDecadesGetALogarithmicScale() {
        assertThat(Scale.spansDecades(new double[] {1, 1e-3, 0, Double.NaN})).isTrue();
        assertThat(Scale.spansDecades(new double[] {1, 1e-3, -1e-9})).isFalse();
        assertThat(Scale.spansDecades(new double[] {0, 0})).isFalse();
        assertThat(Scale.isGeometric(new double[] {1, 10, 100})).isTrue();
        assertThat(Scale.isGeometric(new double[] {1, 51, 101})).isFalse();
    }

    @Test
    void aSlopeWithoutErrorBarsTakesItsErrorFromTheScatter() {
        // The logarithms (0, 0), (1, 2), (2, 1) have slope ½ and residuals −½, 1, −½, so the variance is 1.5 / 2.
        double e = Math.E;
        Slope slope = Slope.of(Curve.of(new double[] {1, e, e * e, 9}, new double[] {1, e * e, e, 0}))
                .orElseThrow();
        assertThat(slope.value()).isCloseTo(0.5, within(1e-14));
        assertThat(slope.error()).isCloseTo(Math.sqrt(0.75), within(1e-14));
        assertThat(slope.at(new double[] {e}).y()[0]).isCloseTo(e, within(1e-14));
        assertThat(Slope.of(Curve.of(new double[] {1, 2}, new double[] {0, 1}))).isEmpty();
    }

    @Test
    void theQuantilePlotPairsOrderStatisticsWithNormalQuantiles() {
        // Two entries stand at the quartiles, ±0.6744897502.
        Curve pairs = GaussianSection.quantilePairs(new double[] {-3, 5});
        assertThat(pairs.x()).containsExactly(new double[] {-0.6744897502, 0.6744897502}, within(1e-10));
        assertThat(pairs.y()).containsExactly(-3, 5);
    }

    @Test
    void theSampleOfZIsBoundedAndStartsAgainWithItsArray() {
        ZSample z = Samples.z("A", 50_000, 4);
        assertThat(z.sorted().get("A")).hasSize(ZSample.ENTRIES).isSorted();
        assertThat(ArraySink.Part.values()).filteredOn(z::wants).containsExactly(ArraySink.Part.Z);

        z.accept(new ArraySink.Array("A", ArraySink.Part.Z, 2, 1), 0, MemorySegment.ofArray(new double[] {2, 1}));
        assertThat(z.sorted().get("A")).containsExactly(1, 2);
    }

    private static List<String> labels(Scale scale) {
        return scale.ticks().stream()
                .map(Scale.Tick::label)
                .filter(label -> !label.isEmpty())
                .toList();
    }
}
