package dev.onsager.engine.evolution;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.HiddenRows;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.matrix.Rotation;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.HeapVectors;
import dev.onsager.kernels.Scratchpad;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The state evolution of one Haar matrix O on one population. It is the lazy matrix's own {@link Rotation}, with a
 * matched Gaussian column for each new pair. Vectors are scaled so that O keeps their length.
 *
 * <p>The coupling wants each product in the form of Definition 1, Σ Ωₛₜzₛ + Σ bₛₜf′ₛ, where a prime marks the opposite
 * direction. An operand has weights r on the pairs that its own direction added, which end in the Gaussian z, and
 * weights α on the others, which start at the Gaussian z′. O takes the z′ back to the new parts of the operands F′.
 * With R′ and A′ for those operands' weights, these parts are (F′ − ZA′)R′⁻¹, so
 *
 * <pre>
 * b = R′⁺α,   Ω = r − A′b
 * </pre>
 */
final class HaarEvolution {
    /**
     * A hundred times the span's rounding error. An operand often has no new part at all, and a pair made of rounding
     * would let the particles' noise into b.
     */
    private static final double ROUNDING = 1e-11;

    /** One direction's products. */
    private final class Line {
        final Particles operandSide;

        /** Takes the particles' entries to the scale of O. */
        final double unit;

        /** The pair that each product added, or −1. */
        final List<Integer> pairs = new ArrayList<>();

        final List<double[]> weights = new ArrayList<>(), omega = new ArrayList<>(), b = new ArrayList<>();

        /** A, and what a probe adds to each z. */
        final CoordinateList responses = new CoordinateList(pad), leans = new CoordinateList(pad);

        /** The factors of R. */
        final CoordinateQr fit = new CoordinateQr(pad);

        Line(Direction direction, Particles operandSide) {
            this.operandSide = operandSide;
            unit = Math.sqrt(direction.gain() / operandSide.count());
        }

        Coordinates onOwnPairs(Coordinates all) {
            return pad.generate(pairs.size(), s -> pairs.get(s) < 0 ? 0 : all.get(pairs.get(s)));
        }
    }

    private final Scratchpad pad;
    private final Rotation rotation;
    private final HiddenRows hidden;
    private final Line forward, backward;

    HaarEvolution(Scratchpad pad, Plan plan, RandomMatrix matrix, LongFunction<Particles> sides) {
        this.pad = pad;
        rotation = new Rotation(pad, ROUNDING);
        Direction transpose = new Direction(matrix, true);
        // In the limit there is no end of hidden rows, however few the program has.
        hidden = new HiddenRows(
                matrix.rows() == matrix.columns() ? 0 : plan.products(transpose).size());
        forward = new Line(transpose.opposite(), sides.apply(matrix.columns()));
        backward = new Line(transpose, sides.apply(matrix.rows()));
    }

    Coordinates product(Direction direction, Coordinates f) {
        Line own = line(direction), opposite = line(direction.opposite());
        int known = rotation.size();
        Coordinates weights =
                rotation.weights(direction, hidden.pad(direction, f.times(own.unit)), () -> gaussian(direction));
        own.pairs.add(rotation.size() > known ? known : -1);
        own.leans.add(opposite.operandSide.leaning(pad.zeros(0)));
        Coordinates omega = record(own, opposite, weights);
        return hidden.visible(direction, rotation.product(direction, weights))
                .times(1 / opposite.unit)
                .plus(own.leans.times(omega));
    }

    Evolution evolution(Direction direction) {
        return new Evolution(
                line(direction).omega.toArray(double[][]::new),
                line(direction).b.toArray(double[][]::new));
    }

    /** The inner products of the operands. */
    Covariance covariance(Direction direction) {
        List<double[]> weights = line(direction).weights;
        return (s, t) -> HeapVectors.dot(weights.get(s), 0, weights.get(t), 0, weights.get(s).length);
    }

    /** In the limit, a Gaussian vector's hidden part is orthogonal to all earlier ones, and has a fixed length. */
    private Coordinates gaussian(Direction direction) {
        Line results = line(direction.opposite());
        Coordinates visible = hidden.pad(
                direction.opposite(), results.operandSide.matchedGaussian().times(results.unit));
        double hiddenShare =
                1 - (double) direction.rows() / (double) direction.matrix().rows();
        return hiddenShare == 0 ? visible : visible.plus(pad.unit(backward.pairs.size(), Math.sqrt(hiddenShare)));
    }

    /** Returns the new column of Ω. */
    private Coordinates record(Line own, Line opposite, Coordinates weights) {
        Coordinates r = own.onOwnPairs(weights), response = opposite.onOwnPairs(weights);
        Coordinates b = opposite.fit.leastSquares(response, opposite.fit.size());
        Coordinates omega = r.minus(opposite.responses.times(b));
        double least = History.UNWEIGHTED * weights.norm();
        var _ = r.norm() > least ? own.fit.append(r, least / r.norm()) : own.fit.append(pad.zeros(0), 0);
        own.responses.add(response);
        own.weights.add(weights.toArray());
        own.omega.add(omega.toArray());
        own.b.add(b.toArray());
        return omega;
    }

    private Line line(Direction direction) {
        return direction.transposed() ? backward : forward;
    }
}
