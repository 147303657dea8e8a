package dev.onsager.spark;

import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.tanh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.ProgramBuilder;
import dev.onsager.engine.result.Storage;
import dev.onsager.script.Examples;
import dev.onsager.script.Npy;
import dev.onsager.script.Script;
import dev.onsager.study.Axis;
import dev.onsager.study.Family;
import dev.onsager.study.Placement;
import dev.onsager.study.StudyException;
import dev.onsager.study.Sweep;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two executor processes on the loopback interface. */
class ClusterTest {
    private static final long OFF_HEAP = 1L << 27;
    private static final Placement LOCAL = Placement.local(2, 1L << 28);
    private static final Options OPTIONS = Options.DEFAULT.withTrials(4).withParticles(1024);
    private static JavaSparkContext context;
    private static Placement spark;

    @TempDir
    Path folder;

    @BeforeAll
    static void startCluster(@TempDir Path jars) throws Exception {
        SparkConf conf = SparkProvider.configuration("local-cluster[2,1,1024]", 1, OFF_HEAP)
                .set("spark.default.parallelism", "200")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .setJars(Jars.gatherIn(jars).toArray(String[]::new));
        context = new JavaSparkContext(conf);
        spark = SparkPlacement.on(context);
    }

    @AfterAll
    static void stopCluster() {
        context.close();
    }

    /** Kills the first process other than the driver that builds the program with gain 2, by deleting a file. */
    private record Deadly(long driver, String trigger) implements Model, Serializable {
        @Override
        public void define(ProgramBuilder p) {
            double gain = p.param("gain", 1);
            if (gain == 2 && ProcessHandle.current().pid() != driver && new File(trigger).delete()) {
                Runtime.getRuntime().halt(137);
            }
            Operator a = p.goe("A", 60);
            Expr x = p.normal(60);
            for (int t = 0; t < 3; t++) {
                x = a.debiased(tanh(x).times(gain));
                p.track("x", x);
                p.track("norm", mean(x.times(x)));
            }
        }
    }

    @Test
    void theTableIsTheLocalOneEvenIfAnExecutorDiesInATask() throws IOException {
        Path trigger = Files.createFile(folder.resolve("trigger"));
        Family family = Family.of("deadly", new Deadly(ProcessHandle.current().pid(), trigger.toString()));
        Sweep sweep = new Sweep(family, List.of(Axis.of("gain", 0.5, 1, 1e200, 1.5, 2, 3)), Run.COUPLE, OPTIONS);

        assertThat(table(sweep, "spark", spark))
                .isEqualTo(table(sweep, "local", LOCAL))
                .contains("diverged");
        assertThat(trigger).doesNotExist();
    }

    @Test
    void aSweepMovesBetweenLocalAndSpark() throws IOException {
        String expected = table(tap(OPTIONS), "local", LOCAL);
        for (List<Placement> order : List.of(List.of(LOCAL, spark), List.of(spark, LOCAL))) {
            String name = order.getFirst().equals(spark) ? "from-spark" : "to-spark";
            Sweep stopping = tap(OPTIONS.withProgress((_, fraction) -> {
                if (fraction > 0.3) {
                    Thread.currentThread().interrupt();
                }
            }));
            assertThatThrownBy(() -> table(stopping, name, order.getFirst())).isInstanceOf(CancellationException.class);
            Thread.interrupted();
            assertThat(folder.resolve(name).resolve("sweep.work")).isDirectoryContaining("glob:**.prediction.json");
            assertThat(table(tap(OPTIONS), name, order.getLast())).isEqualTo(expected);
        }
    }

    @Test
    void loadedFilesReachTheExecutorsEvenWithOneName() throws IOException {
        Path home = folder.resolve("my data");
        writeVector(home.resolve("v.npy"), 1);
        writeVector(home.resolve("other/v.npy"), 2);
        Script script = Script.parse("""
                mix = param(1)
                A = goe(50)
                x = A @ (load("v.npy") + mix * load("other/v.npy"))
                if mix < 0:
                    x = load("absent.npy")
                track("norm", mean(x**2))
                """, home);
        Sweep sweep = new Sweep(Family.of(script), List.of(Axis.of("mix", 1, 2)), Run.SIMULATE, OPTIONS);
        assertThat(table(sweep, "spark", spark)).isEqualTo(table(sweep, "local", LOCAL));
    }

