package dev.onsager.bench.stress;

import dev.onsager.bench.support.Project;
import dev.onsager.bench.support.Text;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.result.CouplingError;
import java.util.Map;
import java.util.Objects;

/** The coupling error does not grow with the length, with default options. */
record FlatError(Scale scale, Findings findings) {
    /** sk-tap's rms ‖X − Y‖, from simulations in NumPy at n = 10³ to 10⁶. */
    static final double TAP_ERROR = 5.3;

    private static final double TAP_ERROR_UNCERTAINTY = 0.3;
    private static final double STANDARD_ERRORS = 4;

    /** For n = 10³, 10⁴ and so on. */
    private static final int[] TRIALS = {400, 200, 100, 30, 12};

    private static final double STEPS = 10;

    void tap() {
        try (Onsager engine = Onsager.open()) {
            for (int decade = 0; decade < TRIALS.length; decade++) {
                CouplingError error = measure(engine, "sk-tap", Map.of("n", length(decade)), decade);
                findings.near(
                        label(error), error.total(), TAP_ERROR, TAP_ERROR_UNCERTAINTY + STANDARD_ERRORS * se(error));
            }
        }
    }

    /** With no known value, each length is held to the first. A growth like √n would be 3.2 times a decade. */
    void program(String name, String parameter) {
        try (Onsager engine = Onsager.open()) {
            CouplingError first = measure(engine, name, Map.of(parameter, length(0), "T", STEPS), 0);
            findings.note("%s: %.6g", label(first), first.total());
            for (int decade = 1; decade < 4; decade++) {
                CouplingError error = measure(engine, name, Map.of(parameter, length(decade), "T", STEPS), decade);
                double tolerance = STANDARD_ERRORS * Math.hypot(se(first), se(error));
                findings.near(label(error), error.total(), first.total(), tolerance);
            }
        }
    }

    private double length(int decade) {
        return scale.length(Math.pow(10, 3 + decade));
    }

    private CouplingError measure(Onsager engine, String name, Map<String, Double> parameters, int decade) {
        Options options = Options.DEFAULT
                .withTrials(scale.count(TRIALS[decade], TRIALS[TRIALS.length - 1]))
                .withSeed(1 + decade);
        return engine.couple(Project.program(name, parameters), options)
                .coupling()
                .values()
                .iterator()
                .next();
    }

    private static double se(CouplingError error) {
        return Objects.requireNonNull(error.totalSe());
    }

    private static String label(CouplingError error) {
        return Text.format("rms ‖X − Y‖ at length %d (standard error %.2g)", error.length(), se(error));
    }
}
