package dev.onsager.cli;

import dev.onsager.cli.format.StudyJson;
import dev.onsager.cli.format.ThresholdTable;
import dev.onsager.engine.Onsager;
import dev.onsager.script.Script;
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

@Command(name = "threshold", description = "Find where a track's last predicted value crosses a level.", footer = """

                Example:
                  onsager threshold bayes-sensing --set T=50 --over density=0.1:0.4 --where "mse<1e-6\"""")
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
            description = "The param that counts the steps, doubled for a check. Default: ${DEFAULT-VALUE}.")
    String horizon = Threshold.DEFAULT_HORIZON;

    @Option(
            names = "--tolerance",
            paramLabel = "SHARE",
            description = "The bracket's width, as a share of the threshold. Default: ${DEFAULT-VALUE}.")
    double tolerance = Threshold.DEFAULT_TOLERANCE;

    @Option(names = "--out", paramLabel = "DIR", description = "Write result.json there.")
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
        try (Onsager engine = source.openEngine(script.allDataBytes());
                TerminalProgress progress = new TerminalProgress(invocation)) {
            found = search.withOptions(search.options().withProgress(progress)).find(engine);
        }
        if (source.json) {
            StudyJson.of(source.name, source.parameters(), search, found).write(invocation.out());
        } else {
            invocation.out().print(ThresholdTable.render(search, found));
        }
        return found;
    }
}
