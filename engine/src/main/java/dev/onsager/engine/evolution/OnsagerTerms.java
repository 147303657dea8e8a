package dev.onsager.engine.evolution;

import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds b for debiased products by least squares on some columns of Ω: those of the products that a debiased operand can
 * depend on. The others have b = 0. Left in, one that repeats a debiased operand would trade sampling noise with it, and
 * only one side of that trade would be subtracted.
 */
final class OnsagerTerms {
    private final IntPredicate included;
    private final Basis basis = new Basis();
    private final List<double[]> factor = new ArrayList<>();

    OnsagerTerms(IntPredicate included) {
        this.included = included;
    }

    /** The b for which Ω·b is nearest to {@code response}. Ω may only grow between calls. */
    double[] solve(List<double[]> omega, double[] response) {
        for (int s = factor.size(); s < response.length; s++) {
            boolean counts = included.test(s) && omega.get(s)[s] != 0;
            Basis.Split split = basis.split(counts ? omega.get(s) : new double[0], 0);
            basis.add(split.direction());
            factor.add(split.column());
        }
        return Coordinates.solve(factor, Coordinates.dots(basis.members(), response));
    }
}
