package dev.onsager.cli;

import dev.onsager.cli.format.Json;
import dev.onsager.cli.format.StudyJson;
import dev.onsager.cli.format.ThresholdTable;
import dev.onsager.cli.report.Report;
import dev.onsager.script.Script;
import dev.onsager.study.Axis;
import dev.onsager.study.Boundary;
import dev.onsager.study.Condition;
import dev.onsager.study.Interval;
import dev.onsager.study.Threshold;
import dev.onsager.study.ThresholdResult;
import dev.onsager.study.folder.OutputFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "threshold", description = "Find where a track's predicted limit crosses a level.", footer = """

                Examples:
                  onsager threshold bayes-sensing --over ratio=0.25:0.6 --where "mse<1e-6"
                  onsager threshold donoho-tanner --for ratio=0.1:0.9:9 --over sparsity=0.05:0.95 \\
                      --where "mse<1e-10" --out boundary""")
final class ThresholdCommand extends Subcommand {
    @Option(
            names = "--over",
            required = true,
            paramLabel = "NAME=LO:HI",
            converter = Arguments.ToNamed.class,
            description = "The param, and where to look.")
    List<String> intervals = new ArrayList<>();

    @Option(
            names = "--where",
            required = true,
            paramLabel = "CONDITION",
            description = "TRACK<LEVEL or TRACK>LEVEL, in quotes. It must hold at exactly one end.")
    List<String> conditions = new ArrayList<>();

    @Option(
            names = "--horizon",
            paramLabel = "NAME",
            converter = Arguments.ToNamed.class,
            description =
                    "The param that counts the steps. Unless it is set, it grows to the limit. Default: ${DEFAULT-VALUE}.")
    String horizon = Threshold.DEFAULT_HORIZON;

    @Option(
            names = "--tolerance",
            paramLabel = "SHARE",
            description = "The bracket's width, as a share of the threshold. Default: ${DEFAULT-VALUE}.")
    double tolerance = Threshold.DEFAULT_TOLERANCE;

    @Option(
            names = "--for",
            paramLabel = "NAME=VALUES",
            converter = Arguments.ToNamed.class,
            description = "A threshold for each value of another param: a,b,c or lo:hi:count or lo:hi:count:log.")
    List<String> axes = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write result.json there; with --for also boundary.csv and a chart, and resume.")
    @Nullable
    Path out;

    @Mixin
    final ProgramOptions source = new ProgramOptions();

    @Override
    void execute(Invocation invocation) throws IOException {
        try (Script script = source.localScript(invocation)) {
            execute(invocation, script);
        }
    }

    private void execute(Invocation invocation, Script script) throws IOException {
        Threshold search = new Threshold(
                source.family(script),
                last("--over", intervals, Interval::parse, Interval::name),
                last("--where", conditions, Condition::parse, Condition::track),
                source.options(),
                horizon,
                tolerance);
        if (!axes.isEmpty()) {
            draw(invocation, script, new Boundary(search, last("--for", axes, Axis::parse, Axis::name)));
            return;
        }
        if (out == null) {
            findAndPrint(invocation, script, search);
            return;
        }
        try (Destination destination = new Destination(
                invocation.directory().resolve(out),
                source.inputs(invocation, script),
                Destination::requireRoomForResult)) {
            ThresholdResult found = findAndPrint(invocation, script, search);
            destination.publish(staging ->
                    Destination.writeResult(staging, StudyJson.of(source.name, source.parameters(), search, found)));
        }
        invocation.tell("wrote " + out.resolve(OutputFolder.RESULT));
    }

    private void draw(Invocation invocation, Script script, Boundary boundary) throws IOException {
        try (Destination destination = out == null
                ? null
                : new Destination(invocation.directory().resolve(out), source.inputs(invocation, script), folder -> {
                    Destination.requireRoomForReport(folder);
                    folder.requireFree(List.of(OutputFolder.RESULT));
                })) {
            List<Boundary.Point> points;
            try (Caller.Lease lease = source.lease(invocation, script.allDataBytes());
                    Caller.Meter progress = invocation.meter()) {
                Threshold search = boundary.search();
                Boundary watched =
                        new Boundary(search.withOptions(search.options().withProgress(progress)), boundary.axis());
                points = destination == null
                        ? watched.find(lease.engine())
                        : watched.stageIn(destination.folder, lease.engine());
            }
            Json json = StudyJson.of(source.name, source.parameters(), boundary, points);
            invocation.deliver(source.json, () -> json, () -> ThresholdTable.render(boundary, points));
            if (destination != null && out != null) {
                Report report = new Report(source.name, script.text(), invocation.command());
                destination.publish(staging -> {
                    Destination.writeResult(staging, json);
                    report.write(staging, boundary, points).forEach(invocation::tell);
                });
                invocation.tell("the results are in " + out.resolve(Boundary.TABLE) + " and "
                        + out.resolve(OutputFolder.REPORT));
            }
        }
    }

    /** A repeated option replaces the earlier one only if both speak of the same thing. */
    private static <T> T last(
            String option, List<String> texts, Function<String, T> parse, Function<T, String> subject) {
        List<T> values = texts.stream().map(parse).toList();
        List<String> subjects = values.stream().map(subject).distinct().toList();
        if (subjects.size() > 1) {
            throw new IllegalArgumentException(option + " is given for " + String.join(" and ", subjects)
                    + ", but a threshold has one parameter and one condition; run a command for each");
        }
        return values.getLast();
    }

    private ThresholdResult findAndPrint(Invocation invocation, Script script, Threshold search) {
        ThresholdResult found;
        // Nobody knows which files the search will reach, so all have their room.
        try (Caller.Lease lease = source.lease(invocation, script.allDataBytes());
                Caller.Meter progress = invocation.meter()) {
            found = search.withOptions(search.options().withProgress(progress)).find(lease.engine());
        }
        invocation.deliver(
                source.json,
                () -> StudyJson.of(source.name, source.parameters(), search, found),
                () -> ThresholdTable.render(search, found));
        return found;
    }
}
