package org.example.embedding;

import static dev.onsager.engine.program.Functions.mean;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.program.ProgramBuilder;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import java.util.Locale;

/** Powers of a Wigner matrix, whose even moments are the Catalan numbers 1, 2, 5 and 14. */
public final class Moments {
    private static final int STEPS = 4;

    private Moments() {}

    private static void powers(ProgramBuilder program) {
        long n = program.size("n", 10_000);
        Operator a = program.goe("A", n);
        Expr x = program.ones(n);
        for (int t = 0; t < STEPS; t++) {
            x = a.times(x);
            program.track("x", x);
            program.track("moment", mean(x.times(x)));
        }
    }

    public static void main(String[] arguments) {
        try (Onsager onsager = Onsager.open()) {
            Result result = onsager.couple(Program.of(Moments::powers), Options.DEFAULT.withTrials(4));
            Track moment = result.track("moment");
            for (int t = 0; t < STEPS; t++) {
                System.out.printf(
                        Locale.ROOT,
                        "step %d: predicted %.6f, simulated %.6f, coupling error %.3f%n",
                        t + 1,
                        moment.predicted().values()[t],
                        moment.simulated()[t],
                        result.coupling().get("x").error()[t]);
            }
        }
    }
}
