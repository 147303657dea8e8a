package dev.onsager.bench.support;

import dev.onsager.engine.program.Program;
import dev.onsager.script.Examples;
import dev.onsager.script.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The source tree that {@code bench/run} was started from. */
public final class Project {
    /** The tree's top folder. Tests run in the module's folder, one below it. */
    public static final Path ROOT = Path.of(System.getProperty("onsager.root", ".."));

    private static final Path PROGRAMS = ROOT.resolve("bench/programs"), SOLVES = ROOT.resolve("bench/solves");
    private static final String SUFFIX = ".ons";

    private Project() {}

    /** The names of the programs that nothing was tuned for. */
    public static List<String> untunedPrograms() {
        try (Stream<Path> files = Files.list(PROGRAMS)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(SUFFIX))
                    .map(name -> name.substring(0, name.length() - SUFFIX.length()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether it is one of the programs that are set against a specialised solver. */
    public static boolean isHardSolve(String name) {
        return Files.exists(SOLVES.resolve(name + SUFFIX));
    }

    /** One of {@link #untunedPrograms}, a hard solve, or an example. */
    public static Script script(String name) {
        Path file = (isHardSolve(name) ? SOLVES : PROGRAMS).resolve(name + SUFFIX);
        return Files.exists(file) ? Script.read(file) : Examples.load(name);
    }

    public static Program program(String name, Map<String, Double> parameters) {
        return Program.of(script(name), parameters);
    }

    /** A file in the build folder. */
    public static Path output(String name) {
        return ROOT.resolve("bench/target").resolve(name);
    }
}
