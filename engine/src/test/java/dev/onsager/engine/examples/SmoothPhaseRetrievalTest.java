package dev.onsager.engine.examples;

import static dev.onsager.engine.program.Functions.abs;
import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.sign;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.program.Resolvent;
import dev.onsager.engine.program.Saddle;
import dev.onsager.engine.result.Result;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Alternating minimisation for phase retrieval with the penalty λ|θ|² + κΣ(θⱼ₊₁ − θⱼ)², through two resolvents. */
class SmoothPhaseRetrievalTest {
    private static final int D = 1024;
    private static final double LAMBDA = 0.05;
    private static final double KAPPA = 0.1;

    /** The case am_phase_smooth of the reference table: direct simulation at d = 2000, with 48 seeds. */
    private static final double[] MSE = {0.145406, 0.105288, 0.0901316, 0.0819212, 0.0764913, 0.0725202};

    private static final double[] MSE_SE = {0.0011, 0.0013, 0.0014, 0.0015, 0.0016, 0.0018};

    /** For the loss |Xθ − target|²/2. */
    private static final Resolvent SQUARES = (m, tau, history, out) -> {
        for (long i = 0; i < m.byteSize() / Double.BYTES; i++) {
            double target = history.getFirst().getAtIndex(JAVA_DOUBLE, i);
            out.setAtIndex(JAVA_DOUBLE, i, (m.getAtIndex(JAVA_DOUBLE, i) - target) / (1 + tau));
        }
    };

    /** With S the cyclic shift, Λ + σI = (κ/r)(I − rS)(I − rSᵀ), so two recursive filters invert it. */
    private static final Resolvent SMOOTH = (m, sigma, history, out) -> {
        double diagonal = LAMBDA + sigma + 2 * KAPPA;
        double r = 2 * KAPPA / (diagonal + Math.sqrt(diagonal * diagonal - 4 * KAPPA * KAPPA));
        double[] v = m.toArray(JAVA_DOUBLE);
        for (int direction : new int[] {1, -1}) {
            double state = 0;
            // Since r ≤ ½, 64 entries before the start settle the state to rounding.
            for (int i = -64; i < v.length; i++) {
                int j = Math.floorMod(direction * i, v.length);
                state = v[j] * Math.sqrt(r / KAPPA) + r * state;
                if (i >= 0) {
                    v[j] = state;
                }
            }
        }
        out.copyFrom(MemorySegment.ofArray(v));
    };

    @Test
    void thePredictionMatchesTheReferenceAndTheSolveIsOptimal() {
        Program program = Program.of(p -> {
            Operator x = p.gaussian("X", 3 * D, D);
            Expr signal = p.normal(D);
            Expr y = abs(x.times(signal)).plus(p.normal(3 * D).times(0.1));
            Expr theta = signal.times(0.8).plus(p.normal(D).times(0.6));
            Expr fit = x.times(theta);
            for (int t = 0; t < MSE.length; t++) {
                Expr target = sign(fit).times(y);
                Saddle step = x.saddle(SQUARES, List.of(target), SMOOTH, List.of());
                theta = step.v();
                fit = x.times(theta);
                p.track("mse", mean(theta.minus(signal).pow(2)));
                p.track("gap", mean(step.u().minus(fit.minus(target)).pow(2)));
            }
        });
        try (Onsager onsager = Onsager.open()) {
            Result result = onsager.simulate(program, Options.DEFAULT);
            var mse = result.track("mse").predicted();
            for (int t = 0; t < MSE.length; t++) {
                double tolerance = Math.max(0.005 * MSE[t], 4 * Math.hypot(MSE_SE[t], mse.se()[t]));
                assertThat(mse.values()[t]).isCloseTo(MSE[t], within(tolerance));
                // At the saddle point u is the residual; the square of a solver's error of 10⁻⁶ at most remains.
                assertThat(result.track("gap").simulated()[t]).isLessThan(1e-12);
            }
        }
    }
}
