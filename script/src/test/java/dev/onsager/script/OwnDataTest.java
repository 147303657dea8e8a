package dev.onsager.script;

import static dev.onsager.script.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnDataTest {
    private static final String MEAN = "track('r', mean(load('v.npy')))";

    @TempDir
    Path folder;

    @BeforeEach
    void saveArrays() throws IOException {
        Files.write(folder.resolve("v.npy"), NpyFiles.doubles(false, "(3,)", 1, 10, 100));
        Files.write(folder.resolve("rows.npy"), NpyFiles.doubles(false, "(2, 3)", 1, 2, 3, 4, 5, 6));
        Files.write(folder.resolve("columns.npy"), NpyFiles.doubles(true, "(2, 3)", 1, 4, 2, 5, 3, 6));
        Files.write(folder.resolve("a.npy"), NpyFiles.doubles(false, "(2, 2)", 1, 2, 2, 5));
    }

    /** X is [[1, 2, 3], [4, 5, 6]] and v is (1, 10, 100), so Xv is (321, 654) and XᵀXv is (2937, 3912, 4887). */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        sum(gaussian('rows.npy') @ v); 975
        sum(gaussian('columns.npy') @ v); 975
        v @ gaussian('rows.npy').T @ gaussian('columns.npy') @ v; 530757
        mean((goe('a.npy') @ ones(2))**2); 29
        v @ roll(v, 1) + sort(-v) @ v; 810
        mean(roll(v, 1) * (v == 1)); 33.3333333333333333
        sum(5 < v <= 10); 1
        """)
    void computesOnTheFilesEntries(String expression, double expected) {
        Script script = Script.parse("v = load('v.npy')\ntrack('r', " + expression + ")", folder);
        assertThat(value(Program.of(script))).isCloseTo(expected, within(1e-9));
    }

    @Test
    void listsEachFileOnceAsWritten() {
        String text =
                "v = load('data/v.npy')\nif 0: A = goe('a.npy')\ndef f(): return gaussian('x.npy'), load(file='data/v.npy')\ntrack('q', 1)";
        assertThat(Script.parse(text, folder).dataFiles()).containsExactly("data/v.npy", "a.npy", "x.npy");
    }

    @Test
    void saysWhereAFileIsReadFrom() {
        Script script = Script.parse(MEAN, folder);
        assertThat(script.dataFile("v.npy")).isEqualTo(folder.resolve("v.npy"));
        assertThat(script.withData(name -> Path.of("moved", name)).dataFile("v.npy"))
                .isEqualTo(Path.of("moved/v.npy"));
    }

    @Test
    void readsAFileOnceForAllPrograms() throws IOException {
        Script script = Script.parse(MEAN, folder);
        Program.of(script);
        Files.write(folder.resolve("v.npy"), NpyFiles.doubles(false, "(1,)", 7));
        assertThat(value(Program.of(script))).isCloseTo(37, within(1e-12));
    }

    @Test
    void dataCanBeMovedAndOutlivesItsScript() {
        Program program = Program.of(Script.parse(MEAN, Path.of("elsewhere")).withData(folder::resolve));
        System.gc();
        assertThat(value(program)).isCloseTo(37, within(1e-12));
    }

    @Test
    void aFileNamedTwiceIsOneMatrix() {
        String text =
                "X = gaussian('rows.npy')\nY = gaussian('./rows.npy')\ntrack('r', mean(X @ ones(3) * (Y @ ones(3))))";
        Result result = simulate(Program.of(Script.parse(text, folder)));
        assertThat(result.prediction().evolution().get("X").steps()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        load('rows.npy'); cannot load rows.npy: it has shape (2, 3)
        gaussian('v.npy'); cannot load v.npy: it has shape (3,)
        goe('rows.npy'); square
        load('.'); not a regular file
        goe('a.npy') + gaussian('a.npy'); both goe and gaussian
        """)
    void refusesTheWrongKindOfFile(String expression, String cause) {
        assertThatThrownBy(() -> Program.of(Script.parse("x = " + expression, folder)))
                .isInstanceOf(InvalidProgramException.class)
                .hasMessageContainingAll("line 1", cause);
    }

    private static double value(Program program) {
        return simulate(program).track("r").simulated()[0];
    }

    /** A is [[1, 2], [2, 5]] up to the rounding of a long single-precision sum, and its upper triangle is used. */
    @Test
    void singlePrecisionRoundingIsNoAsymmetry() throws IOException {
        Files.write(folder.resolve("a.npy"), NpyFiles.doubles(true, "(2, 2)", 1, 2.00002, 2, 5));
        Program program = Program.of(Script.parse("track('r', sum(goe('a.npy') @ ones(2)))", folder));
        assertThat(Programs.simulate(program).track("r").simulated()).containsExactly(10);
    }

    @Test
    void theNotesSayWhatALoadedMatrixMeansForThePredictionAndTheTrials() {
        Program program = Program.of(Script.parse("track('r', mean((gaussian('rows.npy') @ normal(3))**2))", folder));
        assertThat(String.join(" ", Programs.simulate(program).notes()))
                .contains("that of a Gaussian matrix", "All trials share");
    }
}
