package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command line. A new command is a subclass of {@link Subcommand}, listed here. */
@Command(
        name = "onsager",
        subcommands = {
            PredictCommand.class,
            SimulateCommand.class,
            CoupleCommand.class,
            SweepCommand.class,
            ThresholdCommand.class,
            ExamplesCommand.class,
            ServeCommand.class,
            CompletionCommand.class
        },
        description = "Predicts, simulates and couples iterative algorithms on Gaussian random matrices.",
        footer = """

                Examples:
                  onsager examples sk-tap
                  onsager couple sk-tap --set n=20000 --trials 10
                  onsager sweep z2-sync --set n=1e4 --over snr=1:2:11 --out study
                  onsager couple --help

                Exit status: 0 done; 2 bad option, program or data, or not enough memory; 3 numerical failure.""",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        abbreviateSynopsis = true,
        sortOptions = false,
        usageHelpWidth = 100)
public final class Main {
    /** A server keeps one parser, and sets this for each request. */
    Invocation invocation;

    Main(Invocation invocation) {
        this.invocation = invocation;
    }

    public static void main(String[] arguments) {
        int status;
        try (Interruption _ = Interruption.ofCurrentThread()) {
            status = run(
                    List.of(arguments),
                    Path.of(""),
                    new FileOutputStream(FileDescriptor.out),
                    new FileOutputStream(FileDescriptor.err),
                    Boolean.getBoolean("onsager.terminal"));
        }
        System.exit(status);
    }

    /** Runs one command, with relative paths starting in {@code directory}, and returns its exit status. */
    static int run(List<String> arguments, Path directory, OutputStream out, OutputStream err, boolean terminal) {
        StandardOutput output = new StandardOutput(out);
        Invocation invocation = new Invocation(
                arguments,
                directory,
                new PrintWriter(output, false, UTF_8),
                new PrintWriter(err, true, UTF_8),
                terminal,
                Caller.SHELL);
        int status;
        try {
            status = new Main(invocation).parser().execute(arguments.toArray(String[]::new));
            invocation.out().flush();
        } catch (VirtualMachineError | LinkageError | AssertionError e) {
            status = Failures.report(e, invocation);
        }
        invocation.err().flush();
        return output.failure().isPresent()
                ? Math.max(status, Failures.report(output.failure().get(), invocation))
                : status;
    }

    CommandLine parser() {
        return new CommandLine(this)
                .setOut(invocation.out())
                .setErr(invocation.err())
                .setOverwrittenOptionsAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Path.class, new Arguments.ToFolder())
                .setUsageHelpLongOptionsMaxWidth(26)
                .setParameterExceptionHandler((e, _) -> Failures.reportUsage(e, invocation))
                .setExecutionExceptionHandler((e, _, _) -> Failures.report(e, invocation));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"onsager " + (version == null ? "(not packaged)" : version)};
        }
    }
}
