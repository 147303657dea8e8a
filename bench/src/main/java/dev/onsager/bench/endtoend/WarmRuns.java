package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Timing;
import dev.onsager.engine.Estimate;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Storage;
import dev.onsager.script.Script;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Times workloads through the Java API, on one engine and one baseline with the same number of threads. */
final class WarmRuns implements AutoCloseable {
    /** Trials cost the same after any prediction, so theirs is a small one. */
    private static final long PARTICLES_FOR_TRIALS = 1 << 15;

    private static final long PAUSE_NANOS = 10_000_000;

    private final int threads;
    private final Alternation alternation;
    private final Onsager engine;
    private final @Nullable Baseline baseline;

    /** Without a Python, times Onsager alone. */
    WarmRuns(@Nullable String python, int threads, Alternation alternation) throws IOException {
        this.threads = threads;
        this.alternation = alternation;
        baseline = python == null ? null : new Baseline(python, threads);
        engine = Onsager.open(threads, Onsager.availableMemory());
    }

    /** Runs small workloads over and over, for the JIT. */
    void warmUp(List<Workload> workloads, double seconds) {
        long start = System.nanoTime();
        for (int i = 0; Timing.since(start) < seconds; i++) {
            Workload workload = workloads.get(i % workloads.size());
            engine.run(workload.run(), workload.program(), workload.options());
        }
    }

    Row compare(Suite.Entry entry) {
        try {
            return compare(entry, entry.workload().hasBaseline() ? baseline : null);
        } catch (Baseline.Unsupported e) {
            System.err.println(entry.workload() + ": no baseline: " + e.getMessage());
            return compare(entry, null);
        }
    }

    private Row compare(Suite.Entry entry, @Nullable Baseline numpy) {
        Workload workload = entry.workload();
        Estimate plan = plan(workload);
        DoubleSupplier ours = timer(workload);
        List<DoubleSupplier> sides = new ArrayList<>();
        sides.add(() -> {
            LockSupport.parkNanos(PAUSE_NANOS); // For the baseline's threads to fall asleep.
            return ours.getAsDouble() / workload.options().trials();
        });
        if (numpy != null) {
            sides.add(() -> numpy.seconds(workload, plan.storage(), plan.particles()));
        }
        boolean compared = sides.size() > 1;
        double[][] seconds = alternation.run(sides);
        return new Row(
                "api",
                workload.toString(),
                threads,
                workload.run() == Run.PREDICT ? "" : Workload.word(plan.storage()),
                Timing.median(seconds[0]),
                compared ? Timing.median(seconds[1]) : null,
                compared ? Timing.pairedRatio(seconds[1], seconds[0]) : null,
                compared ? target(workload, plan.storage()) : null,
                entry.limit());
    }

    private double target(Workload workload, Storage storage) {
        double steps = workload.program().parameters().getOrDefault("T", 0.0);
        if (workload.hasSolverPeer()) {
            return 1;
        }
        if (threads == 1 || workload.solves()) {
            return 2;
        }
        if (workload.run() == Run.PREDICT) {
            return 5;
        }
        if (steps > 30) {
            return workload.run() == Run.SIMULATE ? 3 : 2;
        }
        return storage == Storage.LAZY ? 6 : 4;
    }

    Scaling.Row scale(Scaling pair) {
        // One after the other: in turn, each would find the engine's memory laid out for the other.
        double small = Timing.median(alternation.run(List.of(timer(pair.small())))[0]);
        double large = Timing.median(alternation.run(List.of(timer(pair.large())))[0]);
        return new Scaling.Row(
                pair.tenfold(),
                pair.small().toString(),
                small,
                large,
                large / small,
                pair.timeOrder(),
                plan(pair.small()).bytes(),
                plan(pair.large()).bytes(),
                pair.memoryOrder());
    }

    StorageChoice choose(Workload workload) {
        double lazy = Timing.median(alternation.run(List.of(timer(workload.matrix(Storage.LAZY))))[0]);
        double stored = Timing.median(alternation.run(List.of(timer(workload.matrix(Storage.STORED))))[0]);
        return new StorageChoice(
                workload.toString(), lazy, stored, plan(workload).storage() == Storage.LAZY);
    }

    private Estimate plan(Workload workload) {
        return engine.estimate(workload.run(), workload.program(), options(workload));
    }

    private static Options options(Workload workload) {
        return workload.run() == Run.PREDICT
                ? workload.options()
                : workload.options().withParticles(PARTICLES_FOR_TRIALS);
    }

    /** Times the prediction or all trials, with building and planning the program. */
    private DoubleSupplier timer(Workload workload) {
        Options options = options(workload);
        Script script = Project.script(workload.name());
        Supplier<Program> program = () -> Program.of(script, workload.parameters());
        if (workload.run() == Run.PREDICT) {
            return () -> Timing.seconds(() -> engine.prediction(program.get(), options));
        }
        Prediction prediction = engine.prediction(workload.run(), program.get(), options);
        return () -> Timing.seconds(() -> engine.trials(workload.run(), program.get(), prediction, 0, options));
    }

    @Override
    public void close() {
        engine.close();
        if (baseline != null) {
            baseline.close();
        }
    }
}
