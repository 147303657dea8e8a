package dev.onsager.engine.saddle;

import static dev.onsager.engine.saddle.SaddleSolver.dot;
import static dev.onsager.engine.saddle.SaddleSolver.norm;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.kernels.Entrywise;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Minimises a smooth Σ loss(Xv) + Σ penalty(v) by Newton's method, with conjugate gradients inside. For a quadratic
 * problem that is one run of conjugate gradients. Once they have cost as much as factoring the Hessian would, that is
 * done, and the factor preconditions them until it is as stale. An intercept is solved for at each v, which leaves a
 * problem in v alone.
 */
final class NewtonCg {
    /** The final gradient, relative to the larger of the first one and the terms that cancel in it. */
    private static final double TOLERANCE = 1e-8;

    /**
     * On separable data the gradient vanishes while v keeps growing, and the curvature fades with it. Once that has
     * fallen to the first share, the last step must be small too. At the second, rounding would make up a minimum.
     */
    private static final double FADED = 1e-3, VANISHED = 1e-12;

    /** A weak penalty needs a smaller gradient, down to a faint penalty. Both are shares of the loss. */
    private static final double WEAK = 1e-3, FAINT = 1e-6;

    /** The relative error of a product, which is largest on a lazy matrix. */
    private static final double ROUNDING = 1e-12;

    private static final double LAST_STEP = 1e-5;

    private static final int MAX_STEPS = 100;
    private static final int MAX_INNER_STEPS = 10_000;

    private final Design x;
    private final Smooth loss, penalty;
    private final @Nullable Intercept intercept;

    /** Whether every Newton step factors its Hessian, since the kinks that it is made of change so fast. */
    private boolean alwaysFactors;

    private final Rows rowSide;
    private final Rows columnSide;
    private final ColumnVariable fitted;
    private final ColumnVariable gradient = new ColumnVariable();
    private final Balance balance = new Balance();
    private double penaltyWeight = 1;
    private final ColumnVariable lossCurvature = new ColumnVariable(), penaltyCurvature = new ColumnVariable();

    /** The Newton step, and X times it. */
    private final ColumnVariable step = new ColumnVariable(), fittedStep = new ColumnVariable();

    /** The step of the intercept that goes with it. */
    private double interceptStep;

    /** {@code fitted} holds Xv for the start, or is empty; it is left with Xv for the solution. */
    NewtonCg(Design x, Smooth loss, @Nullable Intercept intercept, Smooth penalty, ColumnVariable fitted) {
        this.intercept = intercept;
        this.x = x;
        this.fitted = fitted;
        this.loss = loss;
        this.penalty = penalty;
        rowSide = loss.rows();
        columnSide = penalty.rows();
    }

    /** Takes Newton steps with no checks, and tells whether the gradient fell to a share of its terms. */
    boolean descend(ColumnVariable u, ColumnVariable v, double share, int mostSteps) {
        alwaysFactors = true;
        try (gradient;
                lossCurvature;
                penaltyCurvature;
                step;
                fittedStep) {
            for (int iteration = 0; ; iteration++) {
                double target = share * differentiate(u, v.get()), size = norm(gradient.get());
                // A sharp kink turns the last digits of Xv and of v into large slopes.
                target = Math.max(
                        target,
                        Math.ulp(1.0)
                                * norm(v.get())
                                * (x.norm()
                                                * x.norm()
                                                * rowSide.statistics(lossCurvature.get())
                                                        .greatest()
                                        + columnSide
                                                .statistics(penaltyCurvature.get())
                                                .greatest()));
                if (!(size > target) || iteration == mostSteps) {
                    return size <= target;
                }
                conjugateGradients(size / 100);
                move(v, lineSearch(v.get()));
            }
        }
    }

    void solve(ColumnVariable u, ColumnVariable v, boolean quadratic) {
        try (balance;
                gradient;
                lossCurvature;
                penaltyCurvature;
                step;
                fittedStep) {
            if (fitted.isEmpty()) {
                fitted.set(x.times(v.get()));
            }
            minimise(u, v, quadratic);
            double share = penaltyShare();
            if (share < FAINT) {
                // The penalty alone chooses among the interpolating solutions, but its pull is lost in rounding. Any
                // small multiple of it makes the same choice, and the true one then has only the fit to correct.
                penaltyWeight = FAINT / share;
                minimise(u, v, quadratic);
                penaltyWeight = 1;
                minimise(u, v, quadratic);
            }
        }
    }

    private void move(ColumnVariable v, double length) {
        v.update(1, length, step.get());
        fitted.update(1, length, fittedStep.get());
        if (intercept != null) {
            intercept.value += length * interceptStep;
        }
    }

