package dev.onsager.engine.saddle;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Multiplier;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import org.jspecify.annotations.Nullable;

/** Solves one matrix's saddle updates for real, each starting from the solution before it. */
public final class SaddleSolver {
    private final Design x;
    private final ColumnVariable u = new ColumnVariable();
    private final ColumnVariable v = new ColumnVariable();

    /** Xv, where the last solver knew it. */
    private final ColumnVariable fitted = new ColumnVariable();

    /** The first-order steps that a problem with kinks gets before a Hessian is factored, for each one that this costs. */
    private static final int STEPS_PER_COST = 10;

    public SaddleSolver(Multiplier matrix, Direction direction, Rows columns, Workspace workspace) {
        x = new Design(matrix, direction, columns, workspace);
    }

    /** Returns u and v. */
    public Column[] solve(ConvexSide rowSide, ConvexSide columnSide) {
        if (v.isEmpty()) {
            u.set(rowSide.rows().constant(0));
            v.set(columnSide.rows().constant(0));
            fitted.set(u.get().retain());
        }
        Intercept intercept = rowSide instanceof CentredSide centred ? centred.ofSolution() : null;
        PrimalDual firstOrder = new PrimalDual(x, rowSide, columnSide);
        if (!((rowSide instanceof CentredSide centred ? centred.loss : rowSide) instanceof FormulaSide loss
                && columnSide instanceof FormulaSide penalty)) {
            fitted.close();
            firstOrder.solve(u, v);
        } else if (loss.smooth() && penalty.smooth()) {
            new NewtonCg(x, loss, intercept, penalty, fitted).solve(u, v, loss.quadratic() && penalty.quadratic());
        } else {
            fitted.close();
            Hessian hessian = x.hessian;
            if (hessian == null || !firstOrder.solveWithin(STEPS_PER_COST * hessian.cost(), u, v)) {
                if (hessian != null) {
                    Multipliers.improve(x, loss, intercept, penalty, u, v);
                }
                // This has the last word in any case, and puts the solution exactly on its kinks.
                firstOrder.solve(u, v);
            }
            requireUnique(loss, intercept, penalty);
        }
        return new Column[] {u.get().retain(), v.get().retain()};
    }

    /**
     * A minimum is unique only if the rows and columns that hold it in place are at least as many as its entries. One
     * holds it if its function curves there, or has a kink whose range of slopes contains the needed one with room on
     * both sides.
     */
    private void requireUnique(FormulaSide loss, @Nullable Intercept intercept, FormulaSide penalty) {
        try (var point = new ColumnVariable(x.times(v.get()));
                var slope = new ColumnVariable(x.transposedTimes(u.get()))) {
            point.set(loss.rows().affine(intercept == null ? 0 : intercept.value, 1, point.get()));
            slope.set(penalty.rows().affine(0, -1, slope.get()));
            double rows = loss.countHolding(point.get(), u.get()), columns = penalty.countHolding(v.get(), slope.get());
            if (rows + columns < (double) penalty.rows().length() + (intercept == null ? 0 : 1)) {
                throw Unsolvable.illPosed("has more than one minimum");
            }
        }
    }

    static double dot(Column a, Column b) {
        return a.rows().dot(a, b).get();
    }

    static double norm(Column a) {
        return Math.sqrt(dot(a, a));
    }

    static double distance(Column a, Column b) {
        try (var difference = new ColumnVariable(a.rows().sum(1, a, -1, b))) {
            return norm(difference.get());
        }
    }
}
