package dev.onsager.engine.bounds;

import dev.onsager.engine.graph.Range;
import java.util.Arrays;
import org.hipparchus.util.MathArrays;

/**
 * How a value can change with the iterates: by Σₛ Dₛ·Δxₛ, where the diagonal matrices Dₛ have their entries in known
 * ranges, plus a rest whose norm is at most Σₛ restₛ‖Δxₛ‖. A scalar counts as a vector of equal entries.
 *
 * @param rest for a scalar, in units of its own absolute value
 */
record Sensitivity(Range[] diagonal, double[] rest) {
    static final Sensitivity NONE = new Sensitivity(new Range[0], new double[0]);

    private static final Range ZERO = Range.of(0);

    static Sensitivity ofIterate(int t) {
        Range[] diagonal = new Range[t + 1];
        Arrays.fill(diagonal, ZERO);
        diagonal[t] = Range.of(1);
        return new Sensitivity(diagonal, new double[t + 1]);
    }

    /** This plus another, whose entries are each multiplied by some number in a range. */
    Sensitivity plus(Range factor, Sensitivity other) {
        int size = Math.max(rest.length, other.rest.length);
        Range[] sum = Arrays.copyOf(diagonal, size);
        Arrays.fill(sum, diagonal.length, size, ZERO);
        double[] rests = Arrays.copyOf(rest, size);
        for (int s = 0; s < other.rest.length; s++) {
            sum[s] = sum[s].minus(ZERO.minus(factor.times(other.diagonal[s])));
            rests[s] += factor.times(Range.of(other.rest[s])).reachFrom(0);
        }
        return new Sensitivity(sum, rests);
    }

    /** After an operation that mixes the entries, and multiplies no distance by more than this. */
    Sensitivity mixed(double factor) {
        Range[] none = new Range[rest.length];
        Arrays.fill(none, ZERO);
        return new Sensitivity(none, MathArrays.scale(factor, weights()));
    }

    /** Only what comes from the iterates before one. */
    Sensitivity before(int t) {
        return new Sensitivity(
                Arrays.copyOf(diagonal, Math.min(t, rest.length)), Arrays.copyOf(rest, Math.min(t, rest.length)));
    }

    /** The aₛ with ‖Δvalue‖ ≤ Σₛ aₛ‖Δxₛ‖. */
    double[] weights() {
        double[] weights = new double[rest.length];
        Arrays.setAll(weights, s -> diagonal[s].reachFrom(0) + rest[s]);
        return weights;
    }

    /** The Lipschitz constant in the stacked iterates, by Cauchy and Schwarz. */
    double constant() {
        return Math.sqrt(Arrays.stream(weights()).map(weight -> weight * weight).sum());
    }
}
