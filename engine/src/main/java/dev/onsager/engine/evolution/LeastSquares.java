package dev.onsager.engine.evolution;

import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.List;

/** Fits vectors by a growing list of columns. A column that depends on earlier ones gets the weight 0. */
final class LeastSquares {
    private final double dependent;
    private final Basis basis = new Basis();
    private final List<double[]> factor = new ArrayList<>();

    /**
     * The factor's inverse, by columns. A fixed inverse rounds alike for all vectors, so two that are 10⁻¹² apart get
     * weights that are as close, where a substitution for each would lose that in an ill-conditioned factor.
     */
    private final List<double[]> inverse = new ArrayList<>();

    /** A column counts as dependent if its remainder is at most this share of it. */
    LeastSquares(double dependent) {
        this.dependent = dependent;
    }

    int size() {
        return factor.size();
    }

    /** Returns the length of the column's new part. */
    double add(double[] column) {
        Basis.Split split = basis.split(column, dependent);
        basis.add(split.direction());
        factor.add(split.column());
        inverse.add(Coordinates.solve(factor, Coordinates.unit(size() - 1, 1)));
        return split.length();
    }

    double[] solve(double[] target) {
        return Coordinates.plus(new double[size()], 1, inverse, Coordinates.dots(basis.members(), target));
    }
}
