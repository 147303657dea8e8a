package dev.onsager.engine.matrix;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.span.NotFinite;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.Coordinates;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** A matrix whose entries all exist: stored, streamed from their generator, or the user's own. */
public record DenseMatrix(Ensemble.DenseEntries entries, LongFunction<Span> spans) implements Multiplier {
    @Override
    public Products times(Direction direction, List<Column> columns, List<Coordinates> coordinates) {
        List<Column> operands = new ArrayList<>(columns);
        if (coordinates.isEmpty()) {
            return new Products(multiply(direction, operands), List.of());
        }
        Span span = spans.apply(direction.columns());

        coordinates.forEach(vector -> operands.add(span.realiseExactly(vector)));
        List<Column> results = multiply(direction, operands);
        return new Products(
                results.subList(0, columns.size()),
                spans.apply(direction.rows()).absorb(results.subList(columns.size(), results.size())));
    }

    @Override
    public Column times(Direction direction, Column operand) {
        return multiply(direction, List.of(operand.retain())).getFirst();
    }

    @Override
    public Column[] thereAndBack(Direction direction, Column weights, Column v) {
        Column there = result(direction), back = result(direction.opposite());
        if (entries.thereAndBack(
                direction.transposed(), weights.entries(), v.entries(), there.entries(), back.entries())) {
            return new Column[] {there, back};
        }
        there.release();
        back.release();
        return Multiplier.super.thereAndBack(direction, weights, v);
    }

    private List<Column> multiply(Direction direction, List<Column> operands) {
        List<Dot> squares = operands.stream().map(x -> x.rows().dot(x, x)).toList();
        squares.forEach(square -> NotFinite.check(square.get()));
        List<Column> results = operands.stream().map(_ -> result(direction)).toList();
        entries.multiply(
                direction.transposed(),
                operands.stream().map(Column::entries).toList(),
                results.stream().map(Column::entries).toList());
        operands.forEach(Column::release);
        return results;
    }

    private Column result(Direction direction) {
        return spans.apply(direction.rows()).rows().allocate();
    }
}
