package dev.onsager.engine.evolution;

import static org.hipparchus.util.MathArrays.ebeMultiply;
import static org.hipparchus.util.MathArrays.ebeSubtract;
import static org.hipparchus.util.MathArrays.safeNorm;

import dev.onsager.engine.span.NotFinite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hipparchus.analysis.solvers.BrentSolver;
import org.hipparchus.exception.MathRuntimeException;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * Solves y = F(y) for a saddle update, where the last two unknowns are ln τ and ln α.
 *
 * <p>Anderson acceleration solves most problems in a dozen evaluations. It fails where the plain iteration oscillates,
 * or drifts for millions of steps, as near interpolation or exact recovery. Then the last unknown is held while the
 * others are solved for in the same way, and its own equation is solved in a bracket. The problem is convex in α and in
 * τ, so each residual changes sign once, or never if there is no solution.
 */
final class FixedPoint {
    interface Equations {
        /** F(y). If τ is held, the other unknowns' equations take it as it is, and not from its own. */
        double[] image(double[] y, boolean holdsTau);

        /** For each unknown, 1 over the change in it that alters the solution by its own size. */
        double[] weights(double[] y);

        /** The weighted residual that counts as 0. */
        double tolerance(double[] y);
    }

    private static final int ANDERSON_STEPS = 20, STEPS_PER_UNKNOWN = 8, BRENT_STEPS = 200;

    /** All evaluations together may take this many times the steps of one run. The hardest solutions take half. */
    private static final int MOST_RUNS = 15;

    /** A logarithm that moves further than this in one step has leapt, and what was learnt before no longer holds. */
    private static final double LEAP = 3;

    /** A few leaps find the scale of the solution. More are an oscillation, or a run to infinity. */
    private static final int MOST_LEAPS = 3;

    /** A small residual means little where F(y) − y is nearly flat, so the next step must be small too. */
    private static final double STEP_PER_TOLERANCE = 100;

    /** A residual within this many tolerances that will not shrink is the resolvents' rounding error. */
    private static final double STALLED = 100;

    /** A sign change with a larger residual than this is a jump, and no root. */
    private static final double JUMP = 1e-5;

    /** Where the residual stays below this, rounding decides its sign. */
    private static final double FLAT = 1e-10;

    /** A logarithm is followed this far from its start, which keeps every square finite, and by no shorter strides. */
    private static final double FURTHEST = 240, SHORTEST_STRIDE = 1e-2;

    private final Equations equations;
    private final Anderson anderson;

    /** The image of the point that was last evaluated. */
    private double[] image = {};

    private int evaluations;

    FixedPoint(Equations equations, Anderson anderson) {
        this.anderson = anderson;
        this.equations = equations;
    }

    /** Tells whether there is a solution. If so, it is where the equations were last evaluated. */
    boolean solve(double[] start) {
        return solve(start, start.length) != null;
    }

    /** Solves for the first {@code free} unknowns, and holds the others. Null if that fails. */
    private double @Nullable [] solve(double[] start, int free) {
        double[] solution = accelerate(start, free);
        return solution != null || free <= start.length - 2 ? solution : new Bracket(start, free - 1).solve();
    }

    /**
     * Extrapolates τ and α themselves. In a converging method α falls by a constant factor in each iteration, which is
     * linear in α but looks like an endless drift in its logarithm.
     */
    private double @Nullable [] accelerate(double[] start, int free) {
        boolean lastResort = free <= start.length - 2;
        anderson.forget();
        double[] y = start, best = start;
        double least = Double.POSITIVE_INFINITY, lastGain = 0;
        int steps = ANDERSON_STEPS + STEPS_PER_UNKNOWN * (start.length - 2);
        for (int step = 0, leaps = 0;
                step < steps && leaps <= MOST_LEAPS && ++evaluations <= MOST_RUNS * steps;
                step++) {
            image = equations.image(y, lastResort);
            double[] plain = y.clone(), weights = equations.weights(y);
            System.arraycopy(image, 0, plain, 0, free);
            double size = Double.isFinite(safeNorm(image))
                    ? safeNorm(ebeMultiply(weights, ebeSubtract(plain, y)))
                    : Double.NaN;
            if (Double.isNaN(size) && (!lastResort || step == 0)) {
                return null;
            }
            if (lastResort && !(size <= 2 * least)) {
                y = MathArrays.ebeAdd(best, MathArrays.scale(0.25, ebeSubtract(y, best)));
                anderson.forget();
                continue;
            }
            double[] next = extrapolate(y, plain, weights);
            double stride = safeNorm(ebeMultiply(weights, ebeSubtract(next, y)));
            // One step may be short by chance, so it counts as at least as long, for its residual, as the one before.
            double error = Math.max(size, Math.max(stride, lastGain * size) / STEP_PER_TOLERANCE);
            lastGain = Double.isFinite(stride / size) ? stride / size : 0;
            if (error <= (size >= least ? STALLED : 1) * equations.tolerance(y)) {
                return y;
            }
            best = size < least ? y : best;
            least = Math.min(least, size);
            boolean leapt = move(ebeSubtract(plain, y)) > LEAP;
            if (leapt || !Double.isFinite(safeNorm(next))) {
                next = plain;
                anderson.forget();
                leaps += leapt ? 1 : 0;
            }
            y = next;
        }
        return null;
    }

