package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * One direction's part of the coupling, in coordinates. The comparison process's operands are factored as F = QR, and
 * each new column of Q turns the real matrix into a Gaussian column z that is independent of all before it.
 */
final class Coupling {
    /** An operand with less than this share left over has R = 0 on the diagonal. */
    private static final double DEPENDENT = 1e-12;

    final Direction direction;

    /** The columns of Q at unit length. */
    final Basis basis = new Basis();

    final List<double[]> operands = new ArrayList<>();

    /** The columns of R for that unit length. */
    final List<double[]> factor = new ArrayList<>();

    /** The matrix times each member of the basis. */
    final List<double[]> products = new ArrayList<>();

    final List<double[]> gaussians = new ArrayList<>();

    /** The columns of √n·A′, down to the diagonal. */
    final List<double[]> prime = new ArrayList<>();

    private final Span operandSpan;

    /** The standard basis vectors before this one are in the span of Q. */
    private long nextFallback;

    Coupling(Direction direction, Span operandSpan) {
        this.direction = direction;
        this.operandSpan = operandSpan;
    }

    /** Adds an operand, and returns the new member of the basis. */
    double[] extend(double[] operand) {
        Basis.Split split = basis.split(operand, DEPENDENT);
        operands.add(operand);
        factor.add(split.column());
        while (split.length() == 0) {
            split = basis.split(standardBasisVector(nextFallback++), Math.sqrt(DEPENDENT));
        }
        basis.add(split.direction());
        return split.direction();
    }

    /**
     * Makes z from the product with the newest member. Its components along the opposite direction's members are already
     * known from earlier products, so fresh normals replace them. A symmetric matrix's own newest member is among those,
     * with variance 2: averaging it with A′'s diagonal entry brings that to 1.
     */
    void addGaussian(double[] product, Coupling opposite, double[] normals) {
        double[] z = Coordinates.times(1 / Math.sqrt(direction.matrix().variance()), product);
        double[] known = Coordinates.dots(opposite.basis.members(), z);
        double[] change = switch (direction.matrix().ensemble()) {
            case GOE -> {
                normals[normals.length - 1] *= Math.sqrt(2);
                double[] averaged = Coordinates.plus(normals, -1, known);
                averaged[normals.length - 1] /= 2;
                yield averaged;
            }
            case GAUSSIAN -> Coordinates.plus(normals, -1, known);
        };
        products.add(product);
        prime.add(normals);
        gaussians.add(Coordinates.plus(z, 1, opposite.basis.members(), change));
    }

    private double[] standardBasisVector(long place) {
        try (Held vector = new Held(operandSpan.rows().generate((scratch, first, out, count) -> {
            out.fill(count, 0);
            if (first <= place && place < first + count) {
                out.set(place - first, 1);
            }
        }))) {
            return operandSpan.absorb(vector.get());
        }
    }
}
