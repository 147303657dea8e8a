package dev.onsager.cli;

import dev.onsager.cli.format.StudyJson;
import dev.onsager.cli.format.SweepTable;
import dev.onsager.cli.report.Report;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.script.Script;
import dev.onsager.study.Axis;
import dev.onsager.study.Placement;
import dev.onsager.study.Sweep;
import dev.onsager.study.SweepResult;
import dev.onsager.study.folder.OutputFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sweep", description = "Run a program on a grid of parameters. The same command resumes.", footer = """

                Examples:
                  onsager sweep sk-tap --over n=1e3,1e4,1e5 --run couple --trials 20 --out flat
                  onsager sweep z2-sync --over snr=0.5:2:16 --over start=0.05,0.3 --run predict --out phases""")
final class SweepCommand extends Subcommand {
    @Option(
            names = "--over",
            required = true,
            paramLabel = "NAME=VALUES",
            converter = Arguments.ToNamed.class,
            description = "A list a,b,c, or a grid lo:hi:count or lo:hi:count:log. Repeat it for more parameters.")
    List<String> axes = new ArrayList<>();

    @Option(
            names = "--run",
            paramLabel = "RUN",
            converter = Arguments.Runs.class,
            completionCandidates = Arguments.Runs.class,
            description = "What to do at each point: ${COMPLETION-CANDIDATES}. Default: simulate.")
    Run run = Run.SIMULATE;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            description = "Keep finished work there, and write sweep.csv and report.html.")
    Path out = Path.of("");

    @Option(names = "--spark", paramLabel = "MASTER", description = "Run on a cluster, with the Spark in SPARK_HOME.")
    @Nullable
    String master;

    @Mixin
    final ProgramOptions source = new ProgramOptions();

    @Mixin
    final TrialOptions trials = new TrialOptions();

    @Override
    void execute(Invocation invocation) throws IOException {
        List<Axis> grid = axes.stream().map(Axis::parse).toList();
        trials.tellOfUnused(run, invocation);
        Path folder = invocation.directory().resolve(out);
        // On a cluster, --memory is that of an executor.
        try (Script script = master == null ? source.localScript(invocation) : source.script(invocation);
                Destination destination =
                        new Destination(folder, source.inputs(invocation, script), Destination::requireRoomForReport)) {
            SweepResult result;
            try (Caller.Meter progress = invocation.meter()) {
                Options options = trials.addTo(source.options()).withProgress(progress);
                result = new Sweep(source.family(script), grid, run, options)
                        .stageIn(destination.folder, placement(), invocation::tell);
            }
            invocation.deliver(
                    source.json, () -> StudyJson.of(source.name, result), () -> SweepTable.render(source.name, result));
            if (!invocation.caller().readsReports()) {
                return;
            }
            Report report = new Report(source.name, script.text(), invocation.command());
            destination.publish(staging -> report.write(staging, result).forEach(invocation::tell));
        }
        invocation.tell("the results are in " + out.resolve("sweep.csv") + " and " + out.resolve(OutputFolder.REPORT));
    }

    private Placement placement() {
        if (master == null) {
            return Placement.local(source.localThreads(), source.localMemory());
        }
        return Placement.cluster(
                master,
                Objects.requireNonNullElse(source.threads, 0L).intValue(),
                Objects.requireNonNullElse(source.memory, 0L));
    }
}
