package dev.onsager.engine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Result;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Couples x = Af, whose entries have variance 1, to a process of variance 4. */
class MismatchedCouplingTest {
    private static final Model PRODUCT = p -> {
        long n = p.size("n", 1000);
        p.track("x", p.goe("A", n).times(p.ones(n)));
    };

    @Test
    void theMismatchAndTheErrorGrowAsTheRootOfN() {
        Evolution wrong = Evolution.of(new double[][] {{4}}, new double[][] {{0}});
        Options options = Expect.TRIALS.withComparison(Map.of("A", wrong));
        try (Onsager onsager = Onsager.open()) {
            Result small = onsager.couple(Program.of(PRODUCT), options);
            Result large = onsager.couple(Program.of(PRODUCT, Map.of("n", 100_000.0)), options);

            // x is z and y is 2z up to a term of norm O(1), so ‖x − y‖ is about ‖z‖.
            for (Result result : List.of(small, large)) {
                var error = result.coupling().get("x");
                assertThat(error.total()).isCloseTo(Math.sqrt((double) error.length()), within(5 * error.totalSe()));
            }
            assertThat(psi2(large) / psi2(small)).isCloseTo(10, within(1e-9));
        }
    }

    private static double psi2(Result result) {
        return result.bounds().values().get(Bounds.Quantity.PSI2);
    }
}
