package dev.onsager.engine;

import static dev.onsager.engine.program.Functions.maximum;
import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.sign;
import static dev.onsager.engine.program.Functions.softplus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.kernels.Matrix;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sample can be separable where its limit is not, so the solver must notice without the prediction's help. */
class SeparableSampleTest {
    private static final int ROWS = 60;
    private static final int COLUMNS = 10;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void withoutAPenaltyThereIsNoAnswer(long seed) {
        assertThatThrownBy(() -> fit(seed, SeparableSampleTest::logistic, 0)).hasMessageContaining("separable");
        assertThatThrownBy(() -> fit(seed, SeparableSampleTest::hinge, 0)).hasMessageContaining("separable");
    }

    /** A weaker ridge lets the minimiser grow. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void aTinyRidgeIsEnough(long seed) {
        assertThat(fit(seed, SeparableSampleTest::logistic, 1e-8))
                .isGreaterThan(fit(seed, SeparableSampleTest::logistic, 1e-6));
    }

    private static Expr logistic(Expr fitted, Expr signs) {
        return softplus(fitted).minus(signs.greaterThan(0).times(fitted));
    }

    private static Expr hinge(Expr fitted, Expr signs) {
        return maximum(fitted.times(signs).negate().plus(1), fitted.constant(0));
    }

    /** A loaded matrix with a loaded vector has no prediction. */
    private static double fit(long seed, BinaryOperator<Expr> loss, double ridge) {
        SplittableRandom random = new SplittableRandom(seed);
        try (Arena arena = Arena.ofShared();
                Onsager onsager = Onsager.open(1, 1L << 30)) {
            Matrix design = Matrix.copyOf(
                    arena, ROWS, COLUMNS, random.doubles(ROWS * COLUMNS, -1, 1).toArray());
            Matrix truth = Matrix.copyOf(
                    arena, COLUMNS, 1, random.doubles(COLUMNS, -1, 1).toArray());
            Program program = Program.of(p -> {
                Operator x = p.gaussian("X", design, false);
                Expr signs = sign(x.times(p.vector(truth.segment())));
                p.track(
                        "size",
                        mean(x.argmin(
                                        fitted -> loss.apply(fitted, signs),
                                        w -> w.pow(2).times(ridge))
                                .pow(2)));
            });
            return onsager.simulate(program, Options.DEFAULT).track("size").simulated()[0];
        }
    }
}