    @Test
    void aFileUnderTwoNamesIsOneMatrixOnTheExecutorsToo() throws IOException {
        writeVector(folder.resolve("x.npy"), 1);
        Script script = Script.parse("""
                a = param(1)
                track("both", a * mean((gaussian("x.npy") @ ones(1)) * (gaussian("./x.npy") @ ones(1))))
                """, folder);
        Sweep sweep = new Sweep(Family.of(script), List.of(Axis.of("a", 1)), Run.PREDICT, OPTIONS);
        assertThat(table(sweep, "spark", spark)).isEqualTo(table(sweep, "local", LOCAL));
    }

    @Test
    void aFileThatChangedAfterItWasLoadedIsNotSent() throws IOException {
        Sweep sweep = loadingSweep();
        table(sweep, "local", LOCAL);
        writeVector(folder.resolve("v.npy"), 2);
        assertThatThrownBy(() -> table(sweep, "spark", spark)).hasMessageContainingAll("v.npy", "has changed");
        assertThat(folder.resolve("spark")).doesNotExist();
    }

    @Test
    void sharesFollowTheRealCoresAndLeaveRoomForTheData() throws IOException {
        List<Long> bytesAndSlots = new ArrayList<>();
        table(loadingSweep(), "spark", job -> {
            Placement.Site site = spark.open(job);
            bytesAndSlots.addAll(List.of(site.memoryBytes(), (long) site.slots()));
            return site;
        });
        assertThat(bytesAndSlots.getFirst()).isEqualTo(OFF_HEAP - 50 * Double.BYTES);
        // Two for each core, of which one may not have joined yet.
        assertThat(bytesAndSlots.getLast()).isIn(2L, 4L);
    }

    private Sweep loadingSweep() throws IOException {
        writeVector(folder.resolve("v.npy"), 1);
        Script script = Script.parse("a = param(1)\ntrack('m', a * mean(load('v.npy')))\n", folder);
        return new Sweep(Family.of(script), List.of(Axis.of("a", 1, 2)), Run.SIMULATE, OPTIONS);
    }

    @Test
    void aTrialThatFitsTheDriverButNoExecutorIsRefusedAtTheStart() {
        // The stored triangle of n = 7000 takes 196 MB.
        Sweep sweep = new Sweep(
                Family.of(Examples.load("sk-tap")),
                List.of(Axis.of("n", 50, 7000)),
                Run.SIMULATE,
                OPTIONS.withStorage(Storage.STORED));
        assertThatThrownBy(() -> table(sweep, "out", spark))
                .isInstanceOf(InsufficientMemoryException.class)
                .hasMessageStartingWith("at n=7000: ");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aModelThatCannotTravelIsRefused() {
        Family family = Family.of("plain", p -> p.track("a", p.constant(p.param("a", 1))));
        assertThatThrownBy(() -> table(new Sweep(family, List.of(Axis.of("a", 1)), Run.PREDICT, OPTIONS), "out", spark))
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("(Model & Serializable)");
    }

    static Sweep tap(Options options) {
        Family family = Family.of(Examples.load("sk-tap")).with(Map.of("T", 3.0));
        return new Sweep(family, List.of(Axis.of("n", 40, 70), Axis.of("beta", 0.5, 1)), Run.COUPLE, options);
    }

    private String table(Sweep sweep, String name, Placement placement) throws IOException {
        sweep.runIn(folder.resolve(name), placement);
        return Files.readString(folder.resolve(name).resolve("sweep.csv"));
    }

    private static void writeVector(Path file, long seed) throws IOException {
        Files.createDirectories(file.getParent());
        try (Arena arena = Arena.ofConfined();
                Npy.Writer writer = Npy.writer(file, 50, 1)) {
            writer.append(arena.allocateFrom(
                    ValueLayout.JAVA_DOUBLE, new Random(seed).doubles(50).toArray()));
        }
    }
}
