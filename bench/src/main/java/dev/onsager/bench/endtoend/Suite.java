package dev.onsager.bench.endtoend;

import static dev.onsager.engine.Run.COUPLE;
import static dev.onsager.engine.Run.PREDICT;
import static dev.onsager.engine.Run.SIMULATE;
import static dev.onsager.engine.result.Storage.LAZY;
import static dev.onsager.engine.result.Storage.STORED;

import dev.onsager.bench.support.Project;
import dev.onsager.engine.Run;
import dev.onsager.script.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workloads of the end-to-end suite, and their targets. */
final class Suite {
    private static final int PARTICLES = 1 << 16;

    private Suite() {}

    /**
     * A row to be measured.
     *
     * @param limit the most seconds that it should take, where a time is promised
     * @param everyThreadCount whether it also runs on fewer threads than the most
     */
    record Entry(Workload workload, @Nullable Double limit, boolean everyThreadCount) {
        static Entry of(Workload workload) {
            return new Entry(workload, null, false);
        }

        static Entry threaded(Workload workload) {
            return new Entry(workload, null, true);
        }

        static Entry within(double seconds, Workload workload) {
            return new Entry(workload, seconds, false);
        }
    }

    /** Small workloads that between them use every kind of matrix and of run. */
    static List<Workload> warmUp() {
        return Stream.of(
                        tap().size(3e4).matrix(LAZY),
                        tap().size(1500).matrix(STORED),
                        Workload.of(SIMULATE, "sk-tap").size(1500).matrix(STORED),
                        Workload.of(COUPLE, "sparse-amp").size(3e4).matrix(LAZY),
                        Workload.of(SIMULATE, "ista").size(3e4).matrix(LAZY),
                        Workload.of(SIMULATE, "prox-logistic").size(200))
                .map(workload -> workload.particles(1 << 14))
                .toList();
    }

    /** The figures that the project promises. */
    static List<Entry> headline() {
        return List.of(
                Entry.of(tap().size(2e4).matrix(STORED)),
                Entry.threaded(tap().size(1e6).matrix(LAZY).trials(2)),
                Entry.threaded(
                        Workload.of(SIMULATE, "ista").size(1e6).matrix(LAZY).trials(2)),
                Entry.threaded(
                        Workload.of(SIMULATE, "vamp").size(1e6).matrix(LAZY).trials(2)),
                Entry.threaded(
                        Workload.of(COUPLE, "vamp").size(1e6).matrix(LAZY).trials(2)),
                Entry.of(Workload.of(SIMULATE, "ageing").size(3e4)),
                Entry.within(1, Workload.of(PREDICT, "ridge-descent")),
                Entry.within(0.08, Workload.of(PREDICT, "prox-logistic").particles(PARTICLES)),
                Entry.of(Workload.of(SIMULATE, "prox-logistic").size(5000).matrix(STORED)),
                Entry.of(Workload.of(SIMULATE, "quantile")),
                Entry.of(Workload.of(SIMULATE, "hinge")),
                Entry.of(Workload.of(SIMULATE, "steep-poisson")));
    }

    /** The corners of size, steps and trials. */
    static List<Entry> range(boolean quick) {
        Workload converging = tap().set("beta", 1.3).set("h", 1.2);
        List<Workload> all = new ArrayList<>(List.of(
                tap().size(1e3).set("T", 5).trials(quick ? 1000 : 5000),
                tap().size(1e3).matrix(STORED).trials(50),
                tap().size(1e4).trials(20),
                converging.size(2000).set("T", 300),
                Workload.of(SIMULATE, "z2-sync").size(1e7).set("T", 5),
                Workload.of(PREDICT, "sk-tap").particles(1 << 18)));
        if (!quick) {
            all.addAll(List.of(
                    tap().size(1e7),
                    Workload.of(SIMULATE, "prox-logistic").size(5000),
                    tap().size(1e5).set("T", 100),
                    Workload.of(SIMULATE, "ista").size(1e7),
                    Workload.of(SIMULATE, "ista").size(1e3).trials(5000),
                    Workload.of(SIMULATE, "ista").size(1e4).matrix(STORED),
                    Workload.of(SIMULATE, "rate-network").size(2e4).set("T", 300),
                    Workload.of(SIMULATE, "sk-tap").set("beta", 3).size(2e4).set("T", 300),
                    Workload.of(PREDICT, "rate-network").set("T", 300).particles(1 << 15)));
        }
        return all.stream().map(quick ? Entry::of : Entry::threaded).toList();
    }

