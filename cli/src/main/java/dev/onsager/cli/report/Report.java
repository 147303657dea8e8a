package dev.onsager.cli.report;

import dev.onsager.engine.result.Result;
import dev.onsager.study.Boundary;
import dev.onsager.study.SweepResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes report.html, which needs no other file, and its charts again under charts/ as SVG, PDF and PNG. On a machine
 * without fonts the page has its tables only, and a warning says so.
 *
 * @param name the program's file or example name
 * @param program its text
 * @param command the command line that reproduces the result
 */
public record Report(String name, String program, String command) {
    static {
        // Before any class of AWT loads: a stale DISPLAY must not matter, and no icon may appear in a dock.
        System.setProperty("java.awt.headless", "true");
    }

    /**
     * Reports one run.
     *
     * @param folder where to write; made if it is missing
     * @param result all steps, or those before the failure
     * @param failure what ended the run early
     * @param z what the run gave to that sink; empty unless it was coupled
     * @return warnings for the user
     */
    public List<String> write(Path folder, Result result, @Nullable String failure, ZSample z) throws IOException {
        return RunPage.of(result, failure, z).write(this, folder);
    }

    /**
     * Reports a sweep.
     *
     * @param folder where to write; made if it is missing
     * @param sweep its points
     * @return warnings for the user
     */
    public List<String> write(Path folder, SweepResult sweep) throws IOException {
        return SweepPage.of(sweep).write(this, folder);
    }

    /**
     * Reports a boundary.
     *
     * @param folder where to write; made if it is missing
     * @param boundary what was searched for
     * @param points what was found
     * @return warnings for the user
     */
    public List<String> write(Path folder, Boundary boundary, List<Boundary.Point> points) throws IOException {
        return BoundaryPage.of(boundary, points).write(this, folder);
    }
}
