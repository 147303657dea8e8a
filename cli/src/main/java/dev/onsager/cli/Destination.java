package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.cli.format.Json;
import dev.onsager.study.Boundary;
import dev.onsager.study.Sweep;
import dev.onsager.study.folder.OutputFolder;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.exc.JacksonIOException;

/** The folder of --out, with failures that name it. */
final class Destination implements Closeable {
    interface Writing {
        void into(Path staging) throws IOException;
    }

    /** What a command checks before it computes anything. */
    interface Requirement {
        void check(OutputFolder folder) throws IOException;
    }

    final OutputFolder folder;
    private final Path path;

    Destination(Path path, List<Path> inputs, Requirement requirement) throws IOException {
        this.path = path;
        try {
            folder = OutputFolder.open(path, inputs);
            try {
                requirement.check(folder);
            } catch (IOException e) {
                folder.close();
                throw e;
            }
        } catch (IOException e) {
            throw Failures.cannotWrite(path, e);
        }
    }

    static void requireRoomForResult(OutputFolder folder) throws IOException {
        if (Sweep.holdsSweep(folder.path())) {
            throw new IOException("it holds a sweep; choose another folder");
        }
        if (Boundary.holdsBoundary(folder.path())) {
            throw new IOException("it holds a boundary; choose another folder");
        }
        folder.requireFree(List.of(OutputFolder.RESULT));
    }

    static void requireRoomForReport(OutputFolder folder) throws IOException {
        folder.requireFree(List.of(OutputFolder.REPORT));
        folder.requireFolder(OutputFolder.CHARTS);
        folder.requireUnchanged(name -> Path.of(name).startsWith(OutputFolder.CHARTS));
    }

    static void writeResult(Path staging, Json json) throws IOException {
        try (Writer writer = Files.newBufferedWriter(staging.resolve(OutputFolder.RESULT), UTF_8)) {
            json.write(writer);
        }
    }

    /** Writes files that stay hidden for now. */
    void stage(Writing writing) throws IOException {
        try {
            writing.into(folder.staging());
        } catch (IOException | UncheckedIOException | JacksonIOException e) {
            throw Failures.cannotWrite(path, e);
        }
    }

    /** Writes the last files, and puts all in place of the earlier result. */
    void publish(Writing writing) throws IOException {
        stage(staging -> {
            writing.into(staging);
            folder.replaceResult();
        });
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}
