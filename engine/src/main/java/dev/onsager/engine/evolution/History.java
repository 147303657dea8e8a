package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One direction's products on one population, in square-root form: an orthonormal basis of the operands, each member
 * paired with a standard Gaussian column on the result side. Operands are measured in units that make Σ their Gram
 * matrix.
 */
final class History {
    /**
     * An operand whose remainder is below this share has b = 0 in plain products. Its b would be sampling noise over that
     * remainder, and in a real run, whose operands differ by more, the noise would not cancel.
     */
    private static final double UNWEIGHTED = 1e-8;

    final Particles operandSide;
    final Particles resultSide;
    final List<double[]> operands = new ArrayList<>();
    final List<double[]> gaussians = new ArrayList<>();

    /** The Gaussian columns as responses are measured with them: the same, except after a saddle update or in a probe. */
    final List<double[]> gauges = new ArrayList<>();

    final List<double[]> omega = new ArrayList<>();
    final List<double[]> b = new ArrayList<>();

    /** ⟨x, y⟩ is this times the sum of x·y. */
    final double weight;

    private final Basis basis = new Basis();

    /** Each operand has one private coordinate, ahead of the shared ones, which adds a ridge to Σ. */
    private final int privateCount;

    final OnsagerTerms onsagerTerms = new OnsagerTerms();
    private final LeastSquares fit = new LeastSquares(UNWEIGHTED);

    History(Direction direction, Particles operandSide, Particles resultSide, int privateCount) {
        this.operandSide = operandSide;
        this.resultSide = resultSide;
        this.privateCount = privateCount;
        weight = direction.gain() / operandSide.count();
    }

    /** Records an operand, and tells whether it is a new direction and so needs a Gaussian column. */
    boolean add(double[] operand, double ridge, double negligible) {
        double[] extended = extend(operand);
        if (privateCount > 0) {
            extended[operands.size()] = ridge * Coordinates.norm(extended);
        }
        Basis.Split split = basis.split(extended, negligible);
        basis.add(split.direction());
        operands.add(operand);
        omega.add(split.column());
        return split.length() > 0;
    }

    /** Gives the newest operand its Gaussian column. */
    void pair(double[] gaussian) {
        gaussians.add(gaussian.length == 0 ? gaussian : resultSide.leaning(gaussian));
        gauges.add(gaussian);
    }

    /** The weights b of this direction's operands for which Ω·b is nearest to a response. */
    double[] weights(List<double[]> factor, double[] response) {
        factor.subList(fit.size(), response.length).forEach(fit::add);
        return fit.solve(response);
    }

    /** ⟨member, vector⟩ for each member of the basis. */
    double[] along(double[] vector) {
        return Coordinates.dots(basis.members(), extend(vector));
    }

    /** The combination of the basis's members with these weights. */
    double[] fromBasis(double[] weights) {
        double[] extended = Coordinates.combination(basis.members(), weights);
        return Coordinates.times(
                1 / Math.sqrt(weight),
                Arrays.copyOfRange(extended, Math.min(privateCount, extended.length), extended.length));
    }

    /** ⟨z, vector⟩ for each of the opposite direction's Gaussian columns z, which live beside this one's operands. */
    double[] response(History opposite, double[] vector) {
        return Coordinates.times(weight, Coordinates.dots(opposite.gauges, vector));
    }

    Evolution evolution() {
        return new Evolution(omega.toArray(new double[0][]), b.toArray(new double[0][]));
    }

    private double[] extend(double[] vector) {
        double[] extended = new double[privateCount + vector.length];
        System.arraycopy(Coordinates.times(Math.sqrt(weight), vector), 0, extended, privateCount, vector.length);
        return extended;
    }
}
