package dev.onsager.cli;

import dev.onsager.cli.folder.OutputFolder;
import dev.onsager.cli.format.StudyJson;
import dev.onsager.cli.format.ThresholdTable;
import dev.onsager.engine.Onsager;
import dev.onsager.script.Script;
import dev.onsager.study.Condition;
import dev.onsager.study.Interval;
import dev.onsager.study.Threshold;
import dev.onsager.study.ThresholdResult;
import java.io.IOException;
import java.nio.file.Path;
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
    String interval = "";

    @Option(
            names = "--where",
            required = true,
            paramLabel = "CONDITION",
            description = "TRACK<LEVEL or TRACK>LEVEL, in quotes. It must hold at exactly one end.")
    String condition = "";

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
        Script script = source.script(invocation);
        Threshold search = new Threshold(
                source.family(script),
                Interval.parse(interval),
                Condition.parse(condition),
                source.options(),
                horizon,
                tolerance);
        if (out == null) {
            findAndPrint(invocation, search);
            return;
        }
        try (Destination destination =
                Destination.outsideSweeps(invocation.directory().resolve(out), source.inputs(invocation, script))) {
            ThresholdResult found = findAndPrint(invocation, search);
            destination.publish(staging ->
                    Destination.writeResult(staging, StudyJson.of(source.name, source.parameters(), search, found)));
        }
        invocation.tell("wrote " + out.resolve(OutputFolder.RESULT));
    }

    private ThresholdResult findAndPrint(Invocation invocation, Threshold search) {
        ThresholdResult found;
        try (Onsager engine = source.openEngine();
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
