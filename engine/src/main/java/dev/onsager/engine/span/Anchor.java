package dev.onsager.engine.span;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;

/**
 * An earlier operand of a converging method, whose coordinates are known. The next operand is almost in the span, but
 * its difference from this one is not, and so is resolved in one pass where the operand itself would take two.
 */
final class Anchor {
    /** An operand becomes the anchor once its new part is below this share of it. */
    private static final double CONVERGING = 1e-2;

    private final ColumnVariable vector = new ColumnVariable();
    private final CoordinateList coordinates;

    Anchor(Scratchpad pad) {
        coordinates = new CoordinateList(pad);
    }

    Coordinates coordinates() {
        return coordinates.last();
    }

    /** The operand less the anchor, with a reference of its own. */
    Column offset(Column operand) {
        return vector.isEmpty() ? operand.retain() : operand.rows().sum(1, operand, -1, vector.get());
    }

    /** Whether an operand is so much shorter than the anchor that the difference has cost it digits. */
    boolean dwarfs(Coordinates operand) {
        return !vector.isEmpty() && operand.norm() < coordinates().norm() / 16;
    }

    /** Call only for an operand that added a direction: moving past dropped remainders would let them add up. */
    void follow(Column operand, Coordinates operandCoordinates) {
        drop();
        if (operandCoordinates.last() < CONVERGING * operandCoordinates.norm()) {
            vector.set(operand.retain());
            coordinates.add(operandCoordinates);
        }
    }

    void drop() {
        vector.close();
        coordinates.truncate(0);
    }
}
