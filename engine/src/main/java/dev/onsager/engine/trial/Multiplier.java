package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;
import dev.onsager.kernels.Entrywise;
import org.jspecify.annotations.Nullable;

/** One way to hold a matrix. To add a way, implement this, name it in {@code Storage} and cost it in {@link Footprint}. */
interface Multiplier {
    /**
     * The method's product, as the sum of a column and a vector of the span, and the coupling's product in the span.
     *
     * @param column has one reference; null if the coordinates say it all
     */
    record Answer(@Nullable Column column, double[] coordinates, double[] ofBasisVector) {}

    /** Whether {@link #times(Direction, Column, double[], double[])} reads the operand's coordinates. */
    boolean needsCoordinates();

    /** Multiplies the method's operand, and in the same pass the coupling's basis vector if there is one. */
    Answer times(Direction direction, Column operand, double[] coordinates, double @Nullable [] basisVector);

    Column times(Direction direction, Column operand);

    /** Xv, and XᵀDXv for a diagonal D. */
    default Column[] thereAndBack(Direction direction, Column weights, Column v) {
        Column there = times(direction, v);
        try (Held weighted = new Held(there.rows().apply(Entrywise.MULTIPLY, weights, there))) {
            return new Column[] {there, times(direction.opposite(), weighted.get())};
        }
    }
}
