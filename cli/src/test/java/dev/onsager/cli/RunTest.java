package dev.onsager.cli;

import static dev.onsager.cli.Shell.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.result.Bounds.Quantity;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RunTest extends CommandTest {
    /** The even moments of the semicircle law. */
    private static final double[] CATALAN = {1, 2, 5, 14, 42, 132};

    @Test
    void aPredictionHoldsTheKnownValuesAndNothingOfTrials() {
        Shell.Finished finished = shell.ok("predict power --set n=1e6 --json");
        JsonNode json = finished.json();
        assertThat(finished.err()).isEmpty();
        assertThat(json.get("format").intValue()).isEqualTo(1);
        assertThat(json.at("/params/n").toString()).isEqualTo("1000000");
        assertThat(numbers(json.at("/tracks/moment/predicted"))).containsExactly(CATALAN, within(132e-10));
        assertThat(json.propertyNames()).doesNotContain("trials", "matrix", "coupling", "bounds");
        assertThat(json.at("/tracks/moment").propertyNames())
                .contains("predicted_se")
                .doesNotContain("simulated");
    }

    @Test
    void evolutionIsIndexedByOperandThenProduct() {
        // The operands are 1, A1, A²1: Σ holds the moments m(s+t), and A(A1) remembers the first operand once.
        JsonNode evolution = shell.ok("predict power --set T=3 --json").json().at("/evolution/A");
        assertThat(numbers(evolution.at("/sigma/0"))).containsExactly(new double[] {1, 0, 1}, within(1e-10));
        assertThat(numbers(evolution.at("/sigma/2"))).containsExactly(new double[] {1, 0, 2}, within(1e-10));
        assertThat(numbers(evolution.at("/b/0"))).containsExactly(new double[] {0, 1, 0}, within(1e-10));
        assertThat(numbers(evolution.at("/b/1"))).containsExactly(new double[] {0, 0, 1}, within(1e-10));
    }

    @Test
    void aRectangularMatrixHasTwoDirections() {
        // The labels take one product with X, and each step one with X and one with its transpose.
        JsonNode evolution =
                shell.ok("predict ridge-descent --set T=3 --json").json().get("evolution");
        assertThat(shape(evolution.at("/X/sigma"))).containsExactly(4, 4);
        assertThat(shape(evolution.at("/X/b"))).containsExactly(3, 4);
        assertThat(shape(evolution.at("/X.T/b"))).containsExactly(4, 3);
    }

    @Test
    void aCoupledRunHasEveryPart() {
        JsonNode json = shell.ok("couple power --set n=300 --trials 3 --seed 7 --matrix stored --json")
                .json();
        assertThat(json.get("seed").intValue()).isEqualTo(7);
        assertThat(json.get("trials").intValue()).isEqualTo(3);
        assertThat(json.get("matrix").stringValue()).isEqualTo("stored");
        assertThat(json.get("seconds").propertyNames()).containsExactly("predict", "trials");
        JsonNode moment = json.at("/tracks/moment");
        assertThat(numbers(moment.get("simulated_se"))).hasSize(6);
        assertThat(moment.at("/deviation/5").doubleValue())
                .isEqualTo(moment.at("/simulated/5").doubleValue()
                        - moment.at("/predicted/5").doubleValue());
        double squares = Arrays.stream(numbers(json.at("/coupling/x/error")))
                .map(e -> e * e)
                .sum();
        assertThat(json.at("/coupling/x/total").doubleValue())
                .isPositive()
                .isCloseTo(Math.sqrt(squares), within(1e-10));
    }

    @Test
    void eachBoundHasAValueOrAReason() {
        String command = "couple autoregressive --set n=200 --json";
        JsonNode without = shell.ok(command + " --lipschitz 0,0").json().get("bounds");
        for (Quantity quantity : Quantity.values()) {
            String name = quantity.name().toLowerCase(Locale.ROOT);
            assertThat(without.has(name))
                    .as(name)
                    .isNotEqualTo(without.get("omitted").has(name));
        }
        assertThat(without.at("/omitted/upper").stringValue()).containsIgnoringCase("lipschitz");
        JsonNode with = shell.ok(command).json();
        assertThat(with.at("/bounds/lipschitz_g").doubleValue()).isEqualTo(1.2);
        assertThat(with.at("/coupling/x/relative").doubleValue())
                .isEqualTo(with.at("/coupling/x/total").doubleValue()
                        / with.at("/coupling/x/norm").doubleValue());
        assertThat(with.at("/bounds/upper").doubleValue())
                .isGreaterThan(with.at("/coupling/x/total").doubleValue());
    }

    @Test
    void aMismatchedCouplingGrowsAsTheRootOfN() throws IOException {
        // x = scale·A1 is coupled to the same Gaussian column at half the scale, so ‖x − y‖ = √n (1 + O(n^-½)).
        shell.write("p.ons", "n = param(1)\nscale = param(2)\nA = goe(n)\ntrack('x', A @ (scale * ones(n)))\n");
        JsonNode json =
                shell.ok("couple p.ons --set n=10000 --compare scale=1 --json").json();
        // The norm of a standard Gaussian vector has standard deviation 0.71, and the diagonal adds less: 7σ.
        assertThat(json.at("/coupling/x/total").doubleValue()).isCloseTo(100, within(5.0));
        assertThat(json.at("/comparison/params/scale").intValue()).isEqualTo(1);
        assertThat(json.at("/comparison/imposed/A/sigma/0/0").doubleValue()).isCloseTo(1, within(1e-12));
    }

    @Test
    void aSaddleUpdateReportsItsResponses() {
        JsonNode responses = shell.ok("predict am-phase --set T=2 --particles 4096 --json")
                .json()
                .get("responses");
        assertThat(responses).hasSize(2);
        assertThat(responses.get(0).propertyNames()).containsExactly("tau", "tau_se", "sigma", "sigma_se");
    }

    @Test
    void theTableShowsEachStepAndTheTotal() {
        String table = shell.ok("couple power --set n=300 --trials 2").out();
        assertThat(table)
                .startsWith("power: n=300, T=6\n2 trials, ")
                .contains("predicted", "simulated", "‖x − y‖", "For x, ‖X − Y‖ = ", "% of ‖X‖", "vacuous")
                .containsPattern("(?m)^ +6 +132\\.000 ");
    }

    @Test
    void theTableStaysSmallWithManyStepsAndTracks() throws IOException {
        StringBuilder program = new StringBuilder("x = ones(10)\nfor t in range(300):\n");
        for (int track = 0; track < 7; track++) {
            program.append("    track('series_" + track + "', mean(x) * (t + 1))\n");
        }
        shell.write("p.ons", program + "track('once', mean(x))\n");
        String table = shell.ok("simulate p.ons --trials 2").out();
        assertThat(table.lines()).hasSizeLessThan(160).allMatch(line -> line.length() <= 110);
        assertThat(table).contains("series_0", "series_6", "once", "--all-steps", " 299.000", " 300.000");
        assertThat(table).doesNotContain(" 151.000");
        assertThat(shell.ok("simulate p.ons --all-steps").out()).contains(" 151.000");
    }

    @Test
    void aValueAtTheFloorIsMarked() {
        String command = "predict sk-tap --set beta=0.3 --set T=30 --particles 4096";
        assertThat(shell.ok(command + " --json")
                        .json()
                        .at("/tracks/change/at_floor/29")
                        .booleanValue())
                .isTrue();
        assertThat(shell.ok(command).out())
                .containsPattern("(?m)^ +30 .*\\d\\*")
                .contains("* at the floor");
    }

    @Test
    void outputIgnoresTheLocaleAndTheThreads() {
        String command = "couple power --set n=300 --trials 2 --matrix STORED --threads ";
        String expected = shell.ok(command + 1).out();
        Locale original = Locale.getDefault();
        try {
            for (String tag : List.of("de-DE", "tr-TR", "ar-EG")) {
                Locale.setDefault(Locale.forLanguageTag(tag));
                assertThat(shell.ok(command + 2).out()).isEqualTo(expected);
            }
        } finally {
            Locale.setDefault(original);
        }
    }

    @Test
    void theStepsBeforeANumericalFailureAreReported() throws IOException {
        shell.write("p.ons", OVERFLOWS);
        Shell.Finished finished =
                shell.run("couple p.ons --json --out run --save").expect(3);
        assertThat(finished.err()).contains("step 5", "line 4");
        assertThat(numbers(finished.json().at("/tracks/log2/simulated")))
                .containsExactly(new double[] {4, 16, 64, 256}, within(1e-10));
        assertThat(finished.json().at("/failure/step").intValue()).isEqualTo(5);
        assertThat(shell.read("run/result.json")).isEqualTo(finished.out());
        assertThat(shell.run("predict p.ons").expect(3).out()).contains("256.000");
    }

    private static int[] shape(JsonNode matrix) {
        return new int[] {matrix.size(), matrix.get(0).size()};
    }
}
