package dev.onsager.engine.saddle;

import static dev.onsager.engine.saddle.SaddleSolver.distance;
import static dev.onsager.engine.saddle.SaddleSolver.norm;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;

/**
 * Solves a saddle update from its resolvents alone, by Chambolle and Pock's primal–dual step. The step is reflected and
 * anchored after Halpern, and restarted with a new balance between the sides (Lu and Yang, 2024), which makes it
 * converge linearly on problems with kinks without knowing their curvature.
 */
final class PrimalDual {
    /** The last step, relative to the solution, in the method's own norm. */
    private static final double TOLERANCE = 1e-9;

    /** The force on v that counts as none, as a share of ‖X‖‖u‖; and the step that is only rounding error. */
    private static final double PULL = 1e-6, ROUNDING = 1e-15;

    private static final int MAX_STEPS = 100_000;

    /** A restart comes when the step has shrunk to this share, or after this share of all steps so far. */
    private static final double RESTART = 0.3;

    private final Design x;
    private final ConvexSide rowSide;
    private final ConvexSide columnSide;

    /** σ = ‖X‖·balance and τ = ‖X‖/balance. */
    private double balance = 1;

    PrimalDual(Design x, ConvexSide rowSide, ConvexSide columnSide) {
        this.x = x;
        this.rowSide = rowSide;
        this.columnSide = columnSide;
    }

    void solve(ColumnVariable u, ColumnVariable v) {
        if (!solveWithin(MAX_STEPS, u, v)) {
            throw Unsolvable.illPosed("did not converge in " + MAX_STEPS + " primal–dual steps");
        }
    }

    /** Tells whether it converged in about so many steps. */
    boolean solveWithin(int mostSteps, ColumnVariable u, ColumnVariable v) {
        for (int done = 0; done < mostSteps; ) {
            try (var uAnchor = new ColumnVariable(u.get().retain());
                    var vAnchor = new ColumnVariable(v.get().retain())) {
                int steps = epoch(u, v, uAnchor.get(), vAnchor.get(), Math.max(10, (int) (RESTART * done)));
                if (steps < 0) {
                    return true;
                }
                done += steps;
                double ratio = distance(u.get(), uAnchor.get()) / distance(v.get(), vAnchor.get());
                // A side that has not moved at all is far out of scale.
                balance = Double.isNaN(ratio)
                        ? balance
                        : Math.sqrt(balance
                                * (ratio == 0 ? balance / 1e4 : Double.isInfinite(ratio) ? balance * 1e4 : ratio));
            }
        }
        return false;
    }

    /** Leaves the last step's result in u and v, and returns the number of steps; −1 once converged. */
    private int epoch(ColumnVariable u, ColumnVariable v, Column uAnchor, Column vAnchor, int limit) {
        try (var uAt = new ColumnVariable(uAnchor.retain());
                var vAt = new ColumnVariable(vAnchor.retain())) {
            double first = 0;
            for (int k = 1; ; k++) {
                step(uAt.get(), vAt.get(), u, v);
                double move = distance(v.get(), vAt.get()), change = size(distance(u.get(), uAt.get()), move);
                if (!Double.isFinite(change)) {
                    throw Unsolvable.illPosed("diverged");
                }
                double size = size(norm(u.get()), norm(v.get()));
                // Under a faint penalty u is tiny, and v creeps towards the minimum in steps that are as small.
                boolean pulled = balance * move > PULL * norm(u.get()) && change > ROUNDING * size;
                if (change <= TOLERANCE * size && !pulled) {
                    return -1;
                }
                first = k == 1 ? change : first;
                if (change <= RESTART * first || k == limit) {
                    return k;
                }
                reflect(uAt, u.get(), uAnchor, k);
                reflect(vAt, v.get(), vAnchor, k);
            }
        }
    }

    private void step(Column uAt, Column vAt, ColumnVariable u, ColumnVariable v) {
        double sigma = x.norm() * balance;
        double tau = x.norm() / balance;
        try (var m = new ColumnVariable(x.transposedTimes(uAt))) {
            m.update(-1, sigma, vAt);
            v.set(columnSide.resolve(m.get(), sigma, 0));
            m.set(x.times(m.set(columnSide.rows().sum(2, v.get(), -1, vAt))));
            m.update(1, tau, uAt);
            u.set(rowSide.resolve(m.get(), tau, 0));
        }
    }

    private static void reflect(ColumnVariable at, Column stepped, Column anchor, int k) {
        double share = k / (k + 1.0);
        at.set(anchor.rows()
                .combine(0, new Column[] {stepped, at.get(), anchor}, new double[] {2 * share, -share, 1 - share}));
    }

    private double size(double ofU, double ofV) {
        return Math.hypot(ofU / Math.sqrt(balance), ofV * Math.sqrt(balance));
    }
}
