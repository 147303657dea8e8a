package dev.onsager.engine.saddle;

import static dev.onsager.engine.saddle.SaddleSolver.norm;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Brings a problem with kinks close to its solution by the proximal method of multipliers. Each round rounds the kinks
 * off, less than the round before, and minimises by Newton's method on a factored Hessian. Where first-order steps take
 * tens of thousands of products, as in a linear program, this takes a few hundred factorisations.
 */
final class Multipliers {
    private static final int MOST_ROUNDS = 30, MOST_NEWTON_STEPS = 60;

    /** The first width of a kink as a share of the fitted values, its factor in each round, and its least share. */
    private static final double FIRST_WIDTH = 0.1, NARROWING = 0.25, LEAST_WIDTH = 1e-5;

    /** The pull toward the last round's v, as a share of a kink's curvature. It keeps the Hessian definite. */
    private static final double PULL = 1e-7;

    /** The relative changes in one round, and the gradient, at which to stop. */
    private static final double TOLERANCE = 1e-10;

    /** A function with its kinks rounded off around the slopes of the last round, and a pull toward its point. */
    private record Rounded(FormulaSide side, Column slopes, double width, Column anchor, double pull)
            implements Smooth {
        @Override
        public Rows rows() {
            return side.rows();
        }

        @Override
        public Column slope(Column point) {
            try (var m = new ColumnVariable(rows().sum(1, point, width, slopes))) {
                return pulled(side.smooth() ? side.slope(point) : side.envelopeSlope(m.get(), width), point);
            }
        }

        @Override
        public Column[] derivatives(Column point) {
            Column[] both = side.smooth() ? side.derivatives(point) : new Column[2];
            if (!side.smooth()) {
                try (var m = new ColumnVariable(rows().sum(1, point, width, slopes))) {
                    both[0] = side.envelopeSlope(m.get(), width);
                    both[1] = side.envelopeCurvature(m.get(), both[0], width);
                }
            }
            try (var curvature = new ColumnVariable(both[1])) {
                return new Column[] {pulled(both[0], point), rows().affine(pull, 1, curvature.get())};
            }
        }

        private Column pulled(Column slope, Column point) {
            try (var own = new ColumnVariable(slope)) {
                return rows().combine(0, new Column[] {own.get(), point, anchor}, new double[] {1, pull, -pull});
            }
        }
    }

    private Multipliers() {}

    /** Improves u and v. It may stop short, so the caller must check them. */
    static void improve(
            Design x,
            FormulaSide loss,
            @Nullable Intercept intercept,
            FormulaSide penalty,
            ColumnVariable u,
            ColumnVariable v) {
        try (var fitted = new ColumnVariable(x.times(v.get()));
                var ofPenalty = new ColumnVariable(x.transposedTimes(u.get()));
                var lastU = new ColumnVariable();
                var lastV = new ColumnVariable()) {
            ofPenalty.set(penalty.rows().affine(0, -1, ofPenalty.get()));
            double scale = norm(fitted.get()) / norm(u.get()), square = x.norm() * x.norm();
            double share = FIRST_WIDTH, change = 1;
            for (int round = 0;
                    round < MOST_ROUNDS && change > TOLERANCE && scale > 0 && Double.isFinite(scale);
                    round++) {
                double width = share * scale;
                lastU.set(u.get().retain());
                lastV.set(v.get().retain());
                Rounded rows = new Rounded(loss, lastU.get(), width, lastU.get(), 0);
                Rounded columns = new Rounded(
                        penalty, ofPenalty.get(), 4 * width / square, lastV.get(), PULL * square / width * share);
                boolean reached = new NewtonCg(x, rows, intercept, columns, fitted)
                        .descend(u, v, Math.max(TOLERANCE / 10, 1e-3 * Math.min(change, share)), MOST_NEWTON_STEPS);
                ofPenalty.set(new Rounded(penalty, ofPenalty.get(), columns.width, lastV.get(), 0).slope(v.get()));
                change = Math.max(
                        SaddleSolver.distance(u.get(), lastU.get()) / norm(u.get()),
                        SaddleSolver.distance(v.get(), lastV.get()) / norm(v.get()));
                share = reached ? Math.max(LEAST_WIDTH, NARROWING * share) : share;
            }
        }
    }
}
