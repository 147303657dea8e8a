package dev.onsager.bench.stress;

import dev.onsager.bench.support.Json;
import dev.onsager.bench.support.Processes;
import dev.onsager.bench.support.Text;
import dev.onsager.bench.support.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts a JVM for each stress case. */
@Command(
        name = "stress",
        sortOptions = false,
        description = "Checks invariants and memory at full size. Needs Linux and about 20 GB.")
public final class StressCommand implements Callable<Integer> {
    @Option(names = "--case", split = ",", paramLabel = "NAME", description = "Of: ${COMPLETION-CANDIDATES}.")
    private List<StressCase> cases = List.of(StressCase.values());

    @Option(names = "--scale", paramLabel = "F", description = "Shrink lengths and counts by a factor, such as 0.001.")
    private double factor = 1;

    @Option(names = "--steps", paramLabel = "T", description = "T for the single large runs. Default: 10.")
    private int steps = 10;

    @Option(names = "--threads", paramLabel = "K", description = "Default: the machine's.")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--list", description = "Describe the cases, and run nothing.")
    private boolean list;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!(factor > 0 && factor <= 1) || steps < 1 || threads < 1) {
            throw new IllegalArgumentException("--scale must lie in (0, 1], and --steps and --threads be positive");
        }
        // A heap of fixed size, touched at the start, leaves only the engine to move resident memory.
        List<String> flags =
                List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:ActiveProcessorCount=" + threads);
        String scale = Json.MAPPER.writeValueAsString(new Scale(factor, steps));
        List<StressCase> failed = new ArrayList<>();
        for (StressCase chosen : cases) {
            System.out.println(chosen + ": " + chosen.summary);
            if (!list) {
                long start = System.nanoTime();
                ProcessBuilder jvm = Processes.java(
                        Stream.concat(Stream.of(Processes.LAUNCHER_FLAGS), flags.stream())
                                .toList(),
                        CaseRunner.class,
                        chosen.name(),
                        scale);
                if (jvm.inheritIO().start().waitFor() != 0) {
                    failed.add(chosen);
                }
                System.out.println("        took " + Text.time(Timing.since(start)) + "\n");
            }
        }
        if (!list) {
            System.out.println(failed.isEmpty() ? "All passed, at scale " + Text.plain(factor) : "Failed: " + failed);
        }
        return failed.isEmpty() ? 0 : 1;
    }
}
