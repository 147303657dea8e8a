package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.cli.folder.OutputFolder;
import dev.onsager.cli.format.Json;
import dev.onsager.study.Sweep;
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

    final OutputFolder folder;
    private final Path path;

    /** For a sweep's report, in the sweep's own folder. */
    Destination(Path path, List<Path> inputs) throws IOException {
        this.path = path;
        try {
            folder = OutputFolder.open(path, inputs);
        } catch (IOException e) {
            throw Failures.cannotWrite(path, e);
        }
    }

    /** For any other result. It fails now if the folder cannot take it. */
    static Destination outsideSweeps(Path path, List<Path> inputs) throws IOException {
        if (Sweep.holdsSweep(path)) {
            throw new IOException(path + " holds a sweep; choose another folder");
        }
        return new Destination(path, inputs);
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
            folder.publish();
        });
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}
