package dev.onsager.engine.examples;

import static dev.onsager.engine.program.Functions.mean;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Track;
import dev.onsager.kernels.Matrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** A caller's design, here a Hadamard matrix, beside the prediction for a Gaussian one of the same scale. */
class OwnDataTest {
    private static final int D = 256;

    @Test
    void anOrthogonalDesignDiffersFromAGaussianOne() {
        try (Arena arena = Arena.ofShared();
                Onsager onsager = Onsager.open()) {
            Matrix hadamard = Matrix.allocate(arena, D, D);
            MemorySegment signs = arena.allocate(JAVA_DOUBLE, D);
            for (int j = 0; j < D; j++) {
                signs.setAtIndex(JAVA_DOUBLE, j, j % 3 == 0 ? -1 : 1);
                for (int i = 0; i < D; i++) {
                    hadamard.set(i, j, (Integer.bitCount(i & j) % 2 == 0 ? 1 : -1) / Math.sqrt(D));
                }
            }
            Program ownMatrix =
                    Program.of(p -> p.track("norm", norm(p.gaussian("X", hadamard, false), p.rademacher(D))));
            Program ownVector = Program.of(p -> p.track("norm", norm(p.gaussian("X", D, D), p.vector(signs))));

            // XᵀX = I for this design; the Marchenko–Pastur law has second moment 2.
            Track real = onsager.simulate(ownMatrix, Options.DEFAULT).track("norm");
            assertThat(real.simulated()[0]).isCloseTo(1, within(1e-12));
            assertThat(real.predicted().values()[0]).isCloseTo(2, within(1e-9));
            Expect.both(onsager.simulate(ownVector, Expect.TRIALS).track("norm"), 0, 2);
        }
    }

    private static Expr norm(Operator x, Expr v) {
        return mean(x.transpose().times(x.times(v)).pow(2));
    }
}
