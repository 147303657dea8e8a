package dev.onsager.engine.matrix;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.Scratchpad;
import java.util.List;
import java.util.function.LongFunction;

/**
 * A random matrix of which only the products asked for exist. Each direction keeps the orthonormal operands U so far
 * and their answers P. An operand Uc + ρu gets Pc + ρp, where {@link Ensemble#lazyAnswer} draws p. That is exactly the
 * law of a stored matrix.
 */
public final class LazyMatrix implements Multiplier {
    private record Known(CoordinateQr asked, CoordinateList answers) {}

    private final Scratchpad pad;
    private final LongFunction<Span> spans;
    private final Known forward, backward;

    public LazyMatrix(Scratchpad pad, LongFunction<Span> spans) {
        this.pad = pad;
        this.spans = spans;
        forward = new Known(new CoordinateQr(pad), new CoordinateList(pad));
        backward = new Known(new CoordinateQr(pad), new CoordinateList(pad));
    }

    @Override
    public Products times(Direction direction, List<Column> columns, List<Coordinates> coordinates) {
        return new Products(
                List.of(),
                coordinates.stream().map(operand -> times(direction, operand)).toList());
    }

    @Override
    public Column times(Direction direction, Column operand) {
        try (var _ = pad.scope()) {
            Coordinates absorbed = spans.apply(direction.columns()).absorbOperand(operand.retain());
            return spans.apply(direction.rows()).realise(times(direction, absorbed));
        }
    }

    private Coordinates times(Direction direction, Coordinates operand) {
        Known own = known(direction), opposite = known(direction.opposite());
        if (own.asked.append(operand, GrowingQr.NEGLIGIBLE)) {
            RandomMatrix matrix = direction.matrix();
            Coordinates g = spans.apply(direction.rows()).fresh().times(matrix.scale());
            own.answers.add(
                    matrix.ensemble().lazyAnswer(own.asked.q().last(), g, opposite.asked.q(), opposite.answers));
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