    /** NaN if τ would not be positive. */
    private double[] extrapolate(double[] y, double[] plain, double[] weights) {
        double[] from = y.clone(), to = plain.clone(), scaled = weights.clone();
        for (int i = y.length - 2; i < y.length; i++) {
            from[i] = Math.exp(y[i]);
            to[i] = Math.exp(plain[i]);
            scaled[i] /= from[i];
        }
        double[] next = anderson.next(to, ebeSubtract(to, from), scaled);
        for (int i = y.length - 2; i < y.length; i++) {
            // Exact recovery sends both to 0, and a leap all the way there would lose their ratio.
            double ratio = (i == y.length - 1 ? Math.abs(next[i]) : next[i]) / to[i];
            next[i] = plain[i] + (ratio > 0 ? Math.clamp(Math.log(ratio), -LEAP, LEAP) : Double.NaN);
        }
        return next;
    }

    /** The search along one logarithm. Each solution for the unknowns before it starts from those found nearby. */
    private final class Bracket {
        private final double[] start;
        private final int held;
        private final List<double[]> solved = new ArrayList<>();

        Bracket(double[] start, int held) {
            this.start = start;
            this.held = held;
        }

        double @Nullable [] solve() {
            double at = start[held], residual = residual(at);
            double stride = Math.copySign(Math.clamp(Math.abs(residual), 0.1, 1), residual);
            while (Math.abs(stride) >= SHORTEST_STRIDE && Math.abs(at - start[held]) < FURTHEST) {
                double next = residual(at + stride);
                if (Double.isNaN(next)) {
                    stride /= 4;
                } else if (Math.abs(next) < FLAT) {
                    // Either this is the root, or the residual fades away without one.
                    if (!(Math.abs(residual(at + 1.5 * stride)) >= FLAT)) {
                        return null;
                    }
                    stride *= 1.5;
                } else if (next * residual <= 0) {
                    return narrow(Math.min(at, at + stride), Math.max(at, at + stride));
                } else {
                    at += stride;
                    residual = next;
                    // Near exact recovery, x must stay within a few α of its solution.
                    stride = Math.max(2 * stride, held == start.length - 1 ? -LEAP : -FURTHEST);
                }
            }
            return null;
        }

        private double @Nullable [] narrow(double low, double high) {
            double tolerance = equations.tolerance(solved.getLast());
            try {
                double root = new BrentSolver(0, tolerance, 0).solve(BRENT_STEPS, this::finiteResidual, low, high);
                return Math.abs(residual(root)) <= Math.max(JUMP, STALLED * tolerance) ? solved.getLast() : null;
            } catch (MathRuntimeException | NotFinite _) {
                return null;
            }
        }

        private double finiteResidual(double at) {
            return NotFinite.check(residual(at));
        }

        private double residual(double at) {
            double[] solution = FixedPoint.this.solve(guess(at), held);
            if (solution == null) {
                return Double.NaN;
            }
            solved.removeIf(other -> other[held] == at);
            solved.add(solution);
            return image[held] - at;
        }

        /** From the two nearest solutions: x and e are about linear in α, and ln τ in ln α. */
        private double[] guess(double at) {
            List<double[]> near = solved.stream()
                    .sorted(Comparator.comparingDouble(y -> Math.abs(y[held] - at)))
                    .toList();
            double[] guess = (near.isEmpty() ? start : near.getFirst()).clone();
            if (held == start.length - 1 && near.size() > 1) {
                double[] change = ebeSubtract(near.get(1), guess);
                double ahead = at - guess[held],
                        share = Math.clamp(Math.expm1(ahead) / Math.expm1(change[held]), -100, 100);
                for (int i = 0; i < held; i++) {
                    guess[i] += change[i] * (i < held - 1 ? share : Math.clamp(ahead / change[held], -4, 4));
                }
            }
            guess[held] = at;
            return guess;
        }
    }

    private static double move(double[] step) {
        return Math.max(Math.abs(step[step.length - 1]), Math.abs(step[step.length - 2]));
    }
}
