package dev.onsager.cli;

import dev.onsager.cli.Arguments.Setting;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import dev.onsager.script.Examples;
import dev.onsager.script.Script;
import dev.onsager.study.Budget;
import dev.onsager.study.Family;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What every command that runs a program takes. */
final class ProgramOptions {
    @Parameters(
            paramLabel = "PROGRAM",
            completionCandidates = ExamplesCommand.Names.class,
            description = "A file, the name of an example, or - for standard input.")
    String name = "";

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            converter = Arguments.ToSetting.class,
            description = "Override a param of the program; 1e6 is a valid size.")
    List<Setting> settings = new ArrayList<>();

    @Option(
            names = "--seed",
            paramLabel = "S",
            converter = Arguments.ToSeed.class,
            description = "Fixes every bit, whatever the threads and memory. Default: 1.")
    long seed = Options.DEFAULT.seed();

    @Option(
            names = "--particles",
            paramLabel = "N",
            converter = Arguments.ToParticles.class,
            description = "Particles of the state evolution. Default: from the sizes and steps.")
    long particles = Options.DEFAULT.particles();

    @Option(
            names = "--threads",
            paramLabel = "K",
            converter = Arguments.ToThreads.class,
            description = "The most threads. Default: the machine's or container's.")
    @Nullable
    Long threads;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Arguments.ToBytes.class,
            description = "The most memory, loaded data included, such as 8g. Default: the machine's or container's.")
    @Nullable
    Long memory;

    @Option(names = "--json", description = "Print one JSON document in place of the table.")
    boolean json;

    /** The program, for work in this process, where its data counts against --memory. */
    Script localScript(Invocation invocation) {
        return memory == null ? script(invocation) : script(invocation).withMemoryLimit(memory);
    }

    Script script(Invocation invocation) {
        return invocation.caller().script().orElseGet(() -> named(invocation));
    }

    /** A file wins over an example of the same name; a folder does not, since results are often named so. */
    private Script named(Invocation invocation) {
        if (name.equals("-")) {
            try {
                return Script.read(invocation.caller().input(), invocation.directory());
            } catch (IOException e) {
                throw new InvalidProgramException("cannot read standard input: " + e.getMessage());
            }
        }
        Path file = invocation.directory().resolve(name);
        if (Files.exists(file) && !Files.isDirectory(file)) {
            return Script.read(file);
        }
        if (name.matches("[\\w-]+")
                && (!Files.isDirectory(file) || Examples.names().contains(name))) {
            try {
                return Examples.load(name);
            } catch (InvalidProgramException e) {
                throw new InvalidProgramException("there is no file " + name + ", and " + e.getMessage());
            }
        }
        throw new InvalidProgramException(
                (Files.isDirectory(file) ? "'" + name + "' is a folder" : "there is no file " + name)
                        + "; give a program's file, or a name from 'onsager examples'");
    }

    Map<String, Double> parameters() {
        return Setting.toMap(settings);
    }

    /** The program at the parameters of --set, with some of them changed again. */
    Program program(Script script, Map<String, Double> changes) {
        Map<String, Double> parameters = parameters();
        parameters.putAll(changes);
        return Program.of(script, parameters);
    }

    Family family(Script script) {
        return Family.of(script).with(parameters());
    }

    /** The files that the program is made of. */
    List<Path> inputs(Invocation invocation, Script script) {
        List<Path> files = new ArrayList<>(List.of(invocation.directory().resolve(name)));
        script.dataFiles().forEach(file -> files.add(script.dataFile(file)));
        return files;
    }

    Options options() {
        return Options.DEFAULT.withSeed(seed).withParticles(particles);
    }

    int localThreads() {
        return threads == null ? Onsager.availableThreads() : threads.intValue();
    }

    long localMemory() {
        return memory == null ? Onsager.availableMemory() : memory;
    }

    Caller.Lease lease(Invocation invocation, long dataBytes) {
        return invocation.caller().lease(localThreads(), Budget.besideData(localMemory(), dataBytes));
    }
}