    private void minimise(ColumnVariable u, ColumnVariable v, boolean quadratic) {
        double scale = 0, lossScale = 0;
        double mostCurvature = 0;
        boolean settled = false;
        for (int iteration = 0; iteration < MAX_STEPS; iteration++) {
            double terms = differentiate(u, v.get());
            balance.update(x.gain() * rowSide.statistics(lossCurvature.get()).mean(), penaltyCurvature.get());
            // The steepest slopes of an uneven penalty say nothing of the other entries.
            lossScale = Math.max(lossScale, x.norm() * norm(u.get()) / 4);
            scale = balance.isEven() || lossScale == 0 ? Math.max(scale, terms) : lossScale;
            double size = balance.ofGradient(gradient.get());
            double curvature = norm(lossCurvature.get()) + ofPenalty(SaddleSolver::norm);
            mostCurvature = Math.max(mostCurvature, curvature);
            double target =
                    Math.max(TOLERANCE * scale * Math.clamp(penaltyShare() / WEAK, FAINT / WEAK, 1), roundingError());
            boolean stationary = size <= target;

            if (!Double.isFinite(size) || (stationary && curvature < VANISHED * mostCurvature)) {
                throw Unsolvable.illPosed("diverged");
            }
            if (quadratic || stationary) {
                requireUnique();
            }
            if (stationary && (settled || curvature >= FADED * mostCurvature)) {
                return;
            }
            double forcing = Math.clamp(size / scale, stationary ? 0 : Math.min(0.1, target / size / 2), 0.1);
            conjugateGradients(quadratic ? target / 2 : forcing * size);
            double length = quadratic ? 1 : lineSearch(v.get());
            move(v, length);
            settled = length * Math.sqrt(balance.squareOfStep(step.get()))
                    <= LAST_STEP * Math.sqrt(balance.squareOfStep(v.get()));
        }
        throw Unsolvable.illPosed("did not converge in " + MAX_STEPS + " Newton steps");
    }

    /** With fewer rows than columns, the penalty's curvature beside the loss's. Otherwise the loss can do alone: 1. */
    private double penaltyShare() {
        double share = rowSide.length() >= columnSide.length()
                ? 1
                : ofPenalty(curvature -> columnSide.statistics(curvature).mean())
                        / (rowSide.statistics(lossCurvature.get()).mean() * x.norm() * x.norm());
        return share > 0 ? share : 1;
    }

    /** A measure of the penalty's curvature, after balancing. */
    private double ofPenalty(ToDoubleFunction<Column> measure) {
        try (var balanced = new ColumnVariable(balance.apply(penaltyCurvature.get()))) {
            return measure.applyAsDouble(balanced.get());
        }
    }

    /** What the last digits of Xv do to the gradient. */
    private double roundingError() {
        try (var moved = new ColumnVariable(rowSide.apply(Entrywise.MULTIPLY, lossCurvature.get(), fitted.get()))) {
            return ROUNDING * x.norm() * norm(moved.get());
        }
    }

    /** Sets u, the gradient and the curvatures, and returns the size of the gradient's two terms. */
    private double differentiate(ColumnVariable u, Column v) {
        if (intercept != null) {
            intercept.solve(shift -> atFitted(shift, loss::slope)).release();
        }
        Column[] ofLoss = atFitted(intercept == null ? 0 : intercept.value, loss::derivatives);
        u.set(ofLoss[0]);
        lossCurvature.set(ofLoss[1]);
        Column[] ofPenalty = penalty.derivatives(v);
        penaltyCurvature.set(columnSide.affine(0, penaltyWeight, penaltyCurvature.set(ofPenalty[1])));
        try (var slope = new ColumnVariable(ofPenalty[0])) {
            double size = norm(gradient.set(x.transposedTimes(u.get()))) + penaltyWeight * norm(slope.get());
            gradient.update(1, penaltyWeight, slope.get());
            // Without a penalty the first term vanishes too; u shows what it is a sum of.
            return Math.max(size, x.norm() * norm(u.get()) / 4);
        }
    }

    private <T> T atFitted(double shift, Function<Column, T> function) {
        try (var point =
                new ColumnVariable(shift == 0 ? fitted.get().retain() : rowSide.affine(shift, 1, fitted.get()))) {
            return function.apply(point.get());
        }
    }

    /** The Hessian's rank is at most the number of positive curvatures. */
    private void requireUnique() {
        if (countPositive(lossCurvature.get()) + countPositive(penaltyCurvature.get())
                < (double) columnSide.length() + (intercept == null ? 0 : 1)) {
            throw Unsolvable.illPosed("has a singular Hessian");
        }
    }

