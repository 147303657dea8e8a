package dev.onsager.engine.matrix;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Entrywise;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way to hold a matrix. Another needs a name in {@code Storage} and a cost in {@code Footprint}. */
public interface Multiplier {
    /**
     * The products of one pass.
     *
     * @param ofColumns each has one reference
     */
    record Products(List<Column> ofColumns, List<Coordinates> ofCoordinates) {}

    /** Multiplies columns, taking their references, and vectors of the span. A lazy matrix takes no columns. Coordinates come and go with their {@link HiddenRows}. */
    Products times(Direction direction, List<Column> columns, List<Coordinates> coordinates);

    /** Multiplies one column, which stays the caller's. */
    Column times(Direction direction, Column operand);

    /** Xv, and XᵀDXv for a diagonal D. */
    default Column[] thereAndBack(Direction direction, Column weights, Column v) {
        Column there = times(direction, v);
        try (var weighted = new ColumnVariable(there.rows().apply(Entrywise.MULTIPLY, weights, there))) {
            return new Column[] {there, times(direction.opposite(), weighted.get())};
        }
    }

    /** Null for a lazy matrix. */
    default Ensemble.@Nullable DenseEntries entries() {
        return null;
    }
}
