package dev.onsager.engine;

import org.jspecify.annotations.Nullable;

/**
 * Lipschitz constants in the stacked earlier iterates, for the upper bounds.
 *
 * @param f of the operands
 * @param g of the rest of each update, the Onsager term included
 * @param m of the comparison process's mean; only Theorem 5 needs it
 */
public record Lipschitz(double f, double g, @Nullable Double m) {
    /** Checks that the constants are finite and not negative. */
    public Lipschitz {
        for (double constant : new double[] {f, g, m == null ? 0 : m}) {
            if (!(constant >= 0 && Double.isFinite(constant))) {
                throw new IllegalArgumentException(
                        "a Lipschitz constant must be finite and at least 0, not " + constant);
            }
        }
    }
}
