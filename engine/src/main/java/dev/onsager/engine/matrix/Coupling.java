package dev.onsager.engine.matrix;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One direction's part of the coupling, in coordinates. The comparison process's operands are factored as F = QR, and
 * each new column of Q turns the real matrix into a Gaussian column z that is independent of all before it.
 */
public final class Coupling {
    /** An operand with less than this share left over has R = 0 on the diagonal. */
    private static final double DEPENDENT = 1e-12;

    /**
     * What one product of the comparison process is made from.
     *
     * @param product the matrix, scaled to entries of variance 1, times the next column of Q
     * @param independentCopy gives this column of A′
     * @param omega this column of Ω
     * @param b this column of b
     */
    public record Step(
            Coordinates product, Coupling opposite, RandomStream independentCopy, Coordinates omega, Coordinates b) {}

    public final Direction direction;
    /** F, Q with columns of length 1, the R for that length, and Z. */
    public final CoordinateList f, q, r, z;
    /** The matrix times Q, and the columns of √n·A′ down to the diagonal. */
    public final CoordinateList products, independentCopy;

    final Scratchpad pad;
    final HiddenRows hidden;

    private final Span operandSpan;
    private final CoordinateQr basis;
    /** The standard basis vectors before this one are in the span of Q, or among the fallbacks. */
    private long nextFallback;
    /** The next few of them, taken into the span ahead of need, and how many of those are used. */
    private final CoordinateList fallbacks;

    private int fallbacksUsed;

    public Coupling(Direction direction, Span operandSpan, HiddenRows hidden, Scratchpad pad) {
        this.hidden = hidden;
        this.direction = direction;
        this.operandSpan = operandSpan;
        this.pad = pad;
        basis = new CoordinateQr(pad);
        q = basis.q();
        f = new CoordinateList(pad);
        r = new CoordinateList(pad);
        z = new CoordinateList(pad);
        products = new CoordinateList(pad);
        independentCopy = new CoordinateList(pad);
        fallbacks = new CoordinateList(pad);
    }

    /** Equation (8): qₜ is the operand's part orthogonal to the earlier q, or else that of a standard basis vector. */
    public Coordinates newDirection(Coordinates operand) {
        boolean isNew = basis.append(hidden.pad(direction, operand), DEPENDENT);
        f.add(operand);
        r.add(basis.r().last());
        while (!isNew) {
            try (var _ = pad.scope()) {
                isNew = basis.append(hidden.pad(direction, fallback()), Math.sqrt(DEPENDENT));
            }
        }
        return q.last();
    }

    /** The comparison process's next product, from the matrix times the next column of Q. */
    public Coordinates comparisonProduct(
            Coordinates product, Coupling opposite, RandomStream copy, Coordinates omega, Coordinates b) {
        RandomMatrix matrix = direction.matrix();
        products.add(product);
        return ((Invariant) matrix.ensemble())
                .coupledProduct(
                        this, new Step(product.times(1 / Math.sqrt(matrix.variance())), opposite, copy, omega, b));
    }

    /** Adds to Q a vector whose product is already known: for a Haar matrix, each result of the opposite direction. */
    void exclude(Coordinates known) {
        var _ = basis.append(known, DEPENDENT);
    }

    /** A method that has converged needs one in every step, so the more it has needed, the more share a pass. */
    private Coordinates fallback() {
        if (fallbacksUsed == fallbacks.size()) {
            long count = Math.min(Math.clamp(nextFallback / 8, 1, 8), direction.columns() - nextFallback);
            List<Column> vectors = LongStream.range(nextFallback, nextFallback + count)
                    .mapToObj(this::standardBasisVector)
                    .toList();
            nextFallback += count;
            fallbacksUsed = 0;
            fallbacks.truncate(0);
            operandSpan.absorb(vectors).forEach(fallbacks::add);
        }
        return fallbacks.get(fallbacksUsed++);
    }

    private Column standardBasisVector(long place) {
        return operandSpan.rows().generate((scratch, first, out, count) -> {
            out.fill(count, 0);
            if (first <= place && place < first + count) {
                out.set(place - first, 1);
            }
        });
    }
}
