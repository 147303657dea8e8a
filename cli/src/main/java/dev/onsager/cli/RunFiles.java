package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.cli.format.Outcome;
import dev.onsager.cli.format.ResultJson;
import dev.onsager.cli.format.TracksCsv;
import dev.onsager.cli.report.Report;
import dev.onsager.cli.report.ZSample;
import dev.onsager.engine.ArraySink;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.script.Script;
import dev.onsager.study.folder.OutputFolder;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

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
        destination =
                new Destination(invocation.directory().resolve(out), source.inputs(invocation, script), folder -> {
                    Destination.requireRoomForResult(folder);
                    Destination.requireRoomForReport(folder);
                    folder.requireFree(List.of(OutputFolder.TRACKS));
                    folder.requireUnchanged(name -> save && name.endsWith(SavedArrays.SUFFIX));
                });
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
        if (failure != null && !finishedAStep(outcome.result(), failure)) {
            invocation.tell("no step was finished, so nothing is written to " + out);
            return;
        }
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
        if (save && arrays.written().isEmpty()) {
            invocation.tell("--save found no arrays; track a vector, as in track(\"x\", x)");
        }
    }

    /** A failure's step counts the passes of its own loop, and is 0 outside any, so an earlier loop may have run. */
    private boolean finishedAStep(Result before, NumericalFailure failure) {
        int step = failure.origin().step();
        LongStream scalars = before.tracks().values().stream().mapToLong(RunFiles::steps);
        LongStream coupled = before.coupling().values().stream().mapToLong(error -> error.error().length);
        LongStream saved = arrays.written().values().stream()
                .filter(array -> array.part() == Part.ITERATES)
                .mapToLong(Array::columns);
        // What was tracked once, before a failure in the first pass, is only the starting point.
        return step > 1
                || Stream.of(scalars, coupled, saved)
                        .flatMapToLong(lengths -> lengths)
                        .anyMatch(length -> length > step);
    }

    private static int steps(Track track) {
        PredictedTrack predicted = track.predicted();
        double[] series = predicted == null ? track.simulated() : predicted.values();
        return series == null ? 0 : series.length;
    }

    @Override
    public void close() throws IOException {
        try (destination) {
            arrays.close();
        }
    }
}
