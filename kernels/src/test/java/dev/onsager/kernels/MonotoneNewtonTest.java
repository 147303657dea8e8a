package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** Each right-hand side is made from a known root. */
class MonotoneNewtonTest extends KernelFixture {
    private static final double TOLERANCE = 1e-12;
    private static final double[] ROOTS = {-30, -2.5, -1, -1e-3, 0, 1e-3, 0.5, 1, 2, 7, 30};

    @Test
    void solvesASmoothEquation() {
        assertRoots(2, 3, s -> s * s * s, s -> 3 * s * s);
    }

    /** From a start of 20, plain Newton steps on this equation swing from side to side for ever. */
    @Test
    void bisectsWhereNewtonOvershoots() {
        assertRoots(0.01, 1, Math::atan, s -> 1 / (1 + s * s));
    }

    @Test
    void solvesAcrossAKink() {
        assertRoots(1, 50, s -> Math.clamp(s, -1, 1), s -> Math.abs(s) < 1 ? 1 : 0);
    }

    /** The first step towards the root 30 goes past 700, where the exponential overflows. */
    @Test
    void comesBackFromAnOverflow() {
        assertRoots(1, 1, Math::exp, Math::exp);
    }

    private void assertRoots(double a, double b, DoubleUnaryOperator g, DoubleUnaryOperator slope) {
        Panel given = columns(0, 0, 0);
        Panel state = columns(20, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
        int step = 0;
        do {
            for (int i = 0; i < ROOTS.length; i++) {
                given.column(0).set(i, a * ROOTS[i] + b * g.applyAsDouble(ROOTS[i]));
                given.column(1).set(i, g.applyAsDouble(state.column(0).get(i)));
                given.column(2).set(i, slope.applyAsDouble(state.column(0).get(i)));
            }
        } while (!MonotoneNewton.step(a, b, TOLERANCE, step++, given, state, ROOTS.length));
        for (int i = 0; i < ROOTS.length; i++) {
            // The scale that the tolerance is a share of: |s| + |m|/(a + b·g′).
            double root = ROOTS[i];
            double scale = Math.abs(root) + Math.abs(given.column(0).get(i)) / (a + b * slope.applyAsDouble(root));
            assertThat(state.column(0).get(i)).isCloseTo(root, within(TOLERANCE * Math.max(scale, 1)));
        }
    }

    /** Constant columns, with NaN in their padding. */
    private Panel columns(double... values) {
        Panel panel = new Panel();
        for (double value : values) {
            panel.add(nans(16), 0).column(panel.size() - 1).fill(ROOTS.length, value);
        }
        return panel;
    }
}
