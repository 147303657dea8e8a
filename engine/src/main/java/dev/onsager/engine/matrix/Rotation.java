package dev.onsager.engine.matrix;

import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.function.Supplier;

/**
 * What is known of an orthogonal matrix O: orthonormal U and P with OU = P, from the products in both directions. An
 * operand Uc + ρu gets Pc + ρp, where p is a Gaussian vector made orthogonal to P, at unit length. For Oᵀ, U and P
 * change places. That is exactly the law of a Haar matrix given the earlier products.
 */
public final class Rotation {
    private final CoordinateQr u, p;

    private final double negligible;

    /** A new part below the share {@code negligible} of an operand is dropped. */
    public Rotation(Scratchpad pad, double negligible) {
        this.negligible = negligible;
        u = new CoordinateQr(pad);
        p = new CoordinateQr(pad);
    }

    /** The number of known pairs. */
    public int size() {
        return u.size();
    }

    /** An operand's weights on the known pairs. It adds a pair if it needs one, and then asks for a Gaussian vector. */
    public Coordinates weights(Direction direction, Coordinates operand, Supplier<Coordinates> gaussian) {
        CoordinateQr own = operands(direction), other = operands(direction.opposite());
        if (own.append(operand, negligible)) {
            var _ = other.append(gaussian.get(), 0);
        }
        Coordinates weights = own.r().last().shifted(0);
        own.truncate(other.size());
        return weights;
    }

    /** The product with the operand that has these weights. */
    public Coordinates product(Direction direction, Coordinates weights) {
        return operands(direction.opposite()).q().times(weights);
    }

    private CoordinateQr operands(Direction direction) {
        return direction.transposed() ? p : u;
    }
}
