package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.cli.folder.OutputFolder;
import dev.onsager.cli.folder.SavedArrays;
import dev.onsager.cli.format.Outcome;
import dev.onsager.cli.format.ResultJson;
import dev.onsager.cli.format.TracksCsv;
import dev.onsager.cli.report.Report;
import dev.onsager.cli.report.ZSample;
import dev.onsager.engine.ArraySink;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.script.Script;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What --out and --save write for a single run. */
final class RunFiles implements ArraySink, Closeable {
    private final Invocation invocation;
    private final Path out;
    private final Report report;
    private final boolean save;
    private final Destination destination;
    private final SavedArrays arrays;
    private final ZSample sample = new ZSample();

    RunFiles(Invocation invocation, Path out, ProgramOptions source, Script script, boolean save) throws IOException {
        this.invocation = invocation;
        this.out = out;
        this.save = save;
        report = new Report(source.name, script.text(), invocation.command());
        destination = Destination.outsideSweeps(invocation.directory().resolve(out), source.inputs(invocation, script));
        arrays = new SavedArrays(destination.folder);
    }

    @Override
    public boolean wants(Part part) {
        return save || sample.wants(part);
    }

    @Override
    public void accept(Array array, long column, MemorySegment entries) {
        if (sample.wants(array.part())) {
            sample.accept(array, column, entries);
        }
        if (save) {
            try {
                destination.stage(_ -> arrays.append(array, column, entries));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    Map<String, Array> savedArrays() {
        return arrays.written();
    }

    void write(Outcome outcome) throws IOException {
        NumericalFailure failure = outcome.failure();
        destination.publish(staging -> {
            arrays.close();
            Destination.writeResult(staging, ResultJson.of(outcome, arrays.written()));
            try (Writer csv = Files.newBufferedWriter(staging.resolve(OutputFolder.TRACKS), UTF_8)) {
                TracksCsv.write(outcome.result(), csv);
            }
            report.write(staging, outcome.result(), failure == null ? null : failure.getMessage(), sample)
                    .forEach(invocation::tell);
        });
        invocation.tell("wrote " + out.resolve(OutputFolder.REPORT) + " and the files beside it");
    }

    @Override
    public void close() throws IOException {
        try (destination) {
            arrays.close();
        }
    }
}
