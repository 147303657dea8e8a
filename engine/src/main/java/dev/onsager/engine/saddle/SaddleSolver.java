package dev.onsager.engine.saddle;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Multiplier;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;

/** Solves one matrix's saddle updates for real, each starting from the solution before it. */
public final class SaddleSolver {
    private final Design x;
    private final ColumnVariable u = new ColumnVariable();
    private final ColumnVariable v = new ColumnVariable();

    /** Xv, where the last solver knew it. */
    private final ColumnVariable fitted = new ColumnVariable();

    public SaddleSolver(Multiplier matrix, Direction direction, Rows columns) {
        x = new Design(matrix, direction, columns);
    }

    /** Returns u and v. */
    public Column[] solve(ConvexSide rowSide, ConvexSide columnSide) {
        if (v.isEmpty()) {
            u.set(rowSide.rows().constant(0));
            v.set(columnSide.rows().constant(0));
            fitted.set(u.get().retain());
        }
        if (rowSide instanceof FormulaSide loss
                && loss.smooth()
                && columnSide instanceof FormulaSide penalty
                && penalty.smooth()) {
            new NewtonCg(x, loss, penalty, fitted).solve(u, v);
        } else {
            fitted.close();
            new PrimalDual(x, rowSide, columnSide).solve(u, v);
            if (rowSide instanceof FormulaSide loss && columnSide instanceof FormulaSide penalty) {
                requireUnique(loss, penalty);
            }
        }
        return new Column[] {u.get().retain(), v.get().retain()};
    }

    /**
     * A minimum is unique only if the rows and columns that hold it in place are at least as many as its entries. One
     * holds it if its function curves there, or has a kink whose range of slopes contains the needed one with room on
     * both sides.
     */
    private void requireUnique(FormulaSide loss, FormulaSide penalty) {
        try (var point = new ColumnVariable(x.times(v.get()));
                var slope = new ColumnVariable(x.transposedTimes(u.get()))) {
            slope.set(penalty.rows().affine(0, -1, slope.get()));
            double rows = loss.countHolding(point.get(), u.get()), columns = penalty.countHolding(v.get(), slope.get());
            if (rows + columns < (double) penalty.rows().length()) {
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
}
