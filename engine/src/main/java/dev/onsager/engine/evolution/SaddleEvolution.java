package dev.onsager.engine.evolution;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.saddle.Unsolvable;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;
import java.util.List;
import org.hipparchus.util.MathArrays;

/**
 * The state evolution of one matrix's saddle updates. With A, B the bases of the earlier v and u, G, Z their Gaussian
 * columns, and ξ, ζ two new ones, it finds the fixed point of
 *
 * <pre>
 * u = Rᵤ(Gx + Be + αξ; τ)     w = ⟨B, u⟩   β = ‖u − Bw‖   f = σx − ⟨G, u⟩   σ = the secant of Rᵤ along ξ
 * v = Rᵥ(Af − Zw − βζ; σ)     x = ⟨A, v⟩   α = ‖v − Ax‖   e = ⟨Z, v⟩ + τw   τ = the secant of Rᵥ along ζ
 * </pre>
 *
 * in (x, e, α, τ). See {@code docs/mathematics.md}.
 */
final class SaddleEvolution implements FixedPoint.Equations {
    private static final double TOLERANCE = 1e-10;

    /** Rounding leaves errors of about this share of the solution, however small α is. */
    private static final double ROUNDING = 1e-13;

    /**
     * The same for later updates, whose α mostly falls until it is rounding error. Their remainders count as new
     * directions only well above it, or each would add an unknown that is noise.
     */
    private static final double LATER_ROUNDING = 1e-11, NEW_DIRECTION = 100;

    /** The secant's half-width is at least this share of its centre, so that it stays defined when α or β vanishes. */
    private static final double LEAST_WIDTH = 1e-8;

    /**
     * A kinked loss on data far larger than the secant's width shows no slope, as no particle crosses the kink. In the
     * first iterations a small slope is assumed instead, so that α grows to the data's scale and does not leap far past
     * it.
     */
    private static final double NO_SLOPE = 1e-12, ASSUMED_SLOPE = 1e-3;

    private static final int SEARCHING_ITERATIONS = 8;

    /** α and τ are solved for by their logarithms, since they may be of any size. This stands for 0. */
    private static final double ZERO = 1e-100;

    /** α is at least this share of the solution, and the solution counts as at least this share of its first size. */
    private static final double LEAST_ALPHA = 1e-12, VANISHED = 1e-2;

    /** A remainder measured from this many times its length away has lost too many digits, and is measured again. */
    private static final double FAR = 100;

    private final Scratchpad pad;
    private final Anderson anderson;
    private final Half u;
    private final Half v;
    private double tau = 1;
    private double sigma;
    private double firstSize;
    private double rounding = ROUNDING;

    /** The latest e and f. */
    private final CoordinateList e, f;

    /** The side of u or of v. */
    private final class Half {
        final History own;
        final History opposite;
        final double leastWidth;
        final ColumnVariable solution = new ColumnVariable(), noise = new ColumnVariable();
        final CoordinateList noiseCoordinates = new CoordinateList(pad);

        /** Of the latest solution: its projection on the span, along the basis, and its distance from that. */
        final CoordinateList coordinates = new CoordinateList(pad), along = new CoordinateList(pad);

        double remainder;
        double secant;

        double width;

        @SuppressWarnings("NullAway.Init") // Set as each update begins.
        ConvexSide side;

        Half(History own, History opposite, double leastWidth) {
            this.leastWidth = leastWidth;
            this.own = own;
            this.opposite = opposite;
        }

        Span span() {
            return own.operandSide.span();
        }

        void begin(ConvexSide function) {
            side = function;
            noiseCoordinates.setLast(own.operandSide.matchedGaussian());
            noise.set(span().realise(own.operandSide.leaning(noiseCoordinates.last())));
            along.setLast(own.along(coordinates.last()));
        }

        /** The solution's root mean square, in the units of Σ. */
        double size() {
            return Math.hypot(along.last().norm(), remainder);
        }

