package dev.onsager.script;

import static dev.onsager.script.Programs.build;
import static dev.onsager.script.Programs.example;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.ArraySink;
import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Derived bounds, couplings to another program, and couplings through argmin. */
class CouplingsTest {
    private static final Options FEW = Options.DEFAULT.withParticles(1 << 14);

    @AutoClose
    private final Onsager onsager = Onsager.open(2, 2L << 30);

    @Test
    void theConstantsOfTapAreBetaAndTheOnsagerCoefficientTimesBeta() {
        Result result = onsager.couple(example("sk-tap", Map.of("n", 500.0, "T", 3.0)), FEW);
        Evolution evolution = result.prediction().evolution().get("A");
        Map<Quantity, Double> values = result.bounds().values();
        assertThat(values.get(Quantity.LIPSCHITZ_F)).isEqualTo(1.5);
        // The first operand is a constant, so only the third step's term can move.
        double g = 1.5 * evolution.b(1, 2), norm = 2 + 2 * Math.sqrt(Math.log(300) / 500);
        assertThat(values.get(Quantity.LIPSCHITZ_G)).isCloseTo(g, within(1e-12));
        assertThat(values.get(Quantity.LEMMA14))
                .isCloseTo(
                        (1 + 1.5 * norm) * (1 + 1.5 * norm + g) * values.get(Quantity.RESIDUAL),
                        withinPercentage(1e-9));
        assertThat(result.bounds().vacuous()).contains(Quantity.UPPER);
    }

    private static final String CUBIC =
            "A = goe(2000)\nx = normal(2000)\nfor t in range(4):\n    x = debiased(A, x**3 / 4)\n    track('x', x)\n";

    @Test
    void aFunctionWithoutAConstantIsNamed() {
        assertThat(onsager.couple(build(CUBIC), FEW).bounds().omitted().get(Quantity.LEMMA14))
                .contains("line 4", "no Lipschitz constant");
    }

    @Test
    void constantsThatTheRunRefutesGiveNoBound() {
        Bounds ofF = onsager.couple(build(CUBIC), FEW.withLipschitz(new Lipschitz(0, 0, null)))
                .bounds();
        assertThat(ofF.omitted().get(Quantity.LEMMA14)).contains("refutes", "of f");
        Bounds ofG = onsager.couple(example("autoregressive", Map.of()), FEW.withLipschitz(new Lipschitz(0, 0.1, null)))
                .bounds();
        assertThat(ofG.omitted().get(Quantity.UPPER)).contains("refutes", "of g");
    }

    /** With v = Xᵀ(Xu), the stacked products move v one for one, and the second operand is the first product. */
    @Test
    void aRectangularMatrixHasBoundsThatDoNotGrowWithItsSize() {
        List<Map<Quantity, Double>> found = new ArrayList<>();
        for (int d : new int[] {1000, 100_000}) {
            Program program =
                    build("X = gaussian(%d, %d)\ntrack('v', X.T @ tanh(X @ normal(%d)))".formatted(2 * d, d, d));
            Result result = onsager.couple(program, Options.DEFAULT.withTrials(32));
            Map<Quantity, Double> values = result.bounds().values();
            assertThat(values.get(Quantity.LIPSCHITZ_F)).isEqualTo(1);
            assertThat(result.coupling().get("v").total())
                    .isLessThan(values.get(Quantity.LEMMA14))
                    .isLessThan(values.get(Quantity.UPPER));
            found.add(values);
        }
        // A root mean square of 32 trials has a relative error of at most 1/8, so a factor of 2 is beyond four errors.
        for (Quantity quantity : List.of(Quantity.RESIDUAL, Quantity.DELTA1, Quantity.COVARIANCE_ERROR)) {
            assertThat(found.get(1).get(quantity) / found.get(0).get(quantity)).isBetween(0.5, 2.0);
        }
    }

