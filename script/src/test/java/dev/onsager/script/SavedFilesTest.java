package dev.onsager.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs as editors save them and as people paste them. */
class SavedFilesTest {
    private static final String CLEAN = """
        # Candès
        mu = 10
        for t in range(3):
            if t > 0:
                mu -= -t * \\
                    25e-2
        r = param(mu)
        """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource
    void variantsGiveTheSameResult(String text) throws IOException {
        assertThat(Program.of(save(text, UTF_8)).parameters()).containsEntry("r", 10.75);
    }

    static Stream<String> variantsGiveTheSameResult() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace('\n', '\r'),
                CLEAN.strip(),
                CLEAN.replace("\n", " \t\n"),
                CLEAN.replace("    ", "\t"),
                CLEAN.replace(' ', '\u00A0'),
                CLEAN.replace('-', '−'),
                CLEAN.replace("mu", "μ"),
                CLEAN.replaceFirst("mu", "\u00B5").replace("mu", "\u03BC"),
                CLEAN.replace("mu", "𝛽"));
    }

    @Test
    void textIsTheSameWhateverTheLineEnds() throws IOException {
        Script script = save("\uFEFF" + CLEAN.replace("\n", "\r\n"), UTF_8);
        assertThat(script.text()).isEqualTo(CLEAN);
        assertThat(script.dataFile("v.npy")).isEqualTo(folder.resolve("v.npy"));
    }

    @Test
    void latin1IsHarmlessInACommentAndNamedElsewhere() throws IOException {
        assertThat(Program.of(save(CLEAN, ISO_8859_1)).parameters()).containsEntry("r", 10.75);
        assertThatThrownBy(() -> save("\nµ = 1", ISO_8859_1)).hasMessageContainingAll("line 2", "not UTF-8");
        assertThatThrownBy(() -> save("track('é', 1)", ISO_8859_1)).hasMessageContaining("not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "x-UTF-16LE-BOM"})
    void utf16IsNamed(String charset) {
        assertThatThrownBy(() -> save(CLEAN, Charset.forName(charset)))
                .hasMessageContainingAll("UTF-16", "save the program as UTF-8");
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> Script.read(folder.resolve("lost.ons")))
                .isInstanceOf(InvalidProgramException.class)
                .hasMessageContainingAll("lost.ons", "there is no");
    }

    private Script save(String text, Charset charset) throws IOException {
        return Script.read(Files.write(folder.resolve("program.ons"), text.getBytes(charset)));
    }
}