        /** Solves at centre + spread·noise, and measures the solution. */
        void resolve(Coordinates centre, double spread, double weight, double leastSize) {
            Rows rows = span().rows();
            double size = centre.norm() / Math.sqrt(own.operandSide.count());
            double least = leastWidth * Math.max(size, leastSize);
            width = Math.max(Math.abs(spread), least) > 0
                    ? Math.copySign(Math.max(Math.abs(spread), least), spread)
                    : 1;
            Coordinates guess = own.fromBasis(along.last());
            Column guessed = span().realise(guess);
            Dot rise;
            try (var m = new ColumnVariable(span().realise(centre));
                    var point = new ColumnVariable();
                    var difference = new ColumnVariable()) {
                solution.set(side.resolve(point.set(rows.sum(1, m.get(), spread, noise.get())), weight, 0));
                difference.set(
                        width == spread
                                ? solution.get().retain()
                                : side.resolve(point.set(rows.sum(1, m.get(), width, noise.get())), weight, 1));
                point.set(side.resolve(point.set(rows.sum(1, m.get(), -width, noise.get())), weight, 2));
                difference.update(1, -1, point.get());
                rise = rows.dot(noise.get(), difference.get());
            }
            if (measure(guess, guessed) > FAR * remainder) {
                guess = own.fromBasis(along.last());
                measure(guess, span().realise(guess));
            }
            secant = Math.max(0, own.weight * rise.get() / (2 * width));
        }

        /** Measures the solution from a nearby vector, so that nothing cancels. Returns their distance. */
        private double measure(Coordinates near, Column nearEntries) {
            Column rest = span().rows().sum(1, solution.get(), -1, nearEntries);
            nearEntries.release();
            Coordinates measured = span().rows().project(List.of(rest)).getFirst(),
                    change = measured.slice(0, measured.size() - 1);
            double square = measured.last();
            if (!Double.isFinite(square)) {
                // The coordinates stay as they were, so that the search can step back.
                side.restart();
                remainder = Double.NaN;
                return square;
            }
            coordinates.setLast(near.plus(change));
            along.setLast(own.along(coordinates.last()));
            Coordinates offBasis = coordinates.last().minus(own.fromBasis(along.last()));
            remainder = Math.sqrt(own.weight * (Math.max(0, square - change.dot(change)) + offBasis.dot(offBasis)));
            return Math.sqrt(own.weight * square);
        }

        /** ⟨z, solution⟩ for the Gaussian columns on this side. */
        Coordinates response() {
            return own.response(opposite, coordinates.last());
        }

        /** Records the solution as an operand, paired with the other side's new Gaussian column. */
        Column finish(Half other, double negligible) {
            coordinates.setLast(span().absorbOperand(solution.get().retain()));
            if (own.add(coordinates.last(), 0, negligible)) {
                own.pair(other.noiseCoordinates.last());
            }
            try (solution;
                    noise) {
                return solution.get().retain();
            }
        }

        /**
         * Makes later products respond to the new Gaussian column as the solution did. Measured again, the response
         * would differ by sampling error, and X·v would then miss the kinks on which the solution lies exactly.
         */
        void keepResponse(double slope) {
            Coordinates gauge = opposite.gauges.last();
            double change = (slope * opposite.pivot() - own.weight * gauge.dot(coordinates.last())) / own.pivot();
            // A larger change than a correlation can have comes from remainders that are only rounding.
            if (opposite.pivot() > 0 && Math.abs(change) < Math.sqrt(own.weight * own.operandSide.count())) {
                opposite.gauges.setLast(gauge.plus(change, own.fromBasis(pad.unit(own.gaussians.size() - 1, 1))));
            }
        }
    }

    SaddleEvolution(Scratchpad pad, History forward, History backward, double coarseness) {
        this.pad = pad;
        anderson = new Anderson(pad);
        e = new CoordinateList(pad);
        f = new CoordinateList(pad);
        v = new Half(forward, backward, coarseness * LEAST_WIDTH);
        u = new Half(backward, forward, coarseness * LEAST_WIDTH);
    }

    /** τ and σ of the latest update. */
    double[] response() {
        return new double[] {tau, sigma};
    }

