package dev.onsager.bench.stress;

import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Text;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.util.Map;
import java.util.Objects;

/** One trial of sk-tap that fills the machine. */
record LargeRun(Scale scale, Findings findings) {
    /** q at steps 1 to 3, by quadrature. */
    private static final double[] Q = {0.53254077, 0.56063799, 0.56394678};

    /** Below this, the JIT's own memory is too large a part of the peak to judge the estimate by. */
    private static final long JUDGED_FROM = 1L << 30;

    /** Spends no memory on passing out arrays. */
    void withoutArrays(Run run, Storage storage, double n) {
        measure(run, storage, n, false);
    }

    void at(Run run, Storage storage, double n) {
        measure(run, storage, n, run == Run.COUPLE);
    }

    private void measure(Run run, Storage storage, double fullLength, boolean withArrays) {
        double n = scale.length(fullLength);
        Program program = program(fullLength);
        CouplingInvariants invariants = new CouplingInvariants();
        Options options = Options.DEFAULT.withStorage(storage).withArrays(withArrays ? invariants : null);
        try (Onsager engine = open()) {
            long estimate = engine.estimate(run, program, options).bytes();
            long before = Resident.now();
            Result result = engine.run(run, program, options);
            long used = Resident.peak() - before;
            findings.note(
                    "n = %.0f, T = %d: prediction %s, trial %s",
                    n,
                    scale.steps(),
                    Text.time(result.seconds().predict()),
                    Text.time(result.seconds().trials()));
            checkOverlap(result, n);
            if (run == Run.COUPLE) {
                // Single trials spread widely about 5.3, but an error that grew with n would be in the hundreds.
                double total =
                        Objects.requireNonNull(result.coupling().get("x")).total();
                findings.check(total > 0 && total < 5 * FlatError.TAP_ERROR, "‖X − Y‖ = %.3g", total);
            }
            if (withArrays) {
                invariants.report(findings, scale.steps());
            }
            String memory = "estimate " + Text.bytes(estimate) + ", measured " + Text.bytes(used);
            if (Math.max(estimate, used) < JUDGED_FROM) {
                findings.note("%s: too small to judge", memory);
            } else {
                findings.check(Math.abs(estimate - used) <= used / 10, "%s: within 10%%", memory);
            }
        }
    }

    private void checkOverlap(Result result, double n) {
        double[] q = Objects.requireNonNull(result.track("q").simulated());
        for (int t = 0; t < Math.min(Q.length, q.length); t++) {
            // A mean of n terms in [0, 1], each of deviation below 1/2: at least six standard errors.
            findings.near("q at step " + (t + 1), q[t], Q[t], 3 / Math.sqrt(n));
        }
        int leaves = result.track("q").leavesPredictionAt();
        findings.check(
                leaves == 0, "q %s", leaves == 0 ? "follows its prediction" : "leaves its prediction at " + leaves);
    }

    private Program program(double fullLength) {
        return Project.program("sk-tap", Map.of("n", scale.length(fullLength), "T", (double) scale.steps()));
    }

    private static Onsager open() {
        return Onsager.open(Onsager.availableThreads(), Math.min(Resident.LIMIT, Onsager.availableMemory()));
    }
}
