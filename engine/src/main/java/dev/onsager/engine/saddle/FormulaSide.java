package dev.onsager.engine.saddle;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Statistics;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.List;

/**
 * A loss or a penalty, with its resolvent derived from its slope g. Both come down to a·s + b·g(s) = m: for the penalty
 * (a, b) = (σ, 1) and the answer is s; for the loss, whose conjugate is φ, (a, b) = (1, τ) and the answer is g(s).
 */
public final class FormulaSide implements ConvexSide, Smooth {
    /** After a Newton step this small, the error is its square. Next to a kink it is the step itself. */
    private static final double SMOOTH_TOLERANCE = 1e-6, KINK_TOLERANCE = 1e-14;

    /** Shares of a solution, and of its slopes, that are well above the solvers' errors and far below a usual gap. */
    private static final double NUDGE = 1e-5, ROOM = 1e-7;

    /** Queues the values of the formula's nodes. */
    public interface Evaluator {
        Column value(Node captured);

        Column[] at(Column point, List<Node> roots);
    }

    /** A kink, and the slopes just to its left and right. */
    private record Kink(Column place, Column left, Column right) {
        void release() {
            List.of(place, left, right).forEach(Column::release);
        }
    }

    private final Rows rows;
    private final Side.Formula formula;
    private final boolean conjugate;
    private final Evaluator evaluator;
    private final List<Kink> kinks = new ArrayList<>();
    private final ColumnVariable[] starts = {new ColumnVariable(), new ColumnVariable(), new ColumnVariable()};

    public FormulaSide(Rows rows, Side.Formula formula, boolean conjugate, Evaluator evaluator) {
        this.rows = rows;
        this.formula = formula;
        this.conjugate = conjugate;
        this.evaluator = evaluator;

        try (var zero = new ColumnVariable(rows.constant(0))) {
            formula.kinks().forEach(kink -> kinks.add(kinkAt(evaluator.value(kink), zero.get(), 16 * Math.ulp(1.0))));
        }
    }

    @Override
    public void requireConvex() {
        Convexity.require(rows, formula.name(), this::derivatives);
    }

    @Override
    public Rows rows() {
        return rows;
    }

    boolean smooth() {
        return formula.smooth();
    }

    boolean quadratic() {
        return formula.quadratic();
    }

    @Override
    public Column slope(Column point) {
        return evaluator.at(point, List.of(formula.slope()))[0];
    }

    @Override
    public Column[] derivatives(Column point) {
        return evaluator.at(point, List.of(formula.slope(), formula.curvature()));
    }

    @Override
    public Column resolve(Column m, double weight, int series) {
        if (conjugate && weight == 0) {
            return slope(m);
        }
        double a = conjugate ? 1 : weight;
        double b = conjugate ? weight : 1;
        return quadratic() ? closedForm(m, a, b) : byNewton(m, a, b, starts[series], conjugate);
    }

    /** The slope of Moreau's envelope, which rounds each kink off over a width of {@code weight} times its jump. */
    Column envelopeSlope(Column m, double weight) {
        return byNewton(m, 1, weight, starts[0], true);
    }

    /** Its curvature where that was last asked for: 1/weight on a kink, and elsewhere h/(1 + weight·h). */
    Column envelopeCurvature(Column m, Column slope, double weight) {
        Column s = starts[0].get();
        try (var size = new ColumnVariable(rows.apply(Entrywise.ABS, m));
                var onKink = new ColumnVariable();
                var other = new ColumnVariable()) {
            Kink around = kinkAt(s.retain(), size.get(), 4 * KINK_TOLERANCE);
            onKink.set(rows.sum(1, around.right, -1, around.left));
            onKink.set(rows.apply(
                    Entrywise.LESS,
                    other.set(rows.affine(0, ROOM, other.set(rows.apply(Entrywise.ABS, slope)))),
                    onKink.get()));
            around.release();
            Column[] here = derivatives(s);
            here[0].release();
            size.set(here[1]);
            size.set(rows.apply(Entrywise.DIVIDE, size.get(), other.set(rows.affine(1, weight, size.get()))));
            return rows.apply(Entrywise.WHERE, onKink.get(), other.set(rows.constant(1 / weight)), size.get());
        }
    }

    @Override
    public void restart() {
        for (ColumnVariable start : starts) {
            start.close();
        }
    }

    @Override
    public void close() {
        restart();
        kinks.forEach(Kink::release);
    }

