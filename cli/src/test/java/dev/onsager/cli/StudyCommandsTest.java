package dev.onsager.cli;

import static dev.onsager.cli.Shell.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class StudyCommandsTest extends CommandTest {
    private static final String OPTIONS = " --set T=3 --trials 2 --json";
    private static final String SWEEP = "sweep power --over n=50,1e2 --run couple --out study" + OPTIONS;

    /** The mean square of a·A1 is a², which crosses 4 at a = 2. */
    private static final String SQUARE = "a = param(1)\nA = goe(100)\ntrack('m', mean((a * (A @ ones(100)))**2))\n";

    @Test
    void eachPointOfASweepIsTheSingleRun() throws IOException {
        JsonNode sweep = shell.ok(SWEEP).json();
        JsonNode single = shell.ok("couple power --set n=100" + OPTIONS).json();
        assertThat(sweep.at("/over/n").toString()).isEqualTo("[50,100]");
        assertThat(sweep.at("/points/1/tracks")).isEqualTo(single.get("tracks"));
        assertThat(sweep.at("/points/1/coupling")).isEqualTo(single.get("coupling"));
        assertThat(shell.read("study/report.html")).contains("--run couple");

        String table = shell.read("study/sweep.csv");
        assertThat(shell.ok(SWEEP).json()).isEqualTo(sweep);
        assertThat(shell.read("study/sweep.csv")).isEqualTo(table);
    }

    @Test
    void aSweepAndOtherResultsNeverShareAFolder() throws IOException {
        shell.ok(SWEEP);
        String report = shell.read("study/report.html");
        assertThat(shell.refused("predict power --out study")).contains("holds a sweep");
        shell.refused(SWEEP + " --seed 2");
        assertThat(shell.read("study/report.html")).isEqualTo(report);

        shell.ok("predict power --set T=1 --out single");
        assertThat(shell.refused(SWEEP + " --out single")).contains("another folder");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sweep.csv", "report.html"})
    void anEditedFileStopsASweepBeforeItsWork(String name) throws IOException {
        shell.ok(SWEEP);
        Files.delete(shell.path("study/sweep.work/0.trials.0-0.json"));
        shell.write("study/" + name, "edited");
        assertThat(refusedLeaving("study", SWEEP)).contains(name);
    }

    @Test
    void aThresholdTakesOneParameterAndOneTrack() throws IOException {
        shell.write("p.ons", "b = param(1)\n" + SQUARE);
        String command = "threshold p.ons --over a=0.5:1 --where m>9 ";
        assertThat(shell.refused(command + "--over b=1:2")).contains("--over is given for a and b");
        assertThat(shell.refused(command + "--where q>2")).contains("--where is given for m and q");
        assertThat(shell.ok(command + "--over a=0.5:3 --where m>4").out()).contains("m>4 holds above");
    }

    @Test
    void aPointThatDivergesIsShownAsSuch() throws IOException {
        shell.write("p.ons", "a = param(1)\ntrack('m', mean(exp(a * ones(10))))\n");
        assertThat(shell.ok("sweep p.ons --over a=1,1000 --out study").out())
                .containsPattern("(?m)^ +1 +2\\.71828 ")
                .containsPattern("(?m)^ *1000 +diverged")
                .contains("at a=1000: ", "line 2");
    }

    @Test
    void mistakesInAStudyAreRefused() {
        assertThat(shell.refused("sweep power --over n=10,20")).contains("--out");
        assertThat(shell.refused("sweep power --over n=1:2 --out study")).contains("lo:hi:count");
        assertThat(shell.refused("sweep power --over m=1,2 --out study")).contains("unknown parameter m");
        assertThat(shell.refused("sweep power --over n=10,20 --out study --spark local"))
                .contains("SPARK_HOME");
        assertThat(shell.refused("threshold z2-sync --over snr=1:2 --where overlap"))
                .contains("TRACK<LEVEL");
        assertThat(shell.path("study")).doesNotExist();
    }

    @Test
    void findsAThreshold() throws IOException {
        shell.write("p.ons", SQUARE);
        String command = "threshold p.ons --over a=0.5:3 --where 'm>4' --tolerance 1e-4";
        Shell.Finished finished = shell.ok(command + " --json --out found");
        JsonNode json = finished.json();
        assertThat(json.get("error").doubleValue()).isBetween(0.0, 2e-4);
        assertThat(json.get("threshold").doubleValue())
                .isCloseTo(2, within(json.get("error").doubleValue()));
        double[] bracket = numbers(json.get("bracket"));
        assertThat(2.0).isBetween(bracket[0], bracket[1]);
        assertThat(shell.read("found/result.json")).isEqualTo(finished.out());
        assertThat(shell.ok(command).out()).contains("m>4 holds above it", "bracket");
    }

    @Test
    void aBoundaryIsDrawnAndResumed() throws IOException {
        shell.write("p.ons", "level = param(1)\n" + SQUARE.replace("**2))", "**2) / level)"));
        String command = "threshold p.ons --for level=1:100:3:log --over a=0.5:9 --where m>4 --out edge --json";
        JsonNode json = shell.ok(command).json();
        assertThat(json.at("/points/1/params/level").intValue()).isEqualTo(10);
        assertThat(json.at("/points/1/threshold").doubleValue())
                .isCloseTo(2 * Math.sqrt(10), within(json.at("/points/1/error").doubleValue()));
        assertThat(json.at("/points/2/threshold").isNull()).isTrue();
        assertThat(json.at("/points/2/failure/message").asString()).contains("ends do not differ");
        assertThat(shell.read("edge/boundary.csv"))
                .startsWith("level,threshold,error,holds,failure\n")
                .hasLineCount(4);
        assertThat(shell.path("edge/charts/boundary.svg")).exists();

        Files.delete(shell.path("edge/boundary.work/0.json"));
        var kept = Files.getLastModifiedTime(shell.path("edge/boundary.work/1.json"));
        assertThat(shell.ok(command).json()).isEqualTo(json);
        assertThat(Files.getLastModifiedTime(shell.path("edge/boundary.work/1.json")))
                .isEqualTo(kept);

        assertThat(refusedLeaving("edge", command + " --seed 2")).contains("another study", "seed");
        assertThat(refusedLeaving("edge", "predict p.ons --out edge")).contains("holds a boundary");
        assertThat(refusedLeaving("edge", "sweep p.ons --over a=1,2 --out edge"))
                .contains("boundary.json");
        shell.write("edge/boundary.work/1.json", shell.read("edge/boundary.work/0.json"));
        assertThat(refusedLeaving("edge", command)).contains("1.json is damaged");
    }

    @Test
    void aLongRunLeavesOutSigmaUnlessAskedForIt() throws IOException {
        String command = "predict long.ons --set T=130 --json";
        shell.write(
                "long.ons",
                "T = param(1)\nA = goe(200)\nx = ones(200)\nfor t in range(T): x = debiased(A, x)\ntrack('m', mean(x**2))\n");
        assertThat(shell.ok(command).json().get("evolution_omitted").asString()).contains("--sigma");
        assertThat(shell.ok(command + " --sigma")
                        .json()
                        .at("/evolution/A/sigma/129/129")
                        .doubleValue())
                .isCloseTo(1, within(1e-10));
    }
}
