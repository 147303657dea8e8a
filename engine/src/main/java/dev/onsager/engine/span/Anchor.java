package dev.onsager.engine.span;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;

/**
 * An earlier operand of a converging method, whose coordinates are known. The next operand is almost in the span, but its
 * difference from this one is not, and so is resolved in one pass where the operand itself would take two.
 */
final class Anchor {
    /** An operand becomes the anchor once its new part is below this share of it. */
    private static final double CONVERGING = 1e-2;

    private final Held vector = new Held();
    private double[] coordinates = {};

    double[] coordinates() {
        return coordinates;
    }

    /** The operand less the anchor, with its own reference. */
    Column offset(Column operand) {
        return vector.isEmpty() ? operand.retain() : operand.rows().sum(1, operand, -1, vector.get());
    }

    /** Whether an operand is so much shorter than the anchor that the difference has cost it digits. */
    boolean dwarfs(double[] operand) {
        return Coordinates.norm(operand) < Coordinates.norm(coordinates) / 16;
    }

    /** Call only for an operand that added a direction: moving past dropped remainders would let them add up. */
    void follow(Column operand, double[] operandCoordinates) {
        drop();
        if (operandCoordinates[operandCoordinates.length - 1] < CONVERGING * Coordinates.norm(operandCoordinates)) {
            vector.set(operand.retain());
            coordinates = operandCoordinates;
        }
    }

    void drop() {
        vector.close();
        coordinates = new double[0];
    }
}
