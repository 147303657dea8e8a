package dev.onsager.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a shell in an empty folder. */
abstract class CommandTest {
    /** Raises 2 to the fourth power at each step, which leaps from 2^256 past the largest double at step 5. */
    static final String OVERFLOWS = """
            A = goe(50)
            x = 2 * ones(50)
            for t in range(12):
                x = x**4
                track("z", A @ rademacher(50))
                track("log2", mean(log(x)) / log(2))
            """;

    Shell shell;

    @BeforeEach
    void openShell(@TempDir Path directory) {
        shell = new Shell(directory);
    }
}
