package dev.onsager.study;

import static dev.onsager.study.Studies.NOWHERE;
import static dev.onsager.study.Studies.OPTIONS;
import static dev.onsager.study.Studies.assertRefused;
import static dev.onsager.study.Studies.contents;
import static dev.onsager.study.Studies.edit;
import static dev.onsager.study.Studies.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Run;
import dev.onsager.engine.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A folder that version 0.1.0 wrote. Neither it nor its sweep may change while format 1 is read. */
class FormatOneTest {
    private static final Path FIXTURE = Path.of("src/test/resources/format-1");
    private static final Sweep SWEEP =
            new Sweep(Studies.family("""
                gain = param(1)
                A = goe(20)
                x = ones(20)
                for t in range(2):
                    x = debiased(A, gain * x)
                    track("x", x)
                    track("norm", mean(x**2))
                """), List.of(Axis.of("gain", 2, 1e100)), Run.COUPLE, OPTIONS.withTrials(3));

    @TempDir
    Path folder;

    private Path work;

    @BeforeEach
    void copyTheFixture() throws IOException {
        PathUtils.copyDirectory(FIXTURE, folder);
        work = folder.resolve("sweep.work");
    }

    @Test
    void itOpensWithNoWorkLeftAndKeepsItsFiles() throws IOException {
        Map<Path, String> before = contents(folder);
        SweepResult sweep = SWEEP.runIn(folder, NOWHERE);

        Result result = sweep.points().getFirst().result();
        assertThat(result.trials()).isEqualTo(3);
        assertThat(result.track("norm").predicted().values()[1]).isEqualTo(16.000000000032003);
        assertThat(result.track("norm").simulated()[1]).isCloseTo(23.87612836242157, withinPercentage(1e-12));
        assertThat(sweep.points().getLast().failure()).startsWith("prediction: step 2");
        assertThat(contents(folder)).containsAllEntriesOf(before);
    }

    @Test
    void itResumesWithItsFinishedWorkUnchangedAndItsTableSetAside() throws IOException {
        Files.delete(work.resolve("0.trials.0-0.json"));
        edit(folder.resolve("sweep.csv"), "ok", "checked");
        Map<Path, String> before = contents(folder);
        before.put(folder.resolve("sweep.earlier.csv"), before.remove(folder.resolve("sweep.csv")));

        List<Task> tasks = new ArrayList<>();
        SweepResult sweep = SWEEP.runIn(folder, Studies.watched(tasks::add));

        assertThat(tasks).map(Task::toString).containsExactly("gain=2: trials 0 to 0");
        assertThat(contents(folder)).containsAllEntriesOf(before);
        double mean = sweep.points().getFirst().result().track("norm").simulated()[0];
        assertThat(table(folder)).contains("," + mean + ",").doesNotContain("checked");

        // What was written today is checked as in any new folder.
        assertThat(SWEEP.runIn(folder, NOWHERE).points()).hasSize(2);
        edit(work.resolve("0.trials.0-0.json"), "\\.(\\d)", ".1$1");
        assertRefused(SWEEP, folder, "0.trials.0-0.json is damaged");
    }

    @Test
    void anOptionalFieldMayBeMissing() throws IOException {
        edit(work.resolve("0.prediction.json"), ",\"mismatch\":null", "");
        Result result = SWEEP.runIn(folder, NOWHERE).points().getFirst().result();
        assertThat(result.prediction().particles()).isEqualTo(1024);
    }

    @Test
    void anEditedTableStaysInPlace() throws IOException {
        edit(folder.resolve("sweep.csv"), "ok", "checked");
        String edited = table(folder);
        SWEEP.runIn(folder, NOWHERE);
        assertThat(table(folder)).isEqualTo(edited);

        edit(folder.resolve("sweep.csv"), "(?s).*", "\"mine");
        assertRefused(SWEEP, folder, "If you edited the table, move it");
        Files.delete(folder.resolve("sweep.csv"));
        SWEEP.runIn(folder, NOWHERE);
        assertThat(table(folder)).contains("23.876128362421");
    }

    @Test
    void aTableThatWasSetAsideIsNotReplaced() throws IOException {
        Files.delete(work.resolve("0.trials.0-0.json"));
        Files.writeString(folder.resolve("sweep.earlier.csv"), "mine");
        assertRefused(SWEEP, folder, "in the way: sweep.earlier.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            0.trials.0-0;        3.8196512;               3.8196513;      row 2 of
            0.trials.0-0;        9.8645;                  9.8646;         row 5 of
            0.prediction;        16.0000000;              16.0000001;     row 3 of
            0.trials.0-0;        .*;                      null;           not the JSON
            0.trials.0-0;        "index":0,;              '';             not the JSON
            0.trials.0-0;        \\[3.8[^]]*];            null;           not the JSON
            0.prediction;        "se":[^]]*],;            '';             not the JSON
            0.trials.0-0;        "trials":\\[.*];         "trials":[];    holds 0 trials
            0.trials.1-2;        "index":2;               "index":1;      out of place
            0.trials.0-0;        "norm";                  "other";        not those of the program
            0.prediction;        "norm";                  "other";        not those of the program
            0.trials.0-0;        "x";                     "other";        do not fit the program
            0.trials.0-0;        \\[3.8;                  [1,3.8;         norm has 3 entries
            0.trials.1-2;        \\[8.07;                 [1,8.07;        x has 3 entries
            0.trials.0-0;        0.6427;                  -0.6427;        negative square
            0.trials.0-0;        3.819651263862305;       "NaN";          not finite
            0.trials.0-0;        "failure":null;          "failure":"x";  does not match its name
            1.prediction.failed; prediction: step;        trial 3: step;  does not match its name
            0.prediction;        \\{"part.*"mismatch":null}; null;        holds no prediction
            0.prediction;        \\[2.000000000001];      [];             not triangular
            """)
    void damageIsFoundWithoutAChecksum(String file, String pattern, String replacement, String message)
            throws IOException {
        edit(work.resolve(file + ".json"), pattern, replacement);
        assertRefused(SWEEP, folder, message);
    }

    @ParameterizedTest
    @CsvSource({
        "1.prediction.failed, 0.prediction.failed, repeats work",
        "0.trials.0-0, 0.trials.1-1, out of place",
        "0.trials.0-0, 0.trials.3-3, no such point or trials"
    })
    void aFileUnderAnotherNameIsFound(String from, String to, String message) throws IOException {
        Files.copy(work.resolve(from + ".json"), work.resolve(to + ".json"));
        assertRefused(SWEEP, folder, to + ".json", message);
    }
}
