package dev.onsager.study;

import static dev.onsager.study.Studies.LOCAL;
import static dev.onsager.study.Studies.NOWHERE;
import static dev.onsager.study.Studies.OPTIONS;
import static dev.onsager.study.Studies.assertRefused;
import static dev.onsager.study.Studies.edit;
import static dev.onsager.study.Studies.table;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.kernels.RandomStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's format, in which a work file has a checksum. */
class WorkFileTest {
    private static final Sweep SWEEP = Studies.linear(OPTIONS);

    @TempDir
    Path folder;

    private Path work;
    private Path file;

    @BeforeEach
    void runTheSweep() {
        SWEEP.runIn(folder, LOCAL);
        work = folder.resolve("sweep.work");
        file = work.resolve("3.trials.0-0.json");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ("norm":\\[\\d+\\.)\\d;    $1123
            "trials":\\[.*];          "trials":[]
            "checksum":"\\w+",;       ''
            .{20}$;                  ''
            .*;                      ''
            """)
    void aChangedFileIsNamedAndThenComputedAgain(String pattern, String replacement) throws IOException {
        String table = table(folder);
        edit(file, pattern, replacement);
        assertRefused(SWEEP, folder, file + " is damaged");
        Files.delete(file);
        SWEEP.runIn(folder, LOCAL);
        assertThat(table(folder)).isEqualTo(table);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.trials.0-0.json", "3.trials.1-1.json", "3.trials.5-5.json", "4.trials.0-0.json"})
    void aFileIsGoodUnderNoOtherName(String name) throws IOException {
        Files.copy(file, work.resolve(name), REPLACE_EXISTING);
        assertRefused(SWEEP, folder, name + " is damaged");
    }

    @Test
    void aFileIsGoodInNoOtherStudy(@TempDir Path other) throws IOException {
        Studies.linear(OPTIONS.withSeed(2)).runIn(other, LOCAL);
        Files.copy(other.resolve(folder.relativize(file)), file, REPLACE_EXISTING);
        assertRefused(SWEEP, folder, file + " is damaged");
    }

    @Test
    void allDamagedFilesAreNamedBeforeAnyWork() throws IOException {
        Files.delete(work.resolve("0.trials.0-0.json"));
        Files.writeString(file, "{}");
        Files.writeString(work.resolve("1.prediction.json"), "{}");
        assertRefused(SWEEP, folder, "1.prediction.json is damaged", "3.trials.0-0.json is damaged");
    }

    @Test
    void theManifestNamesTheGeneratorAndItsLayoutDoesNotMatter() throws IOException {
        Path manifest = folder.resolve("sweep.json");
        assertThat(manifest).content().contains("\"format\" : 2", RandomStream.GENERATOR);
        edit(manifest, " : ", ":");
        assertThat(SWEEP.runIn(folder, NOWHERE).points()).hasSize(4);
        edit(manifest, RandomStream.GENERATOR, "another");
        assertRefused(SWEEP, folder, "generator is \"another\" there");
    }

    @Test
    void anEditedTableIsRefusedBeforeAnyWork() throws IOException {
        Files.delete(file);
        edit(folder.resolve("sweep.csv"), "ok", "checked");
        assertRefused(SWEEP, folder, "in the way: sweep.csv");
    }
}
