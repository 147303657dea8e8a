package dev.onsager.study;

import static dev.onsager.study.Studies.LOCAL;
import static dev.onsager.study.Studies.NOWHERE;
import static dev.onsager.study.Studies.OPTIONS;
import static dev.onsager.study.Studies.contents;
import static dev.onsager.study.Studies.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.Run;
import dev.onsager.engine.result.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    private static final Sweep SWEEP = Studies.linear(OPTIONS);
    private static String undisturbed;

    @TempDir
    Path folder;

    @BeforeAll
    static void runUndisturbed(@TempDir Path reference) throws IOException {
        SWEEP.runIn(reference, LOCAL);
        undisturbed = table(reference);
    }

    /** Runs the sweep up to the second point's second trial, says so, and waits to be killed. */
    static final class Victim {
        public static void main(String[] args) {
            Studies.linear(OPTIONS).runIn(Path.of(args[0]), Studies.watched(task -> {
                while (task.point == 1 && task.first == 1) {
                    System.out.println("waiting");
                    LockSupport.park();
                }
            }));
        }
    }

    @Test
    void aProcessKeepsOthersOutUntilItIsKilledAndThenItsWorkIsUsed() throws Exception {
        Process victim = Jvm.start(Victim.class, folder);
        try {
            assertThat(victim.inputReader(UTF_8).lines().anyMatch("waiting"::equals))
                    .isTrue();
            assertThatThrownBy(() -> SWEEP.runIn(folder, LOCAL)).hasMessageContaining("another run is writing there");
        } finally {
            victim.destroyForcibly().waitFor();
        }
        Files.writeString(folder.resolve(".onsager/unfinished/sweep.work/2.prediction.json"), "{\"predic");

        List<Task> tasks = new ArrayList<>();
        SWEEP.runIn(folder, Studies.watched(tasks::add));

        assertThat(tasks.getFirst().toString()).startsWith("n=30, gain=2: trials 1 to");
        assertThat(table(folder)).isEqualTo(undisturbed);
    }

    @Test
    void aSecondSweepInTheSameProcessIsKeptOutToo() throws IOException {
        SWEEP.runIn(
                folder,
                Studies.watched(_ -> assertThatThrownBy(() -> SWEEP.runIn(folder, LOCAL))
                        .hasMessageContaining("another run is writing there")));
        assertThat(table(folder)).isEqualTo(undisturbed);
    }

    @Test
    void aFailedWriteLosesOnlyItsOwnTask() throws IOException {
        Placement blocked = Studies.watched(_ -> {
            try {
                Files.createDirectories(folder.resolve(".onsager/unfinished/sweep.work/2.prediction.json"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        assertThatThrownBy(() -> SWEEP.runIn(folder, blocked))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll("cannot write", "2.prediction.json", "the same command resumes");
        assertThat(folder.resolve("sweep.csv")).doesNotExist();

        List<Task> tasks = new ArrayList<>();
        SWEEP.runIn(folder, Studies.watched(tasks::add));
        assertThat(tasks).allMatch(task -> task.point >= 2);
        assertThat(table(folder)).isEqualTo(undisturbed);
    }

    @Test
    void anInterruptCancelsAndKeepsWhatIsFinished() throws IOException {
        Thread caller = Thread.currentThread();
        Placement interrupting = Studies.watched(task -> {
            if (task.point == 1) {
                caller.interrupt();
            }
        });
        assertThatThrownBy(() -> SWEEP.runIn(folder, interrupting)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();

        SWEEP.runIn(folder, Studies.watched(task -> assertThat(task.point).isPositive()));
        assertThat(table(folder)).isEqualTo(undisturbed);
    }

    @Test
    void aDamagedFileIsNamedAndItsWorkAloneIsRepeated() throws IOException {
        SWEEP.runIn(folder, LOCAL);
        Path damaged = folder.resolve("sweep.work/3.trials.0-0.json");
        Files.writeString(damaged, "{}");
        assertThatThrownBy(() -> SWEEP.runIn(folder, NOWHERE)).hasMessageContaining(damaged + " is damaged");

        Files.delete(damaged);
        List<Task> tasks = new ArrayList<>();
        SWEEP.runIn(folder, Studies.watched(tasks::add));
        assertThat(tasks).map(Task::toString).containsExactly("n=50, gain=2: trials 0 to 0");
        assertThat(table(folder)).isEqualTo(undisturbed);
    }

    @Test
    void aStoredSweepResumesStreamedOnOtherResources() throws IOException {
        Studies.linear(OPTIONS.withStorage(Storage.STORED)).runIn(folder, LOCAL);
        String stored = table(folder);
        Files.delete(folder.resolve("sweep.work/1.trials.0-0.json"));
        Studies.linear(OPTIONS.withStorage(Storage.STREAMED)).runIn(folder, Placement.local(2, 1L << 27));
        assertThat(table(folder)).isEqualTo(stored);
    }

    @Test
    void anotherStudyIsRefusedAndTheFolderLeftAlone() throws IOException {
        SWEEP.runIn(folder, LOCAL);
        Map<Path, String> before = contents(folder);
        Family family = SWEEP.family();
        Map<String, Sweep> others = Map.of(
                "seed is 1 there and 2 here",
                Studies.linear(OPTIONS.withSeed(2)),
                "trials is 5 there and 6 here",
                Studies.linear(OPTIONS.withTrials(6)),
                "particles is",
                Studies.linear(OPTIONS.withParticles(2048)),
                "matrix is",
                Studies.linear(OPTIONS.withStorage(Storage.LAZY)),
                "run is",
                new Sweep(family, SWEEP.axes(), Run.SIMULATE, OPTIONS),
                "grid differs",
                new Sweep(family, SWEEP.axes().reversed(), Run.COUPLE, OPTIONS),
                "set is",
                new Sweep(family.with(Map.of("T", 4.0)), SWEEP.axes(), Run.COUPLE, OPTIONS),
                "program differs",
                new Sweep(Studies.family(Studies.LINEAR.replace("ones", "normal")), SWEEP.axes(), Run.COUPLE, OPTIONS));
        others.forEach((message, other) -> assertThatThrownBy(() -> other.runIn(folder, NOWHERE))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll("holds another study", message));
        assertThat(contents(folder)).isEqualTo(before);
    }
}
