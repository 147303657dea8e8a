package dev.onsager.cli;

import dev.onsager.cli.format.Outcome;
import dev.onsager.cli.format.ResultJson;
import dev.onsager.cli.format.ResultTable;
import dev.onsager.engine.ArraySink;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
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

    private final Run run;

    RunCommand(Run run) {
        this.run = run;
    }

    /** The parameters in which the comparison process differs from the method. */
    Map<String, Double> comparison() {
        return Map.of();
    }

    /** A command's last word on the options, with the engine at hand. */
    Options prepare(Onsager engine, Script script, Options options) {
        return options;
    }

    @Override
    final void execute(Invocation invocation) throws IOException {
        if (save && out == null) {
            throw new IllegalArgumentException("--save needs --out DIR, the folder for the arrays");
        }
        if (save && run == Run.PREDICT) {
            invocation.tell("a prediction has no arrays to save; simulate and couple do");
        }
        if (trials.lipschitz != null && run != Run.COUPLE) {
            invocation.tell("--lipschitz has no effect here; couple computes the bounds");
        }
        Script script = source.script(invocation);
        Program program = source.program(script, Map.of());
        Outcome outcome;
        if (out == null) {
            outcome = compute(invocation, script, program, null);
            print(invocation, outcome, Map.of());
        } else {
            try (RunFiles files = new RunFiles(invocation, out, source, script, save)) {
                outcome = compute(invocation, script, program, files);
                // First, so that a full disk does not cost the result.
                print(invocation, outcome, files.savedArrays());
                files.write(outcome);
            }
        }
        if (outcome.failure() != null) {
            throw outcome.failure();
        }
    }

    private Outcome compute(Invocation invocation, Script script, Program program, @Nullable ArraySink arrays) {
        try (Onsager engine = source.openEngine();
                TerminalProgress progress = new TerminalProgress(invocation)) {
            Options options =
                    prepare(engine, script, trials.addTo(source.options()).withProgress(progress));
            try {
                return outcome(engine.run(run, program, options.withArrays(arrays)), null);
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
        if (source.json) {
            ResultJson.of(outcome, arrays).write(invocation.out());
        } else {
            invocation.out().print(ResultTable.render(outcome, allSteps));
        }
        invocation.out().flush();
    }
}
