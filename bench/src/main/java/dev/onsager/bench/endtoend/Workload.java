package dev.onsager.bench.endtoend;

import static java.util.stream.Collectors.joining;

import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Text;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One run of one program, which Onsager and the baseline can both be asked for. */
record Workload(Run run, String name, Map<String, Double> parameters, Options options) {

    private static final List<String> LENGTHS = List.of("n", "d");
    private static final Pattern NO_BASELINE = Pattern.compile(String.join(
            "|",
            "\\b(load|outer|wigner|iid|poisson)\\(",
            "track\\([^,]*, \\[",
            "@ diag\\(s\\)",
            "\\* *[A-Z](\\.T)? *@",
            "(?s:argmin\\((?!.*penalty=))",
            "(?s:argmin\\(.*\\b(abs|maximum)\\()",
            "(?s:\\b(roll|sort)\\(.*debiased\\(|debiased\\(.*\\b(roll|sort)\\()"));
    private static final Pattern NO_BASELINE_PREDICTION = Pattern.compile("\\b(argmin|roll|sort)\\(");

    static Workload of(Run run, String name) {
        return new Workload(run, name, Map.of(), Options.DEFAULT);
    }

    Workload set(String parameter, double value) {
        Map<String, Double> changed = new TreeMap<>(parameters);
        changed.put(parameter, value);
        return new Workload(run, name, changed, options);
    }

    /** Scales the parameters n and d together, so that the larger is {@code size}. */
    Workload size(double size) {
        Map<String, Double> now = program().parameters();
        double factor = size / size();
        Workload scaled = this;
        for (String length : LENGTHS) {
            Double value = now.get(length);
            if (value != null) {
                scaled = scaled.set(length, Math.rint(value * factor));
            }
        }
        return scaled;
    }

    double size() {
        Map<String, Double> now = program().parameters();
        return LENGTHS.stream()
                .mapToDouble(length -> now.getOrDefault(length, 0.0))
                .max()
                .orElseThrow();
    }

    Workload stepsAtMost(int steps) {
        return program().parameters().getOrDefault("T", 0.0) > steps ? set("T", steps) : this;
    }

    Workload trials(int count) {
        return new Workload(run, name, parameters, options.withTrials(count));
    }

    Workload matrix(Storage storage) {
        return new Workload(run, name, parameters, options.withStorage(storage));
    }

    Workload particles(long count) {
        return new Workload(run, name, parameters, options.withParticles(count));
    }

    Program program() {
        return Project.program(name, parameters);
    }

    String source() {
        return Project.script(name).text();
    }

    /** Such a matrix is never lazy, and has no coupling. */
    boolean hasOtherEntries() {
        return source().contains("wigner(") || source().contains("iid(");
    }

    boolean solves() {
        return source().contains("argmin(");
    }

    /**
     * The baseline reads no files, scales no matrices, solves only smooth problems with a penalty, and has a
     * prediction, which debiased needs too, only for entrywise first-order methods.
     */
    boolean hasBaseline() {
        return hasSolverPeer()
                || (!NO_BASELINE.matcher(source()).find()
                        && (run == Run.SIMULATE
                                || !NO_BASELINE_PREDICTION.matcher(source()).find()));
    }

    /** Whether its baseline is a specialised solver, from solver_peers.py. */
    boolean hasSolverPeer() {
        return run == Run.SIMULATE && Project.isHardSolve(name);
    }

    /** The command line, on which {@code program} names the program. */
    List<String> arguments(String program) {
        List<String> arguments = new ArrayList<>(List.of(word(run), program));
        parameters.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + Text.plain(value))));
        if (options.storage() != Storage.AUTO) {
            arguments.addAll(List.of("--matrix", word(options.storage())));
        }
        if (options.trials() > 1) {
            arguments.addAll(List.of("--trials", Integer.toString(options.trials())));
        }
        if (options.particles() > 0) {
            arguments.addAll(List.of("--particles", Long.toString(options.particles())));
        }
        return arguments;
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return arguments(name).stream()
                .filter(argument -> !argument.equals("--set") && !argument.equals("--matrix"))
                .collect(joining(" "))
                .replaceAll("--(\\w+) ", "$1=");
    }
}