    /** x₂ = w₂ + 1.2·w₁ and y₂ = w₂ + 0.5·w₁, up to terms of order 1 beside √n = 100. */
    @Test
    void aComparedProgramBringsItsDrift() {
        Result result = onsager.couple(
                example("autoregressive", Map.of()), FEW.withCompared(example("autoregressive", Map.of("rate", 0.5))));
        assertThat(result.coupling().get("x").error()[1]).isCloseTo(100 * 0.7, within(4.0));
        assertThat(result.bounds().wasserstein()[1]).isCloseTo(100 * (Math.sqrt(2.44) - Math.sqrt(1.25)), within(3.0));
        assertThat(result.bounds().values().get(Quantity.LIPSCHITZ_M)).isEqualTo(0.5);
        // The drifts differ by 0.7·y, whose variance is (1 − 4⁻ᵗ)·4/3, and Ω is the identity.
        double sum = IntStream.range(1, 6)
                .mapToDouble(t -> 0.7 * Math.sqrt((1 - Math.pow(4, -t)) * 4 / 3))
                .sum();
        assertThat(result.bounds().values().get(Quantity.PSI1)).isCloseTo(100 * sum / 6, withinPercentage(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"z2-sync", "ridge-descent"})
    void aProgramComparedWithItselfHasItsOwnCoupling(String name) {
        Program program = example(name, Map.of(name.equals("z2-sync") ? "n" : "d", 400.0, "T", 4.0));
        Options stored = FEW.withStorage(Storage.STORED);
        Map<String, CouplingError> own = onsager.couple(program, stored).coupling();
        onsager.couple(program, stored.withCompared(program))
                .coupling()
                .forEach((track, error) ->
                        assertThat(error.error()).containsExactly(own.get(track).error(), within(1e-8)));
    }

    static Stream<String> saddleExamples() {
        return Examples.names().stream()
                .filter(name -> Examples.load(name).text().contains("argmin"));
    }

    /** Entries of Z are judged at six standard errors, which 24 runs of two directions pass but for 3e-7 of seeds. */
    @ParameterizedTest
    @MethodSource("saddleExamples")
    void everySaddleExampleCouplesWithGaussianColumns(String name) {
        Map<String, Double> small = new HashMap<>(Map.of("d", 400.0));
        if (Examples.load(name).text().contains("T = param")) {
            small.put("T", 2.0);
        }
        for (Storage storage : List.of(Storage.STORED, Storage.LAZY)) {
            Map<String, List<double[]>> arrays = new HashMap<>();
            ArraySink sink = (array, _, entries) -> {
                if (array.part() == ArraySink.Part.Z || array.part() == ArraySink.Part.Q) {
                    arrays.computeIfAbsent(array.name(), _ -> new ArrayList<>())
                            .add(entries.toArray(ValueLayout.JAVA_DOUBLE));
                }
            };
            Result result = onsager.couple(
                    example(name, small), FEW.withStorage(storage).withArrays(sink));
            // Independent vectors would be √2 of ‖X‖ apart.
            assertThat(result.coupling().get("v").relative()).isLessThan(0.35);
            for (String[] pair : new String[][] {{"X.Z", "X.T.Q"}, {"X.T.Z", "X.Q"}}) {
                List<double[]> z = arrays.get(pair[0]), q = arrays.get(pair[1]);
                assertStandardNormal(z.stream().flatMapToDouble(Arrays::stream).toArray());
                // Later directions depend on z. Those of X, with the planted signal's, are always ahead of those of Xᵀ.
                if (pair[0].equals("X.T.Z")) {
                    assertStandardNormal(IntStream.range(0, z.size())
                            .boxed()
                            .flatMapToDouble(t -> q.stream()
                                    .limit(t + 1L)
                                    .mapToDouble(direction -> IntStream.range(0, direction.length)
                                                    .mapToDouble(i -> z.get(t)[i] * direction[i])
                                                    .sum()
                                            / Math.sqrt(direction.length)))
                            .toArray());
                }
            }
        }
    }

    private static void assertStandardNormal(double[] sample) {
        assertThat(Arrays.stream(sample).average().orElseThrow()).isCloseTo(0, within(6 / Math.sqrt(sample.length)));
        assertThat(Arrays.stream(sample).map(x -> x * x).average().orElseThrow())
                .isCloseTo(1, within(6 * Math.sqrt(2.0 / sample.length)));
    }

    /** A mismatch would make the ratio 10. With 8 trials each error is known to a quarter, so 3 is three errors off. */
    @ParameterizedTest
    @ValueSource(strings = {"mest-huber-enet", "prox-ls"})
    void theErrorThroughArgminIsFlatOverTwoDecades(String name) {
        double[] errors = DoubleStream.of(500, 50_000)
                .map(d -> onsager.couple(
                                example(name, name.equals("prox-ls") ? Map.of("d", d, "T", 2.0) : Map.of("d", d)),
                                Options.DEFAULT.withTrials(8))
                        .coupling()
                        .get("v")
                        .total())
                .toArray();
        assertThat(errors[1] / errors[0]).isBetween(1 / 3.0, 3.0);
    }
}
