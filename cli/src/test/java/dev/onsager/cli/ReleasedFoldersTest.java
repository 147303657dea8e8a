package dev.onsager.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Folders that version 0.1.0 wrote. */
class ReleasedFoldersTest extends CommandTest {
    private static final String SWEEP =
            "sweep p.ons --over shift=0.5,9 --over T=1,2 --trials 6 --particles 1024 --out study";

    @BeforeEach
    void copyTheFixtures() throws IOException {
        PathUtils.copyDirectory(Path.of("src/test/resources/format-1"), shell.directory());
    }

    @Test
    void aSweepWithDataAndDivergedTrialsOpens() throws IOException {
        String table = shell.read("study/sweep.csv");
        assertThat(shell.ok(SWEEP).out()).contains("of which 2 diverged", " 2.067  0.031");
        assertThat(shell.ok(SWEEP + " --json").out()).contains("2.067457679711159");
        assertThat(shell.read("study/sweep.csv")).isEqualTo(table);
        assertThat(shell.path("study/report.html")).exists();
    }

    @Test
    void aSweepResumesAndSaysWhatChanges() throws IOException {
        Files.delete(shell.path("study/sweep.work/2.trials.1-5.json"));
        Shell.Finished finished = shell.ok(SWEEP);
        assertThat(finished.err()).contains("another random generator", "sweep.earlier.csv");
        // The old table has the second number at both points, of which one was drawn again.
        assertThat(shell.read("study/sweep.csv")).contains("2.067457679711159").containsOnlyOnce("2.029648593986476");
    }

    @Test
    void trialsOfAPointWithMoreStepsAreFound() throws IOException {
        Path work = shell.path("study/sweep.work");
        Files.copy(work.resolve("3.trials.1-5.json"), work.resolve("2.trials.1-5.json"), REPLACE_EXISTING);
        assertThat(refusedLeaving("study", SWEEP)).contains("2.trials.1-5.json is damaged");
    }

    @Test
    void aRunsFilesAreReplacedUnlessTheyWereEdited() throws IOException {
        String table = shell.read("run/tracks.csv");
        shell.write("run/tracks.csv", table + "mine\n");
        assertThat(refusedLeaving("run", "predict p.ons --out run")).contains("tracks.csv");
        shell.write("run/tracks.csv", table);
        shell.ok("predict p.ons --out run");
        assertThat(shell.read("run/tracks.csv")).contains("log");
        assertThat(shell.path("run/v.npy")).doesNotExist();
    }
}
