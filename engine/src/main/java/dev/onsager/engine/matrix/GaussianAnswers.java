package dev.onsager.engine.matrix;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.Scratchpad;
import java.util.function.LongFunction;

/**
 * The lazy law of a Gaussian matrix. Each direction keeps the orthonormal operands U so far and their answers P. An
 * operand Uc + ρu gets Pc + ρp, where the {@link Rule} draws p. That is exactly the law of a stored matrix.
 */
final class GaussianAnswers implements Invariant.Answers {
    @FunctionalInterface
    interface Rule {
        /**
         * Draws the product with a unit vector u from its law given all earlier products.
         *
         * @param u orthogonal to the earlier operands
         * @param g a fresh Gaussian vector whose entries have the matrix's variance
         * @param asked the opposite direction's orthonormal operands U, of which only those with an answer count
         * @param answers its products P
         */
        Coordinates answer(Coordinates u, Coordinates g, CoordinateList asked, CoordinateList answers);
    }

    private record Known(CoordinateQr asked, CoordinateList answers) {}

    private final LongFunction<Coordinates> gaussians;
    private final Rule rule;
    private final Known forward, backward;

    GaussianAnswers(Scratchpad pad, LongFunction<Coordinates> gaussians, Rule rule) {
        this.gaussians = gaussians;
        this.rule = rule;
        forward = new Known(new CoordinateQr(pad), new CoordinateList(pad));
        backward = new Known(new CoordinateQr(pad), new CoordinateList(pad));
    }

    @Override
    public Coordinates times(Direction direction, Coordinates operand) {
        Known own = known(direction), opposite = known(direction.opposite());
        if (own.asked.append(operand, GrowingQr.NEGLIGIBLE)) {
            Coordinates g =
                    gaussians.apply(direction.rows()).times(direction.matrix().scale());
            own.answers.add(rule.answer(own.asked.q().last(), g, opposite.asked.q(), opposite.answers));
        }
        Coordinates product = own.answers.times(own.asked.r().last());
        // A solver may ask for many more products than there are directions.
        own.asked.truncate(own.answers.size());
        return product;
    }

    private Known known(Direction direction) {
        return direction.transposed() ? backward : forward;
    }
}
