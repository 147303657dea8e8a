package dev.onsager.cli;

import static dev.onsager.cli.Shell.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.kernels.Matrix;
import dev.onsager.script.Npy;
import java.io.IOException;
import java.io.StringReader;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class OutputFolderTest extends CommandTest {
    private static final String SAVE = "couple power --set n=40 --set T=3 --matrix stored --out run --save";
    private static final String PREDICT = "predict power --set T=2 --out run";

    @Test
    void theFilesHoldWhatWasPrinted() throws IOException {
        Shell.Finished finished = shell.ok(SAVE + " --json");
        JsonNode json = finished.json();
        assertThat(shell.read("run/result.json")).isEqualTo(finished.out());
        assertThat(Jsoup.parse(shell.read("run/report.html")).text()).contains("./onsager " + SAVE);
        assertThat(files("run"))
                .contains(
                        "x.npy",
                        "x.comparison.npy",
                        "A.F.npy",
                        "A.Q.npy",
                        "A.R.npy",
                        "A.Z.npy",
                        "A.prime.npy",
                        "A.npy");
        assertThat(column("moment", "simulated")).containsExactly(numbers(json.at("/tracks/moment/simulated")));
        assertThat(column("x", "coupling_error")).containsExactly(numbers(json.at("/coupling/x/error")));

        Matrix x = array("x.npy");
        Matrix y = array("x.comparison.npy");
        assertThat(List.of(x.rows(), x.columns())).containsExactly(40L, 3L);
        double squares = 0;
        for (int row = 0; row < 40; row++) {
            squares += Math.pow(x.get(row, 2) - y.get(row, 2), 2);
        }
        assertThat(Math.sqrt(squares)).isCloseTo(json.at("/coupling/x/error/2").doubleValue(), within(1e-12));
    }

    @Test
    void aLaterRunRemovesTheEarlierOnesFilesAndNoOthers() throws IOException {
        shell.write("run/notes.txt", "mine");
        shell.write("run/other.npy", "mine");
        shell.ok(SAVE);
        shell.write("run/A.Z.npy", "changed by me");
        shell.ok(PREDICT);
        assertThat(files("run"))
                .containsExactlyInAnyOrder(
                        ".onsager",
                        "charts",
                        "result.json",
                        "tracks.csv",
                        "report.html",
                        "notes.txt",
                        "other.npy",
                        "A.Z.npy");
        assertThat(Shell.parse(shell.read("run/result.json")).has("arrays")).isFalse();
    }

    @Test
    void aFileOfTheUsersIsNeverReplaced() throws IOException {
        shell.write("run/x.npy", "mine");
        assertThat(shell.refused(SAVE)).contains("x.npy");
        assertThat(files("run")).containsExactly("x.npy");
        shell.write("run/report.html", "mine too");
        assertThat(shell.refused(PREDICT)).contains("report.html");
        assertThat(shell.read("run/x.npy") + ", " + shell.read("run/report.html"))
                .isEqualTo("mine, mine too");
    }

    @ParameterizedTest
    @ValueSource(strings = {"result.json", "tracks.csv", "report.html", "charts/track-moment.svg", "A.Z.npy"})
    void anEditedFileIsRefusedBeforeTheRunAndNothingChanges(String name) throws IOException {
        shell.ok(SAVE);
        shell.write("run/" + name, "edited");
        assertThat(refusedLeaving("run", name.endsWith(".npy") ? SAVE : PREDICT))
                .contains(name);
    }

    @Test
    void anEditedFileThatIsNotInTheWayIsKept() throws IOException {
        shell.ok(PREDICT);
        shell.write("run/tracks.csv", "edited");
        shell.write("p.ons", "a = param(1)\ntrack('m', mean(a * ones(3)))\n");
        shell.ok("threshold p.ons --over a=1:3 --where m>2 --out run");
        assertThat(shell.read("run/tracks.csv")).isEqualTo("edited");
        assertThat(files("run")).doesNotContain("report.html");
    }

    @Test
    void aFileInTheWayThatOnlyTheRunRevealsStopsAllItsFiles() throws IOException {
        shell.ok(SAVE);
        shell.write("run/charts/track-m.svg", "mine");
        shell.write("p.ons", "track('m', mean(ones(3)))\ntrack('m', mean(ones(4)))\n");
        Map<Path, String> before = contents("run");
        assertThat(shell.run("predict p.ons --out run").expect(2).err()).contains("track-m.svg");
        assertThat(contents("run")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "track('m', mean(log(x)))",
                "for t in range(3): track('m', mean(log(x)))",
                "track('x', x)\ntrack('start', mean(x))\nfor t in range(3): track('m', mean(log(x)))"
            })
    void aRunThatFailsBeforeItsFirstStepEndsLeavesTheEarlierResult(String failing) throws IOException {
        shell.ok(PREDICT);
        shell.write("p.ons", "x = -ones(9)\n" + failing + "\n");
        Map<Path, String> before = contents("run");
        assertThat(shell.run("simulate p.ons --out run --save").expect(3).err()).contains("nothing is written");
        assertThat(contents("run")).isEqualTo(before);
    }

    @Test
    void aFailureAtTheStartOfASecondLoopKeepsTheFirstLoopsSteps() throws IOException {
        shell.write(
                "p.ons",
                "x = -ones(9)\nfor t in range(3): track('m', mean(x))\nfor t in range(3): track('n', mean(log(x)))\n");
        shell.run("predict p.ons --out run").expect(3);
        assertThat(column("m", "predicted")).containsExactly(-1, -1, -1);
    }

    @Test
    void aRefusalMakesNoFolder() {
        shell.refused("couple power --set n=2 --out new/run");
        assertThat(shell.directory()).isEmptyDirectory();
    }

    @Test
    void anArrayThatTheProgramLoadsIsKept() throws IOException {
        shell.ok(SAVE + " --set T=1");
        shell.write("next.ons", "x = load('run/x.npy')\ntrack('norm', mean(x**2))\n");
        shell.ok("simulate next.ons --out run");
        assertThat(files("run")).contains("x.npy").doesNotContain("A.npy");
    }

    @Test
    void aRefusedRunLeavesTheEarlierResult() throws IOException {
        shell.ok(PREDICT);
        String earlier = shell.read("run/result.json");
        shell.refused("couple power --matrix stored --memory 100m --out run --save");
        assertThat(shell.read("run/result.json")).isEqualTo(earlier);
    }

    @Test
    void aFolderThatCannotBeWrittenIsRefusedBeforeTheRun() throws IOException {
        shell.write("file", "");
        shell.write("p.ons", OVERFLOWS);
        assertThat(shell.refused("simulate p.ons --out file")).contains("cannot write to", "not a folder");
        assertThat(shell.refused("simulate p.ons --out file/below")).contains("cannot write to");
    }

    @Test
    void anyTrackNameStaysInsideTheFolderAndApartFromTheOthers() throws IOException {
        List<String> names =
                List.of("../up", "/root", "x", "x.comparison", "A", "A.Z", "θ", "n".repeat(150), "n".repeat(151));
        StringBuilder program = new StringBuilder("A = goe(8)\nz = A @ ones(8)\n");
        for (int i = 0; i < names.size(); i++) {
            program.append("track('" + names.get(i) + "', " + i + " + 0 * z)\n");
        }
        shell.write("p.ons", program + "track('=1+1', mean(z))\n");
        JsonNode arrays = shell.ok("couple p.ons --matrix stored --out run --save --json")
                .json()
                .get("arrays");
        assertThat(files(".")).containsExactlyInAnyOrder("p.ons", "run");
        assertThat(files("run")).containsAll(arrays.propertyNames()).contains("θ.npy");
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            List<String> holders = arrays.propertyNames().stream()
                    .filter(file -> arrays.get(file).get("owner").stringValue().equals(name)
                            && arrays.get(file).get("part").stringValue().equals("iterates"))
                    .toList();
            assertThat(holders).hasSize(1);
            assertThat(array(holders.getFirst()).get(7, 0)).isEqualTo(i);
        }
        assertThat(rows()).noneMatch(row -> row.get("track").startsWith("="));
        assertThat(rows()).anyMatch(row -> row.get("track").endsWith("=1+1"));
    }

    @Test
    void arraysOfAFailedRunHoldTheStepsBeforeIt() throws IOException {
        shell.write("p.ons", OVERFLOWS);
        shell.run("simulate p.ons --out run --save").expect(3);
        assertThat(array("z.npy").columns()).isEqualTo(4);
    }

    private Matrix array(String name) throws IOException {
        return Npy.readMatrix(shell.path("run").resolve(name), Arena.ofAuto()).entries();
    }

    private List<CSVRecord> rows() throws IOException {
        return CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(shell.read("run/tracks.csv")))
                .getRecords();
    }

    private double[] column(String track, String heading) throws IOException {
        return rows().stream()
                .filter(row -> row.get("track").equals(track))
                .mapToDouble(row -> Double.parseDouble(row.get(heading)))
                .toArray();
    }

    private List<String> files(String folder) throws IOException {
        try (Stream<Path> files = Files.list(shell.path(folder))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
