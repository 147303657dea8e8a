package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
    private static final int TRIALS = 16;

    /** Student's t with 15 degrees of freedom passes this with probability 2.4e-5; there are about 130 comparisons. */
    private static final double STANDARD_ERRORS = 6;

    /** At length n a mean is off its limit by O(1/n); this is the constant allowed, relative to the value. */
    private static final double FINITE_SIZE = 10;

    static List<String> names() {
        return Examples.names();
    }

    @Test
    void everyFileIsPackagedAndDocumented() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../examples"))) {
            assertThat(files.map(file -> file.getFileName().toString().replace(".ons", "")))
                    .containsExactlyInAnyOrderElementsOf(names());
        }
        String manual = Files.readString(Path.of("../docs/language.md"));
        for (String name : names()) {
            assertThat(manual).contains("| `" + name + "` |");
            assertThat(Examples.load(name).text()).startsWith("# " + Examples.summary(name) + "\n");
        }
    }

    @Test
    void anUnknownNameGetsASuggestion() {
        assertThatThrownBy(() -> Examples.load("sk_tap"))
                .isInstanceOf(InvalidProgramException.class)
                .hasMessageContaining("did you mean sk-tap?");
    }

    @ParameterizedTest
    @MethodSource("names")
    void simulationAgreesWithPrediction(String name) {
        Script script = Examples.load(name);
        Map<String, Double> defaults = Program.of(script).parameters();
        double length = script.text().contains("argmin") ? 300 : 4000;
        Map<String, Double> small = new HashMap<>(Map.of(defaults.containsKey("d") ? "d" : "n", length));
        if (defaults.containsKey("T")) {
            small.put("T", 3.0);
        }
        Result result;
        try (Onsager onsager = Onsager.open()) {
            result = onsager.simulate(Program.of(script, small), Options.DEFAULT.withTrials(TRIALS));
        }
        assertThat(result.tracks()).isNotEmpty().allSatisfy((series, track) -> {
            PredictedTrack limit = track.predicted();
            for (int t = 0; t < limit.values().length; t++) {
                double allowed = STANDARD_ERRORS * Math.hypot(track.simulatedSe()[t], limit.se()[t])
                        + FINITE_SIZE / length * Math.abs(limit.values()[t]);
                assertThat(Math.abs(track.simulated()[t] - limit.values()[t]))
                        .as("%s at step %d", series, t + 1)
                        .isLessThanOrEqualTo(allowed);
            }
        });
    }
}
