package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs a class of these tests in a JVM of its own. */
final class Jvm {
    private Jvm() {}

    /** The flags that choose this JVM's vector shape, and one more. */
    static List<String> ownFlagsAnd(String flag) {
        List<String> own = ManagementFactory.getRuntimeMXBean().getInputArguments();
        return Stream.concat(
                        own.stream().filter(argument -> argument.startsWith("--add-modules")),
                        Stream.of(
                                "-Donsager.vectorBits=" + Lanes.D.vectorBitSize(),
                                Lanes.HAS_FMA ? "-XX:+UseFMA" : "-XX:-UseFMA",
                                flag))
                .toList();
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
