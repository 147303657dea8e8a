package dev.onsager.bench.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts other programs. Their standard error is this process's. */
public final class Processes {
    public static final String LAUNCHER_FLAGS = "@" + Project.ROOT.resolve("scripts/jvm.options");

    private Processes() {}

    /** A fresh JVM with this one's class path. */
    public static ProcessBuilder java(List<String> flags, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "-Donsager.root=" + Project.ROOT,
                "--class-path=" + System.getProperty("java.class.path")));
        command.addAll(flags);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        return of(command);
    }

    /** The product's own launcher. */
    public static ProcessBuilder onsager(List<String> arguments) {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(Project.ROOT.resolve("onsager").toString());
        return of(command);
    }

    public static ProcessBuilder of(List<String> command) {
        return new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    }

    /** Runs a program to its end, and returns its standard output if it succeeded. */
    public static String output(ProcessBuilder builder) {
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw new IllegalStateException(String.join(" ", builder.command()) + " ended with status " + status);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
