package dev.onsager.cli.report;

import dev.onsager.engine.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes report.html, which needs no other file, and its charts again under charts/.
 *
 * @param name the program's file or example name
 * @param program its text
 * @param command the command line that reproduces the result
 */
public record Report(String name, String program, String command) {
    /** Reports one run, and returns warnings for the user. */
    public List<String> write(Path folder, Result result, @Nullable String failure, ZSample z) throws IOException {
        return List.of("report.html is not written yet");
    }
}
