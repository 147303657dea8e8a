package dev.onsager.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A withheld step is null in JSON, empty in CSV and a dash in tables, and the command succeeds. */
class WithheldOutputTest extends CommandTest {
    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(shell.path("tail.ons"), """
                k = param(6)
                x = goe(50) @ ones(50)
                track("m", mean(x**2))
                track("m", mean(exp(k * x)))
                track("none", mean(exp(2 * k * x)))
                """);
    }

    @Test
    void aRunShowsTheOtherValues() throws IOException {
        assertThat(shell.ok("simulate tail.ons --particles 8192 --out o").out())
                .containsPattern("(?m)^ +2 +– +\\d")
                .contains("withheld from step 2");
        JsonNode track =
                shell.ok("simulate tail.ons --particles 8192 --json").json().at("/tracks/m");
        for (String series : List.of("predicted", "predicted_se", "deviation")) {
            assertThat(track.get(series)).extracting(JsonNode::isNull).containsExactly(false, true);
        }
        assertThat(track.at("/withheld/from_step").intValue()).isEqualTo(2);
        assertThat(track.at("/withheld/reason").stringValue()).contains("line 4");
        assertThat(Files.readString(shell.path("o/tracks.csv"))).containsPattern("\nm,2,,,,\\d");
        assertThat(Files.readString(shell.path("o/report.html"))).contains("withheld from step 2");
        shell.ok("predict tail.ons --particles 8192 --out p");
    }

    @Test
    void aSweepKeepsThePointAndAThresholdNamesIt() throws IOException {
        String sweep = "sweep tail.ons --over k=0.1,6 --run predict --particles 8192 --out s";
        assertThat(shell.ok(sweep).out())
                .containsPattern("(?m)^ *6 +–")
                .isEqualTo(shell.ok(sweep).out());
        assertThat(Files.readString(shell.path("s/sweep.csv")))
                .contains("\n6,m,2,,,,ok,")
                .containsPattern("\n0.1,m,2,1\\.00");
        assertThat(shell.run("threshold tail.ons --over k=0.1:6 --where m>2 --particles 8192")
                        .err())
                .contains("k=6", "withheld");
    }
}
