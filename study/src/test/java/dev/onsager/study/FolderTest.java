package dev.onsager.study;

import static dev.onsager.study.Studies.LOCAL;
import static dev.onsager.study.Studies.NOWHERE;
import static dev.onsager.study.Studies.OPTIONS;
import static dev.onsager.study.Studies.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Run;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Trial;
import dev.onsager.script.Npy;
import dev.onsager.script.Script;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderTest {
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");

    @TempDir
    Path folder;

    /** The sweep that wrote the committed folder. Neither may change while format 1 is read. */
    static Sweep formatOneSweep() {
        Family family = Studies.family("""
                gain = param(1)
                A = goe(20)
                x = ones(20)
                for t in range(2):
                    x = debiased(A, gain * x)
                    track("x", x)
                    track("norm", mean(x**2))
                """);
        return new Sweep(family, List.of(Axis.of("gain", 2, 1e100)), Run.COUPLE, OPTIONS.withTrials(3));
    }

    @Test
    void aFormatOneFolderOpensWithNoWorkLeft() throws IOException {
        for (Path path : contents(FORMAT_1).keySet()) {
            Path copy = folder.resolve(FORMAT_1.relativize(path).toString());
            if (!Files.exists(copy)) {
                Files.copy(path, copy);
            }
        }
        SweepResult sweep = formatOneSweep().runIn(folder, NOWHERE);

        Result result = sweep.points().getFirst().result();
        assertThat(result.trials()).isEqualTo(3);
        assertThat(result.track("norm").predicted().values()[1]).isCloseTo(16, withinPercentage(1e-6));
        assertThat(sweep.points().getLast().failure()).startsWith("prediction: step 2");
        List<String> then = Files.readAllLines(FORMAT_1.resolve("sweep.csv"));
        List<String> now = Files.readAllLines(folder.resolve("sweep.csv"));
        assertThat(now).hasSameSizeAs(then).startsWith(then.getFirst()).endsWith(then.getLast());
        // A mean of three saved numbers, which another processor may sum in another order.
        assertThat(result.track("norm").simulated()[1])
                .isCloseTo(Double.parseDouble(then.get(2).split(",", -1)[6]), withinPercentage(1e-12));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sweep.csv",
                "sweep.json",
                "report.html",
                "result.json",
                ".onsager/lock",
                "sweep.work/0.prediction.json"
            })
    void foreignFilesAreNeverOverwrittenOrMixedIn(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), "mine");
        Map<Path, String> before = contents(folder);
        assertThatThrownBy(() -> Studies.linear(OPTIONS).runIn(folder, NOWHERE))
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("choose another folder");
        assertThat(contents(folder)).isEqualTo(before);
    }

    @Test
    void savedWorkIsMergedOnAMachineTooSmallToRunIt() {
        Family huge = Studies.family("""
                gain = param(1)
                track("x", gain * mean(goe(2**34) @ ones(2**34)))
                """);
        Placement cluster = Studies.intercepted(
                1,
                Long.MAX_VALUE,
                (task, site) -> task.count > 0
                        ? new Outcome(
                                        null,
                                        List.of(new Trial(0, Map.of("x", new double[] {7}), Map.of(), new double[0])),
                                        null)
                                .encode()
                        : site.run(task));
        SweepResult sweep = new Sweep(huge, List.of(Axis.of("gain", 2)), Run.SIMULATE, OPTIONS.withTrials(1))
                .runIn(folder, cluster);
        assertThat(sweep.points().getFirst().result().track("x").simulated()).containsExactly(7);
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        Files.writeString(folder.resolve("sweep.json"), "{\"format\": 2}");
        assertThatThrownBy(() -> Studies.linear(OPTIONS).runIn(folder, NOWHERE))
                .hasMessageContaining("holds a sweep in format 2");
    }

    @Test
    void unrelatedFilesAndACrashBeforeTheManifestAreNoObstacle() throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "mine");
        Files.writeString(Files.createDirectory(folder.resolve("sweep.work")).resolve("sweep.json.partial"), "{");
        assertThat(Sweep.holdsSweep(folder)).isFalse();
        formatOneSweep().runIn(folder, LOCAL);
        assertThat(Sweep.holdsSweep(folder)).isTrue();
        assertThat(folder.resolve("notes.txt")).hasContent("mine");
    }

    @Test
    void dataFilesCountByTheirContentsAndNotTheirPlace() throws IOException {
        Path out = folder.resolve("out");
        loading("first", 3).runIn(out, LOCAL);
        assertThat(loading("moved", 3).runIn(out, NOWHERE).points()).hasSize(1);
        assertThatThrownBy(() -> loading("changed", 4).runIn(out, NOWHERE)).hasMessageContaining("data differs");
    }

    private Sweep loading(String directory, double entry) throws IOException {
        Path home = Files.createDirectory(folder.resolve(directory));
        try (Arena arena = Arena.ofConfined();
                Npy.Writer writer = Npy.writer(home.resolve("v.npy"), 2, 1)) {
            writer.append(arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1, entry));
        }
        Script script = Script.parse("a = param(1)\ntrack('m', a * mean(load('v.npy')))\n", home);
        return new Sweep(Family.of(script), List.of(Axis.of("a", 2)), Run.SIMULATE, OPTIONS);
    }
}
