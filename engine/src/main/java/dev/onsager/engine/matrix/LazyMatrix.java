package dev.onsager.engine.matrix;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.List;
import java.util.function.LongFunction;

/** A random matrix of which only the products asked for exist. */
public record LazyMatrix(Invariant.Answers answers, Scratchpad pad, LongFunction<Span> spans) implements Multiplier {
    @Override
    public Products times(Direction direction, List<Column> columns, List<Coordinates> coordinates) {
        return new Products(
                List.of(),
                coordinates.stream()
                        .map(operand -> answers.times(direction, operand))
                        .toList());
    }

    @Override
    public Column times(Direction direction, Column operand) {
        try (var _ = pad.scope()) {
            Coordinates absorbed = spans.apply(direction.columns()).absorbOperand(operand.retain());
            return spans.apply(direction.rows()).realise(answers.times(direction, absorbed));
        }
    }
}
