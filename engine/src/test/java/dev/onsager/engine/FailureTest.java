package dev.onsager.engine;

import static dev.onsager.engine.program.Functions.exp;
import static dev.onsager.engine.program.Functions.log;
import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.sign;
import static dev.onsager.engine.program.Functions.where;
import static dev.onsager.engine.program.Functions.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Origin;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import org.junit.jupiter.api.Test;

class FailureTest {
    @Test
    void aNanIsBlamedOnItsSourceEvenBehindAComparison() {
        NumericalFailure failure = failure(p -> {
            Operator a = p.goe("A", 200);
            Expr x = p.ones(200);
            for (int step = 1; step <= 5; step++) {
                p.at(new Origin(7, 3, step));
                Expr inner = log(x.plus(step < 3 ? 100 : 0));
                p.at(new Origin(8, 1, step));
                x = a.times(sign(inner).greaterThan(0));
                p.track("q", mean(x.pow(2)));
            }
        });
        assertThat(failure).hasMessageStartingWith("step 3, line 7, column 3: log gave NaN");
        assertThat(failure.before().track("q").simulated()).hasSize(2);
        assertThat(failure.before().track("q").predicted().values()).hasSize(2);
    }

    @Test
    void anOverflowNamesItsStepInAJavaProgram() {
        // e, e^e = 15.2 and e^15.2 = 3.8·10⁶ are finite; the fourth is not.
        NumericalFailure failure = failure(p -> {
            Expr x = p.ones(10);
            for (int t = 0; t < 6; t++) {
                x = exp(x);
                p.track("x", mean(x));
            }
        });
        assertThat(failure).hasMessageStartingWith("step 4: exp overflowed");
        assertThat(failure.before().track("x").simulated()).hasSize(3);
    }

    @Test
    void anEntryThatAUserFunctionForgetsIsAFailure() {
        assertThat(failure(p -> p.track("m", mean(whole("lazy denoiser", (in, out) -> {}, p.normal(10))))))
                .hasMessageContaining("lazy denoiser gave NaN");
    }

    @Test
    void aNanInTheBranchNotTakenIsHarmless() {
        Result result = simulate(p -> {
            Expr x = p.rademacher(1000).times(Math.E);
            p.track("positive", mean(x.greaterThan(0)));
            p.track("logs", mean(where(x.greaterThan(0), log(x), p.constant(0))));
        });
        assertThat(result.track("logs").simulated()[0])
                .isCloseTo(result.track("positive").simulated()[0], within(1e-14));
    }

    private static NumericalFailure failure(Model model) {
        return catchThrowableOfType(NumericalFailure.class, () -> simulate(model));
    }

    private static Result simulate(Model model) {
        try (Onsager onsager = Onsager.open()) {
            return onsager.simulate(Program.of(model), Options.DEFAULT.withParticles(2048));
        }
    }
}
