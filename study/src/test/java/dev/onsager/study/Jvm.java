package dev.onsager.study;

import java.io.IOException;
import java.nio.file.Path;

/** Starts another process on the tests' class path. */
public final class Jvm {
    private Jvm() {}

    public static Process start(Class<?> main, Path folder) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-modules=jdk.incubator.vector",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
    }
}
