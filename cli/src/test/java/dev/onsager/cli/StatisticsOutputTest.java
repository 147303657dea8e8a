package dev.onsager.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StatisticsOutputTest extends CommandTest {
    private static final String PROGRAM = """
            gain = param(1)
            x = goe(4000) @ ones(4000)
            for t in range(3):
                correlation("C", (t + gain) * x)
                distribution("v", maximum(uniform(4000), 0.25))
                track("Q", [[t, 2 * t], [3 * t, 4 * t]])
            """;

    /** The law is uniform above an atom of ¼. Sobol points put each quantile within 10⁻⁴, in bins 0.025 wide. */
    @Test
    void theJsonAndTheChartsShowThem() throws IOException {
        shell.write("p.ons", PROGRAM);
        assertThat(shell.ok("simulate p.ons --trials 3 --out run").out())
                .contains("C(s, 3)", "Predicted atoms: 25.0% at 0.25");

        JsonNode result = Shell.parse(shell.read("run/result.json")), v = result.at("/distributions/v");
        assertThat(Shell.numbers(result.at("/correlations/C/predicted/1")))
                .containsExactly(new double[] {2, 4, 6}, within(1e-12));
        assertThat(result.at("/correlations/C/simulated_se")).hasSize(3);
        assertThat(Shell.numbers(v.at("/predicted/2")))
                .containsExactly(
                        Arrays.stream(Shell.numbers(v.path("levels")))
                                .map(u -> Math.max(u, 0.25))
                                .toArray(),
                        within(1e-4));
        assertThat(Arrays.stream(Shell.numbers(v.at("/predicted_density/2"))))
                .hasSize(30)
                .allMatch(density -> Math.abs(density - 1) < 0.01);
        assertThat(v.at("/simulated_atoms/2/value").asDouble()).isEqualTo(0.25);
        assertThat(shell.path("run/charts").toFile().list())
                .contains(
                        "waiting-C.svg",
                        "correlation-predicted-C.svg",
                        "correlation-simulated-C.svg",
                        "distribution-v-3.svg")
                .filteredOn(name -> name.startsWith("track-"))
                .containsExactlyInAnyOrder("track-Q.svg", "track-Q.pdf", "track-Q.png");
    }

    @Test
    void aSweepStoresThemAndGivesTheNumbersOfASingleRun() throws IOException {
        shell.write("p.ons", PROGRAM);
        JsonNode single =
                shell.ok("simulate p.ons --set gain=2 --trials 3 --json").json();
        JsonNode point = shell.ok("sweep p.ons --over gain=2 --trials 3 --out study --json")
                .json()
                .at("/points/0");
        assertThat(point.path("correlations")).isNotEmpty().isEqualTo(single.path("correlations"));
        assertThat(point.path("distributions")).isNotEmpty().isEqualTo(single.path("distributions"));
    }
}
