package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.CommonOptions;
import dev.onsager.bench.support.Json;
import dev.onsager.bench.support.Processes;
import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Text;
import dev.onsager.engine.InsufficientMemoryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Selects the end-to-end rows, measures them, and prints and saves them. */
@Command(
        name = "end-to-end",
        sortOptions = false,
        description = "Times whole runs beside the NumPy baseline, and writes bench/target/end-to-end.json.")
public final class EndToEndCommand implements Callable<Integer> {
    private enum Part {
        HEADLINE,
        RANGE,
        PROGRAMS,
        SCALING,
        STORAGE,
        COLD,
        PYTHON
    }

    private enum Peer {
        NUMPY,
        NONE
    }

    @Mixin
    private CommonOptions common = new CommonOptions();

    @Option(names = "--part", split = ",", paramLabel = "NAME", description = "Of: ${COMPLETION-CANDIDATES}.")
    private List<Part> parts = List.of(Part.values());

    @Option(
            names = "--case",
            split = ",",
            paramLabel = "WORDS",
            description = "Only rows with all these words, such as 'couple sk-tap'. Commas part alternatives.")
    private List<String> cases = List.of("");

    @Option(names = "--size", split = ",", paramLabel = "N", description = "Only rows whose n or d is this.")
    private List<Double> sizes = List.of();

    @Option(names = "--peer", paramLabel = "NAME", description = "numpy, or none to time Onsager alone.")
    private Peer peer = Peer.NUMPY;

    @Option(names = "--python", paramLabel = "FILE", description = "Default: that of --peers, or python3.")
    private @Nullable String python;

    @Option(names = "--out", paramLabel = "FILE", description = "Where the JSON goes.")
    private Path out = Project.output("end-to-end.json");

