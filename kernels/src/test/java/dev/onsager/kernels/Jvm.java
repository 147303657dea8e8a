package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class of these tests in a JVM of its own. */
final class Jvm {
    private Jvm() {}

    /** The flags that choose this JVM's vector shape, and some more. */
    static List<String> ownFlagsAnd(String... more) {
        List<String> flags = new ArrayList<>(List.of(
                "--add-modules=jdk.incubator.vector",
                "-Donsager.vectorBits=" + Lanes.D.vectorBitSize(),
                Lanes.HAS_FMA ? "-XX:+UseFMA" : "-XX:-UseFMA"));
        flags.addAll(List.of(more));
        return flags;
    }

    /** Returns what {@code program}, a class name or a source file, printed. */
    static String run(Path folder, List<String> flags, String program) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), program));
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        assertThat(process.waitFor()).as(Files.readString(output)).isZero();
        return Files.readString(output);
    }
}
