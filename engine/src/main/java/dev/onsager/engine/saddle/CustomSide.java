package dev.onsager.engine.saddle;

import dev.onsager.engine.graph.Side;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Replicas;
import dev.onsager.engine.rows.Rows;
import java.util.ArrayList;
import java.util.List;

/** A side that the user gives by its resolvent. */
public record CustomSide(Rows rows, long length, Side.Custom side, List<Column> history) implements ConvexSide {
    @Override
    public Column resolve(Column m, double weight, int series) {
        List<Column> arguments = new ArrayList<>(history);
        arguments.addFirst(m);
        return Replicas.apply(length, arguments, side.resolvent().apply(weight));
    }

    @Override
    public void close() {}
}
