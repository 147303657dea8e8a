package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.result.Evolution;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.List;

/**
 * One direction's products on one population, in square-root form: an orthonormal basis of the operands, each member
 * paired with a standard Gaussian column on the result side. Operands are measured in units that make Σ their Gram
 * matrix. An operand that is no new direction has no member, no Gaussian column and no row in Ω.
 */
final class History {
    /**
     * An operand whose remainder is below this share has b = 0 in plain products. Its b would be sampling noise over
     * that remainder, and in a real run, whose operands differ by more, the noise would not cancel.
     */
    static final double UNWEIGHTED = 1e-8;

    /** Makes an empty history for up to so many products. */
    @FunctionalInterface
    interface Maker {
        History make(Direction direction, int mostProducts);
    }

    /** The products that its operands belong to, in order; it may list some that are yet to come. */
    List<Node> products = List.of();

    final Particles operandSide, resultSide;
    final CoordinateList operands, gaussians, b;
    /** The Gaussian columns that measure responses: the same, except after a saddle update or in a probe. */
    final CoordinateList gauges;
    /** The Ω that the process follows: the operands' own, or an imposed one. */
    final CoordinateList omega;
    /** ⟨x, y⟩ is this times the sum of x·y. */
    final double weight;

    final OnsagerTerms onsagerTerms;

    private final Scratchpad pad;
    private final CoordinateQr basis, fit;
    /** Each operand has one private coordinate, ahead of the shared ones, which adds a ridge to Σ. */
    private final int privateCount;

    History(
            Scratchpad pad,
            double gain,
            Particles operandSide,
            Particles resultSide,
            int privateCount,
            boolean imposed) {
        this.pad = pad;
        this.operandSide = operandSide;
        this.resultSide = resultSide;
        this.privateCount = privateCount;
        weight = gain / operandSide.count();
        operands = new CoordinateList(pad);
        gaussians = new CoordinateList(pad);
        gauges = new CoordinateList(pad);
        b = new CoordinateList(pad);
        basis = new CoordinateQr(pad);
        fit = new CoordinateQr(pad);
        omega = imposed ? new CoordinateList(pad) : basis.r();
        onsagerTerms = new OnsagerTerms(pad, omega);
    }

    /** Empties it, to hold other products. */
    void restart(List<Node> next) {
        products = next;
        for (CoordinateList list : List.of(operands, gaussians, gauges, b)) {
            list.truncate(0);
        }
        basis.truncate(0);
        fit.truncate(0);
        onsagerTerms.restart();
    }

    /** Records an operand, and tells whether it is a new direction and so needs a Gaussian column. */
    boolean add(Coordinates operand, double ridge, double negligible) {
        Coordinates extended = extend(operand);
        if (privateCount > 0) {
            extended = extended.plus(pad.unit(operands.size(), ridge * extended.norm()));
        }
        operands.add(operand);
        return basis.append(extended, negligible);
    }

    /** The newest diagonal entry of Ω. */
    double pivot() {
        return basis.pivot(basis.size() - 1);
    }

    /** Gives the newest operand its Gaussian column. */
    void pair(Coordinates gaussian) {
        gaussians.add(resultSide.leaning(gaussian));
        gauges.add(gaussian);
    }

    /** The weights b of this direction's first operands for which Ω·b is nearest to a response. */
    Coordinates weights(Coordinates response, int count) {
        while (fit.size() < count) {
            var _ = fit.append(omega.get(fit.size()), UNWEIGHTED);
        }
        return fit.leastSquares(response, count);
    }

    /** ⟨member, vector⟩ for each member of the basis. */
    Coordinates along(Coordinates vector) {
        return basis.q().dots(extend(vector));
    }

    /** The combination of the basis's members with these weights. */
    Coordinates fromBasis(Coordinates weights) {
        return basis.q().times(weights).slice(privateCount, Integer.MAX_VALUE).times(1 / Math.sqrt(weight));
    }

    /** ⟨z, vector⟩ for each of the opposite direction's Gaussian columns z, which live beside this one's operands. */
    Coordinates response(History opposite, Coordinates vector) {
        return opposite.gauges.dots(vector).times(weight);
    }

    Evolution evolution() {
        return new Evolution(basis.triangle(), b.toArrays());
    }

    private Coordinates extend(Coordinates vector) {
        return vector.times(Math.sqrt(weight)).shifted(privateCount);
    }
}
