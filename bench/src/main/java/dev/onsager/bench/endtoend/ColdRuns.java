package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.Processes;
import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Timing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Times whole processes: {@code ./onsager} and the baseline's script, each with its default options. */
record ColdRuns(String python, int threads, Alternation alternation) {
    private static final double HELP_SECONDS = 0.3;

    /** Lets the launcher build what it needs. */
    static void build() {
        Processes.output(Processes.onsager(List.of("--version")));
    }

    Row help() {
        double[] seconds = alternation.run(List.of(timer(Processes.onsager(List.of("--help")))))[0];
        return new Row("cli", "--help", threads, "", Timing.median(seconds), null, null, null, HELP_SECONDS);
    }

    Row compare(Suite.Entry entry, boolean withBaseline) {
        Workload workload = entry.workload();
        List<String> arguments = new ArrayList<>(workload.arguments(file(workload)));
        arguments.addAll(List.of("--threads", Integer.toString(threads)));
        List<DoubleSupplier> sides = new ArrayList<>(List.of(timer(Processes.onsager(arguments))));
        boolean compared = withBaseline && workload.hasBaseline();
        if (compared) {
            arguments.addAll(List.of("--matrix", workload.solves() ? "stored" : "lazy"));
            sides.add(timer(Baseline.script(python, threads, "onsager_numpy.py", arguments)));
        }
        double[][] seconds = alternation.run(sides);
        return new Row(
                "cli",
                workload.toString(),
                threads,
                "auto",
                Timing.median(seconds[0]),
                compared ? Timing.median(seconds[1]) : null,
                compared ? Timing.pairedRatio(seconds[1], seconds[0]) : null,
                null,
                entry.limit());
    }

    private static String file(Workload workload) {
        try {
            Path folder = Files.createDirectories(Project.output("programs"));
            return Files.writeString(folder.resolve(workload.name() + ".ons"), workload.source())
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DoubleSupplier timer(ProcessBuilder process) {
        return () -> Timing.seconds(() -> Processes.output(process));
    }
}
