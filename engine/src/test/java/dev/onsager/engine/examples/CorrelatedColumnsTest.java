package dev.onsager.engine.examples;

import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.roll;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import org.junit.jupiter.api.Test;

/** A design Z = XB whose neighbouring columns are correlated. B is absorbed into the functions around X. */
class CorrelatedColumnsTest {
    @Test
    void aGradientStepSeesTheSpectrumOfTheCovariance() {
        int d = 2000;
        double ratio = 2;
        double rho = 0.5;
        Program step = Program.of(p -> {
            Operator x = p.gaussian("X", (long) (ratio * d), d);
            Expr theta = p.normal(d);
            Expr y = x.times(theta.plus(roll(theta, 1).times(rho)));
            Expr back = x.transpose().times(y);
            Expr gradient = back.plus(roll(back, -1).times(rho));
            p.track("overlap", mean(gradient.times(theta)));
            p.track("norm", mean(gradient.pow(2)));
        });
        // C = BᵀB has spectral moments c₁ and c₂. Those of ZᵀZ are δc₁ and δ²c₂ + δc₁², as for any Wishart matrix.
        double c1 = 1 + rho * rho;
        double c2 = c1 * c1 + 2 * rho * rho;
        try (Onsager onsager = Onsager.open()) {
            Result result = onsager.simulate(step, Expect.TRIALS);
            Expect.both(result.track("overlap"), 0, ratio * c1);
            Expect.both(result.track("norm"), 0, ratio * ratio * c2 + ratio * c1 * c1);
        }
    }
}
