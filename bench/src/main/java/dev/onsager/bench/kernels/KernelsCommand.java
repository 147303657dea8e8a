package dev.onsager.bench.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.bench.support.CommonOptions;
import dev.onsager.bench.support.Json;
import dev.onsager.bench.support.Processes;
import dev.onsager.bench.support.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Selects the kernels' rows, starts one JVM for them all, and prints and saves what it finds. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description = "Times the kernels beside native BLAS and LAPACK, and writes bench/target/ratios.json.")
public final class KernelsCommand implements Callable<Integer> {
    private enum Peer {
        OPENBLAS,
        MKL,
        BLIS,
        VECTORBLAS,
        EJML,
        OJALGO,
        JDK
    }

    @Mixin
    private CommonOptions common = new CommonOptions();

    @Option(names = "--case", split = ",", paramLabel = "NAME", description = "Of: ${COMPLETION-CANDIDATES}.")
    private List<Case> cases = List.of(Case.values());

    @Option(names = "--size", split = ",", paramLabel = "SIZE", description = "Any sizes, such as 1000 or 1e5x16.")
    private List<String> sizes = List.of();

    @Option(names = "--variant", split = ",", paramLabel = "NAME", description = "Such as transposed or graded.")
    private List<String> variants = List.of();

    @Option(names = "--peer", split = ",", paramLabel = "NAME", description = "Of: ${COMPLETION-CANDIDATES}.")
    private List<Peer> peers = List.of();

    @Option(names = "--avx2", description = "Hold the JVM and the native peers to AVX2.")
    private boolean avx2;

    @Option(names = "--bits", paramLabel = "BITS", description = "Narrow the JVM's vectors to 128 or 256 bits.")
    private int bits;

    @Option(names = "--tuned", description = "Give the timed JVM the launcher's flags. By default it has none.")
    private boolean tuned;

    @Option(names = "--jvm", paramLabel = "FLAG", description = "A further flag for the JVMs that are timed.")
    private List<String> jvmFlags = List.of();

    @Option(names = "--out", paramLabel = "FILE", description = "Where the JSON goes.")
    private Path out = Project.output("ratios.json");

    @Option(names = "--setup", description = "Install MKL, BLIS, OpenBLAS, NumPy and SciPy with micromamba, and stop.")
    private boolean setup;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private final List<Row> rows = new ArrayList<>();
    private final Set<String> described = new HashSet<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (setup) {
            return installPeers();
        }
        if (!List.of(0, 128, 256, 512).contains(bits)) {
            throw new IllegalArgumentException("--bits takes 128, 256 or 512, not " + bits);
        }
        List<Job.Task> tasks = tasks();
        if (common.list) {
            tasks.forEach(System.out::println);
            return 0;
        }
        boolean failed = !run(tasks);
        if (rows.isEmpty()) {
            throw new IllegalStateException("no row ran with these peers, sizes and threads");
        }
        long met = rows.stream().filter(Row::meetsTarget).count();
        System.out.println("\n" + met + " of " + rows.size() + " rows meet their target. Wrote " + out);
        return failed ? 1 : 0;
    }

    List<Job.Task> tasks() {
        List<Job.Task> tasks = new ArrayList<>();
        for (Case kernel : cases) {
            List<Shape> shapes = sizes.isEmpty()
                    ? kernel.shapes(common.quick || common.smoke)
                    : sizes.stream().map(Shape::parse).filter(kernel::accepts).toList();
            for (Shape shape : common.smoke && sizes.isEmpty() ? shapes.subList(0, 1) : shapes) {
                kernel.variants.stream()
                        .filter(variant -> variants.isEmpty() || variants.contains(variant))
                        .forEach(variant -> tasks.add(new Job.Task(kernel, shape, variant)));
            }
        }
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("no case has such a size and variant; --list names the usual ones");
        }
        return tasks;
    }

    private boolean run(List<Job.Task> tasks) throws IOException, InterruptedException {
        Process process = timedJvm(tasks).start();
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("{")) {
                    add(Json.MAPPER.readValue(line, Row.class));
                } else if (described.add(line)) {
                    System.out.println(line);
                }
            }
        }
        int status = process.waitFor();
        if (status > 1) {
            System.err.println("the timed JVM died with status " + status
                    + ", and its later rows are missing; --peer can leave out a library that crashes");
        }
        return status == 0;
    }

    private void add(Row row) {
        if (rows.isEmpty()) {
            System.out.println("\n" + Row.HEADER);
        }
        rows.add(row);
        System.out.println(row.line());
        Json.save(out, rows); // After each row, so that an interrupted run keeps what it has.
    }

    private ProcessBuilder timedJvm(List<Job.Task> tasks) {
        Job job = new Job(
                tasks,
                common.threads,
                peers.stream().map(peer -> peer.name().toLowerCase(Locale.ROOT)).toList(),
                common.smoke ? Effort.SMOKE : common.quick ? Effort.QUICK : Effort.FULL,
                common.prefix().toString(),
                System.getProperty("onsager.openblas"));
        List<String> flags = new ArrayList<>(List.of(
                "--sun-misc-unsafe-memory-access=allow", // For JMH.
                "-Djmh.ignoreLock=true"));
        if (System.getProperty("os.name").equals("Linux")) {
            flags.add("-XX:+UseTransparentHugePages"); // The JVM peers' heap gets the pages that native memory has.
        }
        if (avx2) {
            flags.add("-XX:UseAVX=2");
        }
        if (bits > 0) {
            flags.add("-XX:MaxVectorSize=" + bits / Byte.SIZE);
        }
        if (tuned) {
            flags.add(Processes.LAUNCHER_FLAGS);
        }
        flags.addAll(jvmFlags);
        ProcessBuilder jvm = Processes.java(flags, RaceRunner.class, Json.MAPPER.writeValueAsString(job));
        Map<String, String> environment = jvm.environment();
        // Idle threads would spin for 100 ms or more, through the next contestant's turn. 2^22 cycles and 2 ms
        // still bridge the gaps between a library's own calls.
        environment.put("OPENBLAS_THREAD_TIMEOUT", "22");
        environment.put("KMP_BLOCKTIME", "2");
        environment.put("OPENBLAS_NUM_THREADS", Collections.max(common.threads).toString());
        if (avx2) {
            environment.putAll(Map.of(
                    "OPENBLAS_CORETYPE", "Haswell", "BLIS_ARCH_TYPE", "haswell", "MKL_ENABLE_INSTRUCTIONS", "AVX2"));
            // With the blocks that a larger cache gives them, OpenBLAS's Haswell kernels crash.
            environment.put("OPENBLAS_L2_SIZE", "512");
        }
        return jvm;
    }

    private static int installPeers() throws InterruptedException {
        List<String> command = new ArrayList<>(List.of("micromamba", "create", "--yes", "--override-channels"));
        command.addAll(List.of(
                "--channel",
                "conda-forge",
                "--prefix",
                CommonOptions.defaultPrefix().toString()));
        command.addAll(List.of("openblas", "libblas=*=*openblas", "numpy", "scipy"));
        if (System.getProperty("os.name").equals("Linux")
                && System.getProperty("os.arch").equals("amd64")) {
            command.addAll(List.of("mkl", "blis"));
        }
        try {
            return Processes.of(command).inheritIO().start().waitFor();
        } catch (IOException e) {
            throw new IllegalStateException("--setup needs micromamba on the PATH; or name a prefix with --peers", e);
        }
    }
}