    /** The entries at which a small move either way would make the slope differ from the one that a solution needs. */
    double countHolding(Column point, Column needed) {
        double scale = Math.sqrt(rows.statistics(point).meanSquare()),
                slopes = Math.sqrt(rows.statistics(needed).meanSquare());
        try (var size = new ColumnVariable(rows.constant(scale));
                var left = new ColumnVariable();
                var right = new ColumnVariable()) {
            Kink around = kinkAt(point.retain(), size.get(), NUDGE);
            left.set(rows.combine(ROOM * slopes, new Column[] {around.left}, new double[] {1}));
            right.set(rows.combine(-ROOM * slopes, new Column[] {around.right}, new double[] {1}));
            left.set(rows.apply(Entrywise.LESS, left.get(), needed));
            right.set(rows.apply(Entrywise.LESS, needed, right.get()));
            left.set(rows.apply(Entrywise.MULTIPLY, left.get(), right.get()));
            around.release();
            Column[] here = derivatives(point);
            here[0].release();
            right.set(here[1]);
            Statistics holding = rows.statistics(left.set(
                    rows.apply(Entrywise.MAXIMUM, left.get(), right.set(rows.apply(Entrywise.SIGN, right.get())))));
            return Math.rint(holding.mean() * holding.count());
        }
    }

    /** With a constant curvature h, s = (m − b·g(0))/(a + b·h), and for a = 1, g(s) = g(m)/(1 + b·h). */
    private Column closedForm(Column m, double a, double b) {
        try (var point = new ColumnVariable(conjugate ? m.retain() : rows.constant(0))) {
            Column[] derivatives = derivatives(point.get());
            try (var above = new ColumnVariable(derivatives[0]);
                    var below = new ColumnVariable(derivatives[1])) {
                if (!conjugate) {
                    above.update(-b, 1, m);
                }
                return rows.apply(Entrywise.DIVIDE, above.get(), below.set(rows.affine(a, b, below.get())));
            }
        }
    }

    private Column byNewton(Column m, double a, double b, ColumnVariable start, boolean givesSlope) {
        try (var low = new ColumnVariable(rows.constant(Double.NEGATIVE_INFINITY));
                var high = new ColumnVariable(rows.constant(Double.POSITIVE_INFINITY));
                var slope = new ColumnVariable(rows.constant(0))) {
            start.set(start.isEmpty() ? rows.constant(0) : rows.affine(0, 1, start.get()));
            for (Kink kink : kinks) {
                narrow(low, Entrywise.MAXIMUM, kink.place, rows.sum(a, kink.place, b, kink.left), m);
                narrow(high, Entrywise.MINIMUM, kink.place, rows.sum(a, kink.place, b, kink.right), m);
            }
            if (!kinks.isEmpty()) {
                start.set(rows.apply(Entrywise.MAXIMUM, start.get(), low.get()));
                start.set(rows.apply(Entrywise.MINIMUM, start.get(), high.get()));
            }
            Column s = start.get();
            Column[] state = {s, low.get(), high.get(), slope.get()};
            rows.solve(a, b, smooth() ? SMOOTH_TOLERANCE : KINK_TOLERANCE, m, state, () -> derivatives(s));
            if (!givesSlope) {
                return s.retain();
            }
            return smooth() ? slope.get().retain() : subgradient(s, m, b);
        }
    }

    /**
     * On a kink the slope is whatever the equation needs, which is (m − s)/b. That cancels when b is small, so it is
     * held between the slopes on either side of s, which agree wherever there is no kink.
     */
    private Column subgradient(Column s, Column m, double b) {
        Kink around;
        try (var size = new ColumnVariable(rows.apply(Entrywise.ABS, m))) {
            // A kink with no closed form is only bracketed, to a tolerance relative to s and m.
            around = kinkAt(s.retain(), size.get(), 4 * KINK_TOLERANCE);
        }
        try (var slope = new ColumnVariable(rows.sum(1, m, -1, s))) {
            slope.set(rows.apply(Entrywise.MAXIMUM, slope.set(rows.affine(0, 1 / b, slope.get())), around.left));
            return rows.apply(Entrywise.MINIMUM, slope.get(), around.right);
        } finally {
            around.release();
        }
    }

    /** Moves a bound to a kink if the root lies beyond it. If the kink is the root, both bounds move. */
    private void narrow(ColumnVariable bound, Entrywise tighter, Column place, Column leftSide, Column m) {
        try (var beyond = new ColumnVariable(leftSide);
                var moved = new ColumnVariable(rows.apply(tighter, bound.get(), place))) {
            beyond.set(
                    tighter == Entrywise.MAXIMUM
                            ? rows.apply(Entrywise.LESS_EQUAL, leftSide, m)
                            : rows.apply(Entrywise.LESS_EQUAL, m, leftSide));
            bound.set(rows.apply(Entrywise.WHERE, beyond.get(), moved.get(), bound.get()));
        }
    }

    /** Takes the slopes at a distance of {@code share} times |place| + {@code size}. */
    private Kink kinkAt(Column place, Column size, double share) {
        try (var gap = new ColumnVariable(rows.apply(Entrywise.ABS, place));
                var beside = new ColumnVariable()) {
            gap.set(rows.combine(1e-150, new Column[] {gap.get(), size}, new double[] {share, share}));
            Column left = slope(beside.set(rows.sum(1, place, -1, gap.get())));
            return new Kink(place, left, slope(beside.set(rows.sum(1, place, 1, gap.get()))));
        }
    }
}
