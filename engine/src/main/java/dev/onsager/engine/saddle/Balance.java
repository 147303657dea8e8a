package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Statistics;
import dev.onsager.kernels.Entrywise;

/**
 * A weight for each unknown of a Newton solver, which evens out a penalty that curves far more for some than for
 * others, as after {@code X @ diag(s)}. Unweighted, the steepest entries would decide every norm, and the solver would
 * stop with the others unsolved. It is Jacobi's preconditioner, scaled to 1 where the loss curves more than the penalty.
 */
final class Balance implements AutoCloseable {
    /** Below this spread of the Hessian's diagonal, weights would cost more than they gain. */
    private static final double UNEVEN = 30;

    /** The squares of the weights; empty while they are all 1. */
    private final ColumnVariable squares = new ColumnVariable();

    /** {@code ofLoss} is about what the loss adds to each diagonal entry. */
    void update(double ofLoss, Column ofPenalty) {
        Rows rows = ofPenalty.rows();
        Statistics spread = rows.statistics(ofPenalty);
        double base = ofLoss + spread.least();
        squares.close();
        if (base > 0 && spread.greatest() > UNEVEN * base) {
            try (var one = new ColumnVariable(rows.constant(1))) {
                squares.set(rows.affine(ofLoss / base, 1 / base, ofPenalty));
                squares.set(rows.apply(Entrywise.DIVIDE, one.get(), squares.get()));
            }
        }
    }

    boolean isEven() {
        return squares.isEmpty();
    }

    /** A gradient or a curvature times the squared weights, with a reference of its own. */
    Column apply(Column x) {
        return isEven() ? x.retain() : x.rows().apply(Entrywise.MULTIPLY, squares.get(), x);
    }

    double ofGradient(Column gradient) {
        try (var weighted = new ColumnVariable(apply(gradient))) {
            return Math.sqrt(SaddleSolver.dot(weighted.get(), gradient));
        }
    }

    /** The squared length of a step or a point. */
    double squareOfStep(Column step) {
        try (var weighted = new ColumnVariable(
                isEven() ? step.retain() : step.rows().apply(Entrywise.DIVIDE, step, squares.get()))) {
            return SaddleSolver.dot(weighted.get(), step);
        }
    }

    @Override
    public void close() {
        squares.close();
    }
}