    private static double countPositive(Column curvature) {
        try (var signs = new ColumnVariable(curvature.rows().apply(Entrywise.SIGN, curvature))) {
            return dot(signs.get(), signs.get());
        }
    }

    private void conjugateGradients(double target) {
        step.set(columnSide.constant(0));
        fittedStep.set(rowSide.constant(0));
        interceptStep = 0;
        Hessian hessian = x.hessian;
        try (var residual = new ColumnVariable(columnSide.affine(0, -1, gradient.get()))) {
            if (hessian == null) {
                var _ = conjugateGradients(residual, target, MAX_INNER_STEPS);
            } else if (alwaysFactors || !conjugateGradients(residual, target, hessian.patience())) {
                hessian.factor(lossCurvature.get(), penaltyCurvature.get());
                var _ = conjugateGradients(residual, target, MAX_INNER_STEPS);
            }
        }
    }

    /** Adds to the step, and tells whether it has no more to add. */
    private boolean conjugateGradients(ColumnVariable residual, double target, int mostSteps) {
        try (var direction = new ColumnVariable();
                var fittedDirection = new ColumnVariable();
                var image = new ColumnVariable();
                var other = new ColumnVariable();
                var ofIntercept = new ColumnVariable(
                        intercept == null ? residual.get().retain() : x.transposedTimes(lossCurvature.get()))) {
            double total = intercept == null
                    ? 0
                    : rowSide.statistics(lossCurvature.get()).mean() * (double) rowSide.length();
            double before = 0, steepest = 0;
            for (int k = 0; balance.ofGradient(residual.get()) > target; k++) {
                if (k == mostSteps) {
                    return false;
                }
                other.set(
                        x.hessian == null || !x.hessian.isFactored()
                                ? balance.apply(residual.get())
                                : x.hessian.solve(residual.get()));
                double square = dot(residual.get(), other.get());
                direction.set(
                        k == 0
                                ? other.get().retain()
                                : columnSide.sum(square / before, direction.get(), 1, other.get()));
                before = square;
                Column[] both = x.thereAndBack(lossCurvature.get(), direction.get());
                fittedDirection.set(both[0]);
                image.set(both[1]);
                image.update(
                        1, 1, other.set(columnSide.apply(Entrywise.MULTIPLY, penaltyCurvature.get(), direction.get())));
                // The intercept moves so that the slopes keep their mean.
                double shift = total > 0 ? -dot(ofIntercept.get(), direction.get()) / total : 0;
                if (shift != 0) {
                    image.update(1, shift, ofIntercept.get());
                }
                double curvature = dot(direction.get(), image.get());
                double perLength = curvature / balance.squareOfStep(direction.get());
                steepest = Math.max(steepest, perLength);
                // Along a flat direction, as in Huber's linear part, only the line search can tell how far to go.
                boolean flat = !(perLength > 1e-12 * steepest);
                if (flat && k > 0) {
                    return true;
                }
                double length = flat ? 1 : square / curvature;
                step.update(1, length, direction.get());
                fittedStep.update(1, length, fittedDirection.get());
                interceptStep += length * shift;
                residual.update(1, -length, image.get());
                if (flat) {
                    return true;
                }
            }
            return true;
        }
    }

    /** A step length at which the slope along the step has mostly gone, and has hardly turned upward. */
    private double lineSearch(Column v) {
        try (var from = new ColumnVariable(atFitted(intercept == null ? 0 : intercept.value, Column::retain));
                var along = new ColumnVariable(rowSide.affine(interceptStep, 1, fittedStep.get()))) {
            double start = -dot(gradient.get(), step.get());
            double low = 0;
            double high = Double.POSITIVE_INFINITY;
            double length = 1;
            for (int attempt = 0; attempt < 100; attempt++) {
                double slope = slopeAlong(loss, from.get(), length, along.get())
                        + penaltyWeight * slopeAlong(penalty, v, length, step.get());
                if (slope >= -start / 2 && slope <= start / 10) {
                    break;
                }
                if (slope < 0) {
                    low = length;
                } else {
                    high = length;
                }
                length = Double.isInfinite(high) ? 2 * length : (low + high) / 2;
            }
            return length;
        }
    }

    private static double slopeAlong(Smooth side, Column from, double length, Column direction) {
        try (var point = new ColumnVariable(side.rows().sum(1, from, length, direction))) {
            return dot(point.set(side.slope(point.get())), direction);
        }
    }
}
