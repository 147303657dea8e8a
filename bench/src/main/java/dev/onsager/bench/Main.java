package dev.onsager.bench;

import dev.onsager.bench.endtoend.EndToEndCommand;
import dev.onsager.bench.kernels.KernelsCommand;
import dev.onsager.bench.stress.StressCommand;
import java.util.Objects;
import picocli.CommandLine;

/** The entry point of {@code bench/run}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new KernelsCommand())
                .addSubcommand(new EndToEndCommand())
                .addSubcommand(new StressCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println("bench: " + Objects.requireNonNullElse(failure.getMessage(), failure));
                    return 2;
                })
                .execute(args));
    }
}
