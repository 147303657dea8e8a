package dev.onsager.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.script.Examples;
import dev.onsager.study.Axis;
import dev.onsager.study.Family;
import dev.onsager.study.Placement;
import dev.onsager.study.Sweep;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The script that starts the command line as a Spark driver. */
class SubmitTest {
    @TempDir
    Path folder;

    private record Exit(int status, String output) {}

    /** Stands for the command line, which knows nothing of Spark. Its arguments are: --spark MASTER FOLDER. */
    public static final class Driver {
        private Driver() {}

        public static void main(String[] args) {
            sweep().runIn(Path.of(args[2]), Placement.cluster(args[1], 0, 0));
            System.exit(0);
        }

        static Sweep sweep() {
            return new Sweep(
                    Family.of(Examples.load("sk-tap")).with(Map.of("T", 2.0)),
                    List.of(Axis.of("n", 40, 70)),
                    Run.COUPLE,
                    Options.DEFAULT.withTrials(2).withParticles(1024));
        }
    }

    @Test
    void runsASweepOnExecutorsFromTheJarsInSparkHome() throws Exception {
        Path jars = folder.resolve("my jars");
        Path module = Files.move(Path.of(Jars.gatherIn(jars).getFirst()), folder.resolve("module.jar"));
        Exit exit = submit(
                Driver.class, "local-cluster[1,1,1024]", jars + "/*", Map.of("ONSAGER_SPARK_JAR", module.toString()));
        assertThat(exit.status).as(exit.output).isZero();
        assertThat(exit.output).doesNotContain("INFO", "\tat ");

        Driver.sweep().runIn(folder.resolve("local"), Placement.local(1, 1L << 28));
        assertThat(folder.resolve("the out/sweep.csv")).hasSameBinaryContentAs(folder.resolve("local/sweep.csv"));
    }

    /** Prints the flags that set its heap. */
    public static final class HeapFlags {
        private HeapFlags() {}

        public static void main(String[] args) {
            System.out.println("heap "
                    + ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                            .filter(flag -> flag.startsWith("-Xmx"))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''   | ''                | []
            700m | ''                | [-Xmx700m]
            700m | -Dtwo=* -Xmx900m  | [-Xmx700m, -Xmx900m]
            """)
    void theDriversHeapIsTheJvmsOwnUnlessTheSiteOrTheUserSetsIt(String site, String user, String flags)
            throws Exception {
        List<String> jars = Jars.gatherIn(folder.resolve("jars"));
        Files.writeString(folder.resolve("spark-defaults.conf"), site.isEmpty() ? "" : "spark.driver.memory " + site);
        Exit exit = submit(
                HeapFlags.class,
                "local",
                jars.get(1),
                Map.of(
                        "ONSAGER_SPARK_JAR",
                        jars.getFirst(),
                        "SPARK_CONF_DIR",
                        folder.toString(),
                        "ONSAGER_JAVA_OPTS",
                        user));
        assertThat(exit.output).contains("heap " + flags);
    }

    @Test
    void saysWhatIsWrongWithSpark() throws Exception {
        assertRefused("local[1]", "", "set SPARK_HOME");
        assertRefused("local[1]", folder.toString(), "holds no Spark");
        Files.createFile(Files.createDirectory(folder.resolve("jars")).resolve("spark-core_2.13-4.0.1.jar"));
        assertRefused("local[1]", folder.toString(), "is 4.0.1, and Spark runs on Java 25 only from 4.2");
        assertRefused("cluster", folder.toString(), "needs a master such as");
    }

    private void assertRefused(String master, String sparkHome, String message) throws Exception {
        Exit exit = submit(Driver.class, master, "none.jar", Map.of("SPARK_HOME", sparkHome));
        assertThat(exit.status).isEqualTo(2);
        assertThat(exit.output).contains(message).hasLineCount(1);
    }

    private Exit submit(Class<?> main, String master, String jars, Map<String, String> environment)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        "./submit",
                        main.getName(),
                        jars,
                        "--spark",
                        master,
                        folder.resolve("the out").toString())
                .redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("SPARK_SCALA_VERSION", "SPARK_CONF_DIR"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Exit(process.waitFor(), output);
    }
}
