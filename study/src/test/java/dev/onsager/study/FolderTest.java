package dev.onsager.study;

import static dev.onsager.study.Studies.LOCAL;
import static dev.onsager.study.Studies.NOWHERE;
import static dev.onsager.study.Studies.OPTIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.Run;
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
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sweep.csv", "sweep.json", "report.html", "result.json", "sweep.work/0.prediction.json"})
    void foreignFilesAreNeverOverwrittenOrMixedIn(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), "mine");
        Studies.assertRefused(Studies.linear(OPTIONS), folder, "choose another folder");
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
                                        List.of(new Trial(
                                                0, Map.of("x", new double[] {7}), Map.of(), new double[0], null, null)),
                                        null)
                                .encode()
                        : site.run(task));
        SweepResult sweep = new Sweep(huge, List.of(Axis.of("gain", 2)), Run.SIMULATE, OPTIONS.withTrials(1))
                .runIn(folder, cluster);
        assertThat(sweep.points().getFirst().result().track("x").simulated()).containsExactly(7);
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        Files.writeString(folder.resolve("sweep.json"), "{\"format\": 3}");
        assertThatThrownBy(() -> Studies.linear(OPTIONS).runIn(folder, NOWHERE))
                .hasMessageContaining("holds a study in format 3");
    }

    @Test
    void unrelatedFilesAndACrashBeforeTheManifestAreNoObstacle() throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "mine");
        Files.writeString(
                Files.createDirectories(folder.resolve(".onsager/unfinished")).resolve("sweep.json"), "{");
        assertThat(Sweep.holdsSweep(folder)).isFalse();
        Studies.linear(OPTIONS).runIn(folder, LOCAL);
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

    @Test
    void aReusedScriptIsKnownByTheDataThatItLoaded() throws IOException {
        Sweep reused = loading("data", 3);
        reused.runIn(folder.resolve("first"), LOCAL);
        Sweep fresh = loading("data", 4);
        Path second = folder.resolve("second");
        assertThat(reused.runIn(second, LOCAL)
                        .points()
                        .getFirst()
                        .result()
                        .track("m")
                        .simulated())
                .containsExactly(4);
        Studies.assertRefused(fresh, second, "data differs");
    }

    @Test
    void aSweepWhoseFirstTaskFailsLeavesNothing() {
        Placement broken = Studies.watched(_ -> {
            throw new StudyException("the cluster is down");
        });
        assertThatThrownBy(() -> Studies.linear(OPTIONS).runIn(folder.resolve("deep/out"), broken))
                .hasMessage("the cluster is down");
        assertThat(folder).isEmptyDirectory();
    }

    private Sweep loading(String directory, double entry) throws IOException {
        Path home = Files.createDirectories(folder.resolve(directory));
        try (Arena arena = Arena.ofConfined();
                Npy.Writer writer = Npy.writer(home.resolve("v.npy"), 2, 1)) {
            writer.append(arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1, entry));
        }
        Script script = Script.parse("a = param(1)\ntrack('m', a * mean(load('v.npy')))\n", home);
        return new Sweep(Family.of(script), List.of(Axis.of("a", 2)), Run.SIMULATE, OPTIONS);
    }
}
