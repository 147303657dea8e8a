package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A Gaussian matrix of which only the products asked for exist. Each direction keeps the orthonormal operands U so far
 * and their answers P. A new direction u gets p = g + U′(P′ᵀu − U′ᵀg), with g Gaussian and U′, P′ from the opposite
 * direction; a symmetric matrix adds (√2 − 1)(uᵀg)u. That is exactly the conditional law of a stored matrix.
 */
final class LazyMatrix implements Multiplier {
    private record Known(Basis asked, List<double[]> answers) {}

    private final LongFunction<Span> spans;
    private final Known forward = new Known(new Basis(), new ArrayList<>());
    private final Known backward = new Known(new Basis(), new ArrayList<>());

    LazyMatrix(LongFunction<Span> spans) {
        this.spans = spans;
    }

    @Override
    public boolean needsCoordinates() {
        return true;
    }

    @Override
    public Answer times(Direction direction, Column operand, double[] coordinates, double @Nullable [] basisVector) {
        return new Answer(
                null,
                times(direction, coordinates),
                basisVector == null ? new double[0] : times(direction, basisVector));
    }

    @Override
    public Column times(Direction direction, Column operand) {
        return spans.apply(direction.rows())
                .realise(times(direction, spans.apply(direction.columns()).absorb(operand)))[0];
    }

    private double[] times(Direction direction, double[] operand) {
        Known own = known(direction);
        Basis.Split split = own.asked.split(operand, Span.NEGLIGIBLE);
        if (split.length() > 0) {
            own.answers.add(answer(direction, split.direction()));
            own.asked.add(split.direction());
        }
        return Coordinates.combination(own.answers, split.column());
    }

    private double[] answer(Direction direction, double[] u) {
        Known opposite = known(direction.opposite());
        double[] g = Coordinates.times(
                Math.sqrt(direction.matrix().variance()),
                spans.apply(direction.rows()).fresh().coordinates());
        double[] correction = Coordinates.plus(
                Coordinates.dots(opposite.answers, u), -1, Coordinates.dots(opposite.asked.members(), g));
        double[] p = Coordinates.plus(g, 1, opposite.asked.members(), correction);
        return switch (direction.matrix().ensemble()) {
            case GOE -> Coordinates.plus(p, (Math.sqrt(2) - 1) * Coordinates.dot(u, g), u);
            case GAUSSIAN -> p;
        };
    }

    private Known known(Direction direction) {
        return direction.transposed() ? backward : forward;
    }
}
