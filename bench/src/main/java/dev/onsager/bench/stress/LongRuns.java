package dev.onsager.bench.stress;

import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Text;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Objects;

/** Many runs, and many steps. */
final class LongRuns {
    /** What the JIT and malloc may still take. Leaking one vector a run would add more. */
    private static final long DRIFT_BYTES = 64L << 20;

    /** With 32 trials, one step in 50,000 is further out by chance. */
    private static final double STANDARD_ERRORS = 5;

    private LongRuns() {}

    /** Every other run opens and closes an engine of its own; the rest share one. */
    static void thousand(Scale scale, Findings findings) {
        int runs = scale.count(1000, 20);
        try (Onsager shared = Onsager.open()) {
            long memory = 0;
            int threads = 0;
            for (int i = 0; i < runs; i++) {
                if (i == runs / 5) {
                    memory = Resident.now();
                    threads = ManagementFactory.getThreadMXBean().getThreadCount();
                }
                boolean stored = i % 4 >= 2;
                Program program = Project.program("sk-tap", Map.of("n", (stored ? 1000.0 : 20_000.0) + i % 7));
                Options options = Options.DEFAULT
                        .withSeed(i)
                        .withParticles(1 << 14)
                        .withStorage(stored ? Storage.STORED : Storage.LAZY);
                if (i % 2 == 0) {
                    shared.couple(program, options);
                } else {
                    try (Onsager own = Onsager.open()) {
                        own.couple(program, options);
                    }
                }
            }
            findings.check(
                    Resident.now() - memory <= DRIFT_BYTES,
                    "resident memory: %s after %d runs, %s after %d",
                    Text.bytes(memory),
                    runs / 5,
                    Text.bytes(Resident.now()),
                    runs);
            int after = ManagementFactory.getThreadMXBean().getThreadCount();
            findings.check(after <= threads, "threads: %d, then %d", threads, after);
        }
    }

    static void sgd(Scale scale, Findings findings) {
        double steps = scale.count(400, 10);
        Program program = Project.program("sgd", Map.of("d", scale.length(2000), "T", steps));
        try (Onsager engine = Onsager.open()) {
            Result result = engine.simulate(program, Options.DEFAULT.withTrials(32));
            findings.note(
                    "%d particles", Objects.requireNonNull(result.prediction()).particles());
            result.tracks().forEach((name, track) -> {
                PredictedTrack predicted = Objects.requireNonNull(track.predicted());
                double[] simulated = Objects.requireNonNull(track.simulated());
                double[] simulatedSe = Objects.requireNonNull(track.simulatedSe());
                double worst = 0;
                for (int t = 0; t < simulated.length; t++) {
                    double gap = Math.abs(simulated[t] - predicted.values()[t]);
                    worst = Math.max(worst, gap / Math.hypot(predicted.se()[t], simulatedSe[t]));
                }
                int last = simulated.length - 1;
                findings.note(
                        "%s at step %d: predicted %.5g ± %.2g, simulated %.5g ± %.2g",
                        name,
                        last + 1,
                        predicted.values()[last],
                        predicted.se()[last],
                        simulated[last],
                        simulatedSe[last]);
                findings.check(worst <= STANDARD_ERRORS, "%s: at most %.2f combined errors apart", name, worst);
            });
        }
    }
}
