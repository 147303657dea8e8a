package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;

/** Solves one matrix's saddle updates for real, each starting from the solution before it. */
public final class SaddleSolver {
    private final Design x;
    private final Held u = new Held();
    private final Held v = new Held();

    /** Xv, where the last solver knew it. */
    private final Held fitted = new Held();

    public SaddleSolver(Design x) {
        this.x = x;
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
            if (rowSide instanceof FormulaSide loss
                    && columnSide instanceof FormulaSide penalty
                    && isFlatBeyond(loss, penalty)) {
                throw Unsolvable.illPosed("has a whole ray of minima");
            }
        }
        return new Column[] {u.get().retain(), v.get().retain()};
    }

    /** Whether twice the solution is a minimum too, as for the hinge loss on separable data. */
    private boolean isFlatBeyond(FormulaSide loss, FormulaSide penalty) {
        try (Held twice = new Held(penalty.rows().affine(0, 2, v.get()));
                Held slope = new Held(penalty.slope(twice.get()))) {
            return norm(slope.get()) == 0
                    && norm(v.get()) > 0
                    && norm(slope.set(loss.slope(twice.set(x.times(twice.get()))))) == 0;
        }
    }

    static double dot(Column a, Column b) {
        return a.rows().dot(a, b).get(0, 0);
    }

    static double norm(Column a) {
        return Math.sqrt(dot(a, a));
    }
}