    private final List<Row> rows = new ArrayList<>();
    private final List<Scaling.Row> scaling = new ArrayList<>();
    private final List<StorageChoice> choices = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        boolean quick = common.quick || common.smoke;
        List<Suite.Entry> warm = new ArrayList<>(select(Part.HEADLINE, Suite.headline()));
        warm.addAll(select(Part.RANGE, Suite.range(quick)));
        warm.addAll(select(Part.PROGRAMS, Suite.programs(quick)));
        List<Suite.Entry> cold = select(Part.COLD, Suite.cold(quick));
        boolean help = parts.contains(Part.COLD) && sizes.isEmpty() && matches("--help", cases);
        boolean client = parts.contains(Part.PYTHON)
                && sizes.isEmpty()
                && matches("python", cases)
                && peer == Peer.NUMPY
                && !common.smoke;
        List<Scaling> pairs = Suite.scaling(quick).stream()
                .filter(pair -> parts.contains(Part.SCALING) && isChosen(pair.small()))
                .toList();
        List<Suite.Entry> grid = select(Part.STORAGE, Suite.storage(quick));
        if (warm.isEmpty() && cold.isEmpty() && pairs.isEmpty() && grid.isEmpty() && !help && !client) {
            throw new IllegalArgumentException("no row matches; --list names them");
        }
        if (common.list) {
            warm.forEach(entry -> System.out.println("api  " + entry.workload()));
            cold.forEach(entry -> System.out.println("cli  " + entry.workload()));
            pairs.forEach(pair -> System.out.println("ten times the " + pair.tenfold() + " of " + pair.small()));
            grid.forEach(entry -> System.out.println("lazy or stored: " + entry.workload()));
            return 0;
        }
        if (peer == Peer.NUMPY) {
            System.out.println(Baseline.description(python()));
        }
        if (help || !cold.isEmpty()) {
            runCold(cold, help); // First, while this JVM has nothing to compile.
        }
        String ofClient = client
                ? Processes.output(
                        Baseline.script(python(), Collections.max(common.threads), "python_client.py", List.of()))
                : "";
        runWarm(warm, pairs, grid);
        print();
        System.out.print(ofClient);
        return failures.isEmpty() ? 0 : 1;
    }

    private List<Suite.Entry> select(Part part, List<Suite.Entry> entries) {
        return entries.stream()
                .filter(entry -> parts.contains(part) && isChosen(entry.workload()))
                .map(entry -> new Suite.Entry(shrunk(entry.workload()), entry.limit(), entry.everyThreadCount()))
                .toList();
    }

    private boolean isChosen(Workload workload) {
        return matches(workload.toString(), cases) && (sizes.isEmpty() || sizes.contains(workload.size()));
    }

    static boolean matches(String label, List<String> alternatives) {
        List<String> words = List.of(label.split(" "));
        return alternatives.stream()
                .anyMatch(wanted -> wanted.isBlank()
                        || words.containsAll(List.of(wanted.strip().split(" +"))));
    }

    private Workload shrunk(Workload workload) {
        return common.smoke ? workload.size(300).stepsAtMost(3).trials(1).particles(1 << 12) : workload;
    }

    private void runCold(List<Suite.Entry> entries, boolean help) {
        ColdRuns.build();
        int threads = Collections.max(common.threads);
        // Every process is cold, so the first counts. Only a row with a promise is repeated in quick mode.
        ColdRuns repeated = new ColdRuns(python(), threads, new Alternation(common.smoke ? 0 : 6, false));
        ColdRuns once = new ColdRuns(python(), threads, new Alternation(0, false));
        if (help) {
            add("--help", new ColdRuns(python(), threads, new Alternation(common.smoke ? 0 : 1.5, false))::help);
        }
        for (Suite.Entry entry : entries) {
            ColdRuns runs = common.quick && entry.limit() == null ? once : repeated;
            add(entry.workload(), () -> runs.compare(entry, peer == Peer.NUMPY));
        }
    }

    private void runWarm(List<Suite.Entry> entries, List<Scaling> pairs, List<Suite.Entry> grid) throws IOException {
        Alternation alternation =
                common.smoke ? new Alternation(0, false) : new Alternation(common.quick ? 0.4 : 4, true);
        int most = Collections.max(common.threads);
        for (int threads :
                common.threads.stream().sorted(Comparator.reverseOrder()).toList()) {
            List<Suite.Entry> chosen = entries.stream()
                    .filter(entry -> threads == most || entry.everyThreadCount())
                    .toList();
            if (chosen.isEmpty() && (threads < most || (pairs.isEmpty() && grid.isEmpty()))) {
                continue;
            }
            try (WarmRuns runs = new WarmRuns(peer == Peer.NUMPY ? python() : null, threads, alternation)) {
                runs.warmUp(Suite.warmUp(), common.smoke ? 0 : threads == most ? 8 : 1);
                chosen.forEach(entry -> add(entry.workload(), () -> runs.compare(entry)));
                for (Suite.Entry entry : threads == most ? grid : List.<Suite.Entry>of()) {
                    attempt(entry.workload(), () -> choices.add(runs.choose(entry.workload())));
                }
                for (Scaling pair : threads == most ? pairs : List.<Scaling>of()) {
                    Scaling sized = new Scaling(
                            pair.tenfold(),
                            shrunk(pair.small()),
                            shrunk(pair.large()),
                            pair.timeOrder(),
                            pair.memoryOrder());
                    attempt(pair.small(), () -> scaling.add(runs.scale(sized)));
                }
            }
        }
    }

    private void add(Object label, Supplier<Row> measure) {
        attempt(label, () -> {
            rows.add(measure.get());
            System.err.println(rows.getLast().line());
        });
    }

    /** One failure does not cost the other rows, and neither does an interruption. */
    private void attempt(Object label, Runnable measure) {
        try {
            measure.run();
        } catch (InsufficientMemoryException e) {
            System.err.println(label + ": skipped: " + e.getMessage());
        } catch (RuntimeException e) {
            failures.add(label + ": FAILED: " + e);
            System.err.println(failures.getLast());
        }
        Json.save(
                out,
                Map.of("rows", rows.stream().sorted(Row.WORST_FIRST).toList(), "scaling", scaling, "storage", choices));
    }

    private void print() {
        System.out.println("\n" + Row.HEADER);
        rows.stream().sorted(Row.WORST_FIRST).map(Row::line).forEach(System.out::println);
        if (!scaling.isEmpty()) {
            System.out.println("\n" + Scaling.HEADER);
            scaling.stream().map(Scaling.Row::line).forEach(System.out::println);
        }
        if (!choices.isEmpty()) {
            System.out.println("\n" + StorageChoice.HEADER);
            choices.stream().map(StorageChoice::line).forEach(System.out::println);
        }
        System.out.println();
        for (Row one : rows) {
            rows.stream()
                    .filter(more -> one.threads() == 1 && more.threads() > 1)
                    .filter(more -> more.through().equals(one.through())
                            && more.workload().equals(one.workload()))
                    .forEach(more -> System.out.println(Text.format(
                            "%d threads give %s: %s",
                            more.threads(), Text.ratio(one.seconds() / more.seconds()), one.workload())));
        }
        failures.forEach(System.out::println);
        long met = rows.stream().filter(Row::meetsTarget).count();
        System.out.println(met + " of " + rows.size() + " rows miss no target. Wrote " + out);
    }

    private String python() {
        Path inPrefix = common.prefix().resolve("bin/python");
        return python != null ? python : Files.exists(inPrefix) ? inPrefix.toString() : "python3";
    }
}
