package dev.onsager.engine.examples;

import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.whole;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Track;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

/** AMP for compressed sensing of a smooth signal, with a denoiser that averages neighbouring entries. */
class SmoothingDenoiserTest {
    private static final int D = 2000;
    private static final int STEPS = 4;
    private static final double RATIO = 0.75;

    /** The cyclic filter (¼, ½, ¼). */
    private static void smooth(List<MemorySegment> in, MemorySegment out) {
        MemorySegment x = in.getFirst();
        long d = x.byteSize() / Double.BYTES;
        for (long i = 0; i < d; i++) {
            double sides = x.getAtIndex(JAVA_DOUBLE, (i + d - 1) % d) + x.getAtIndex(JAVA_DOUBLE, (i + 1) % d);
            out.setAtIndex(JAVA_DOUBLE, i, x.getAtIndex(JAVA_DOUBLE, i) / 2 + sides / 4);
        }
    }

    @Test
    void theErrorFollowsItsSpectralRecursion() {
        Program amp = Program.of(p -> {
            Operator x = p.gaussian("X", (long) (RATIO * D), D);
            Expr signal = whole("smooth", SmoothingDenoiserTest::smooth, p.normal(D));
            Expr y = x.times(signal);
            Expr estimate = p.zeros(D);
            Expr residual = y;
            for (int t = 0; t < STEPS; t++) {
                Expr noisy = estimate.plus(x.transpose().times(residual).over(RATIO));
                estimate = whole("smooth", SmoothingDenoiserTest::smooth, noisy);
                // The Onsager term: the filter's mean divergence is its central weight.
                residual = y.minus(x.times(estimate)).plus(residual.times(0.5 / RATIO));
                p.track("mse", mean(estimate.minus(signal).pow(2)));
            }
        });
        try (Onsager onsager = Onsager.open()) {
            Track mse = onsager.simulate(amp, Expect.TRIALS).track("mse");
            // The filter's gain is h = cos²(ω/2), with E h² = 3/8 and E h²(1 − h)² = 3/128.
            double expected = 3.0 / 8;
            for (int t = 0; t < STEPS; t++) {
                expected = 3.0 / 128 + 3.0 / 8 * expected / RATIO;
                Expect.both(mse, t, expected);
            }
        }
    }
}
