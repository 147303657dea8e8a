package dev.onsager.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.script.Npy;
import java.io.IOException;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataMemoryTest extends CommandTest {
    /** The file takes 32 MiB, and is reached only above a = 1. The rest takes much less. */
    private static final String PROGRAM = """
            a = param(2)
            x = ones(2048)
            if a > 1:
                X = gaussian("big.npy")
            track("m", a * mean(goe(2048) @ x * 0 + 1))
            """;

    @BeforeEach
    void writeTheProgram() throws IOException {
        shell.write("p.ons", PROGRAM);
        try (Arena arena = Arena.ofConfined();
                Npy.Writer writer = Npy.writer(shell.path("big.npy"), 2048, 2048)) {
            for (int column = 0; column < 2048; column++) {
                writer.append(arena.allocate(2048 * Double.BYTES).fill((byte) 0x3f));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "simulate p.ons",
                "couple p.ons --set a=1 --compare a=2",
                "sweep p.ons --over a=1,2",
                "threshold p.ons --over a=0.5:3 --where m>2"
            })
    void loadedDataCountsAgainstTheLimit(String command) {
        String limited = command + " --particles 4096 --out out --memory ";
        assertThat(shell.refused(limited + "31m")).contains("32 MiB", "--memory");
        // The file fits, and so would the run, but not both.
        assertThat(shell.refused(limited + "32.01m")).contains("memory");
        assertThat(shell.path("out")).doesNotExist();
        shell.ok("simulate p.ons --set a=1 --particles 4096 --memory 31m");
        shell.ok(limited + "63m");
    }
}
