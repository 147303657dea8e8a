package dev.onsager.cli;

import dev.onsager.cli.format.Outcome;
import dev.onsager.cli.format.ResultJson;
import dev.onsager.cli.format.ResultTable;
import dev.onsager.engine.ArraySink;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.Sigma;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import dev.onsager.script.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What predict, simulate and couple share: one run of one program, printed and perhaps written to a folder. */
abstract class RunCommand extends Subcommand {
    @Mixin
    final ProgramOptions source = new ProgramOptions();

    @Mixin
    final TrialOptions trials = new TrialOptions();

    @Option(names = "--all-steps", description = "Print every step of a long series.")
    boolean allSteps;

    @Option(names = "--out", paramLabel = "DIR", description = "Write result.json, tracks.csv and report.html there.")
    @Nullable
    Path out;

    @Option(names = "--save", description = "With --out: also write the first trial's arrays, as .npy files.")
    boolean save;

    @Option(names = "--sigma", description = "Compute all of Σ, even for a long run that could forget most of it.")
    boolean sigma;

    private final Run run;

    RunCommand(Run run) {
        this.run = run;
    }

    /** The parameters in which the comparison process differs from the method. */
    Map<String, Double> comparison() {
        return Map.of();
    }

    @Override
    final void execute(Invocation invocation) throws IOException {
        if (save && run == Run.PREDICT) {
            throw new IllegalArgumentException(
                    "a prediction has no arrays for --save to write; simulate and couple do");
        }
        if (save && out == null) {
            throw new IllegalArgumentException("--save needs --out DIR, the folder for the arrays");
        }
        trials.tellOfUnused(run, invocation);
        try (Script script = source.localScript(invocation)) {
            execute(invocation, script);
        }
    }

    private void execute(Invocation invocation, Script script) throws IOException {
        Outcome outcome;
        if (out == null) {
            outcome = compute(invocation, script, invocation.caller().arrays());
            print(invocation, outcome, Map.of());
        } else {
            try (RunFiles files = new RunFiles(invocation, out, source, script, save)) {
                outcome = compute(invocation, script, files);
                // First, so that a full disk does not cost the result.
                print(invocation, outcome, files.savedArrays());
                files.write(outcome);
            }
        }
        if (outcome.failure() != null) {
            throw outcome.failure();
        }
    }

    private Outcome compute(Invocation invocation, Script script, @Nullable ArraySink arrays) {
        // Both are built first, so that the engine gets the memory which their data leaves.
        Program program = source.program(script, Map.of());
        Program compared = comparison().isEmpty() ? null : source.program(script, comparison());
        try (Caller.Lease lease = source.lease(invocation, script.loadedBytes());
                Caller.Meter progress = invocation.meter()) {
            Options options = trials.addTo(source.options())
                    .withSigma(sigma ? Sigma.WHOLE : Sigma.AUTO)
                    .withProgress(progress);

            try {
                return outcome(
                        lease.engine()
                                .run(
                                        run,
                                        program,
                                        options.withCompared(compared).withArrays(arrays)),
                        null);
            } catch (NumericalFailure failure) {
                Result before = failure.before();
                if (before == null) {
                    throw failure;
                }
                return outcome(before, failure);
            }
        }
    }

    private Outcome outcome(Result result, @Nullable NumericalFailure failure) {
        return new Outcome(run, source.name, result, comparison(), failure);
    }

    private void print(Invocation invocation, Outcome outcome, Map<String, ArraySink.Array> arrays) {
        invocation.deliver(
                source.json, () -> ResultJson.of(outcome, arrays), () -> ResultTable.render(outcome, allSteps));
    }
}