    /** Returns u and v. */
    Column[] solve(ConvexSide rowSide, ConvexSide columnSide) {
        u.begin(rowSide);
        v.begin(columnSide);
        firstSize = 0;
        double[] start = unknowns(tau);
        boolean searching = true;
        for (int iteration = 0; searching && iteration < SEARCHING_ITERATIONS; iteration++) {
            searching = iterate(start, true);
            start = unknowns(tau);
        }
        firstSize = v.size();
        if (!new FixedPoint(this, anderson).solve(start)) {
            throw Unsolvable.illPosed("has no solution in the limit of large sizes");
        }
        // Xv has the memory term Be − τu, and Xᵀu has σv − Af.
        v.own.b.add(u.own.weights(e.last(), u.own.operands.size()).append(-tau));
        u.own.b.add(v.own.weights(f.last().times(-1), v.own.operands.size()).append(sigma));
        Column[] solution = {u.finish(v, NEW_DIRECTION * rounding), v.finish(u, NEW_DIRECTION * rounding)};
        rounding = LATER_ROUNDING;
        v.keepResponse(-tau);
        u.keepResponse(sigma);
        return solution;
    }

    @Override
    public double[] image(double[] y, boolean holdsTau) {
        try (var _ = pad.scope()) {
            iterate(y, false);
            return unknowns(holdsTau ? fromLog(y[y.length - 2]) : tau);
        }
    }

    /** The iterates differ from their known part by α, so that is the unit in which x and e matter. */
    @Override
    public double[] weights(double[] y) {
        double[] weights = new double[y.length];
        Arrays.fill(weights, 1 / unit(y));
        weights[y.length - 1] *= Math.exp(y[y.length - 1]);
        weights[y.length - 2] = 1;
        return weights;
    }

    @Override
    public double tolerance(double[] y) {
        return Math.max(TOLERANCE, rounding * size(y) / unit(y));
    }

    private double unit(double[] y) {
        return Math.max(Math.exp(y[y.length - 1]), LEAST_WIDTH * size(y));
    }

    private double size(double[] y) {
        return Math.max(MathArrays.safeNorm(Arrays.copyOf(y, y.length - 2)), VANISHED * firstSize);
    }

    /** Solves both sides at (x, e, ln τ, ln α), and tells whether a slope had to be assumed. */
    private boolean iterate(double[] y, boolean mayAssume) {
        Coordinates all = pad.of(y), x = all.slice(0, v.own.gaussians.size());
        e.setLast(all.slice(x.size(), y.length - 2));
        u.resolve(
                v.own.gaussians.times(x).plus(u.own.fromBasis(e.last())),
                fromLog(y[y.length - 1]),
                fromLog(y[y.length - 2]),
                VANISHED * firstSize);
        double steep = u.size() / Math.abs(u.width);
        boolean assumed = mayAssume && u.secant < NO_SLOPE * steep;
        sigma = assumed ? ASSUMED_SLOPE * steep : u.secant;
        f.setLast(x.times(sigma).minus(u.response()));
        v.resolve(
                v.own.fromBasis(f.last()).minus(u.own.gaussians.times(u.along.last())),
                -u.remainder,
                sigma,
                sigma * VANISHED * firstSize);
        tau = v.secant;
        return assumed;
    }

    /** (x, e, ln τ, ln α), from the latest u and v. */
    private double[] unknowns(double tauOfE) {
        Coordinates x = v.along.last(), nextE = v.response().plus(tauOfE, u.along.last());
        double[] y = Arrays.copyOf(x.plus(nextE.shifted(x.size())).toArray(), x.size() + nextE.size() + 2);
        y[y.length - 1] = Math.log(Math.max(v.remainder, Math.max(LEAST_ALPHA * size(y), ZERO)));
        y[y.length - 2] = Math.log(Math.max(tau, ZERO));
        return y;
    }

    private static double fromLog(double logarithm) {
        return logarithm < Math.log(2 * ZERO) ? 0 : Math.exp(logarithm);
    }
}