    /** Every example and untuned program, in each run that it has. */
    static List<Entry> programs(boolean quick) {
        List<Workload> all = new ArrayList<>();
        for (String name : names()) {
            int steps = quick ? 10 : 50;
            all.add(Workload.of(PREDICT, name).stepsAtMost(steps).particles(PARTICLES));
            Workload simulation = Workload.of(SIMULATE, name).stepsAtMost(steps);
            if (simulation.solves()) {
                all.add(simulation.size(quick ? 500 : 2000));
            } else if (simulation.hasOtherEntries()) {
                all.add(simulation);
            } else {
                double size = quick ? 5e4 : 3e5;
                all.add(simulation.size(size));
                all.add(Workload.of(COUPLE, name).stepsAtMost(steps).size(size));
            }
        }
        return all.stream().map(quick ? Entry::of : Entry::threaded).toList();
    }

    /** Whole processes, with default options. */
    static List<Entry> cold(boolean quick) {
        List<Entry> all = new ArrayList<>(List.of(Entry.within(1.5, tap().size(1e4))));
        for (String name : quick ? Project.untunedPrograms() : names()) {
            Workload simulation = Workload.of(SIMULATE, name).stepsAtMost(50);
            all.add(Entry.of(simulation.size(simulation.solves() ? 1000 : 1e4)));
        }
        return all;
    }

    /** Pairs that differ tenfold in one respect, with the factors of time and memory that the algorithm allows. */
    static List<Scaling> scaling(boolean quick) {
        Workload lazy = tap().matrix(LAZY);
        Workload stored = tap().matrix(STORED);
        Workload network = Workload.of(SIMULATE, "rate-network").size(1e4).matrix(LAZY);
        Workload prediction = Workload.of(PREDICT, "rate-network").particles(1 << 15);
        List<Scaling> all = new ArrayList<>(List.of(
                new Scaling("rows", lazy.size(1e6), lazy.size(1e7), 10, 10),
                new Scaling("rows", stored.size(2000), stored.size(2e4), 100, 100),
                new Scaling("steps", network.set("T", 30), network.set("T", 300), 100, 10),
                new Scaling("trials", lazy.size(1e3).trials(500), lazy.size(1e3).trials(5000), 10, 1),
                new Scaling("steps", prediction.set("T", 20), prediction.set("T", 200), 100, 10),
                new Scaling("particles", prediction, prediction.particles(10L << 15), 10, 10)));
        if (!quick) {
            Workload ista = Workload.of(SIMULATE, "ista").matrix(LAZY);
            all.add(new Scaling("rows", lazy.size(1e5), lazy.size(1e6), 10, 10));
            all.add(new Scaling("rows", ista.size(1e6), ista.size(1e7), 10, 10));
            all.add(new Scaling(
                    "steps", lazy.size(1e5).set("T", 10), lazy.size(1e5).set("T", 100), 100, 10));
        }
        return all;
    }

    /** Sizes and steps on both sides of where a lazy matrix stops being the faster. */
    static List<Entry> storage(boolean quick) {
        List<Entry> all = new ArrayList<>();
        for (Run run : List.of(SIMULATE, COUPLE)) {
            for (String name : List.of("sk-tap", "gd-logistic")) {
                for (int size : quick ? List.of(300, 1000) : List.of(100, 300, 1000, 3000)) {
                    for (int steps : quick ? List.of(20, 80) : List.of(5, 20, 80, 300)) {
                        Workload workload = Workload.of(run, name).size(size).set("T", steps);
                        if (steps < size) {
                            all.add(Entry.of(workload.trials(Math.max(1, 400 / steps))));
                        }
                    }
                }
            }
        }
        return all;
    }

    private static List<String> names() {
        return Stream.concat(Examples.names().stream(), Project.untunedPrograms().stream())
                .toList();
    }

    private static Workload tap() {
        return Workload.of(COUPLE, "sk-tap");
    }
}
