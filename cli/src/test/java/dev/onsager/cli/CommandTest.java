package dev.onsager.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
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

    /** The message of a command that is refused before it prints a result, and leaves a folder as it was. */
    String refusedLeaving(String folder, String command) throws IOException {
        Map<Path, String> before = contents(folder);
        String message = shell.refused(command);
        assertThat(contents(folder)).isEqualTo(before);
        return message;
    }

    Map<Path, String> contents(String folder) throws IOException {
        Map<Path, String> hashes = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(shell.path(folder))) {
            for (Path path : paths.toList()) {
                hashes.put(path, Files.isDirectory(path) ? "" : DigestUtils.sha256Hex(Files.readAllBytes(path)));
            }
        }
        return hashes;
    }
}
