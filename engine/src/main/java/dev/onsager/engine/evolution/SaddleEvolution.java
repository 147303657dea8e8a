package dev.onsager.engine.evolution;

import static dev.onsager.engine.span.Coordinates.combination;
import static dev.onsager.engine.span.Coordinates.plus;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dots;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.saddle.Unsolvable;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import java.util.Arrays;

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
     * The same for later updates, whose α mostly falls until it is rounding error. Their remainders count as new directions
     * only well above it, or each would add an unknown that is noise.
     */
    private static final double LATER_ROUNDING = 1e-11, NEW_DIRECTION = 100;

    /** The secant's half-width is at least this share of its centre, so that it stays defined when α or β vanishes. */
    private static final double LEAST_WIDTH = 1e-8;

    /**
     * A kinked loss on data far larger than the secant's width shows no slope, as no particle crosses the kink. In the
     * first sweeps a small slope is assumed instead, so that α grows to the data's scale and does not leap far past it.
     */
    private static final double NO_SLOPE = 1e-12, ASSUMED_SLOPE = 1e-3;

    private static final int SEARCHING_SWEEPS = 8;

    /** α and τ are solved for by their logarithms, since they may be of any size. This stands for 0. */
    private static final double ZERO = 1e-100;

    /** α is at least this share of the solution, and the solution counts as at least this share of its first size. */
    private static final double LEAST_ALPHA = 1e-12, VANISHED = 1e-2;

    /** A remainder measured from this many times its length away has lost too many digits, and is measured again. */
    private static final double FAR = 100;

    private final Half u;
    private final Half v;
    private double tau = 1;
    private double sigma;
    private double firstSize;
    private double rounding = ROUNDING;

    /** The latest e and f. */
    private double[] e = {}, f = {};

    /** The side of u or of v. */
    private static final class Half {
        final History own;
        final History opposite;
        final double leastWidth;
        final Held solution = new Held(), noise = new Held();
        double[] noiseCoordinates = {};

        /** Of the latest solution: its projection on the span, along the basis, and its distance from that. */
        double[] coordinates = {}, along = {};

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
            noiseCoordinates = own.operandSide.matchedGaussian();
            noise.set(span().realise(own.operandSide.leaning(noiseCoordinates))[0]);
            along = own.along(coordinates);
        }

        /** Solves at centre + spread·noise, and measures the solution. */
        void resolve(double[] centre, double spread, double weight, double leastSize) {
            Rows rows = span().rows();
            double size = Coordinates.norm(centre) / Math.sqrt(own.operandSide.count());
            double least = leastWidth * Math.max(size, leastSize);
            width = Math.max(Math.abs(spread), least) > 0
                    ? Math.copySign(Math.max(Math.abs(spread), least), spread)
                    : 1;
            double[] guess = own.fromBasis(along);
            Column[] realised = span().realise(centre, guess);
            Dots rise;
            try (Held m = new Held(realised[0]);
                    Held point = new Held();
                    Held difference = new Held()) {
                solution.set(side.resolve(point.set(rows.sum(1, m.get(), spread, noise.get())), weight, 0));
                difference.set(
                        width == spread
                                ? solution.get().retain()
                                : side.resolve(point.set(rows.sum(1, m.get(), width, noise.get())), weight, 1));
                point.set(side.resolve(point.set(rows.sum(1, m.get(), -width, noise.get())), weight, 2));
                difference.update(1, -1, point.get());
                rise = rows.dot(noise.get(), difference.get());
            }
            if (measure(guess, realised[1]) > FAR * remainder) {
                guess = own.fromBasis(along);
                measure(guess, span().realise(guess)[0]);
            }
            secant = Math.max(0, own.weight * rise.get(0, 0) / (2 * width));
        }

        /** Measures the solution from a nearby vector, so that a small remainder does not cancel, and returns their distance. */
        private double measure(double[] near, Column nearEntries) {
            Column rest = span().rows().sum(1, solution.get(), -1, nearEntries);
            nearEntries.release();
            double[] measured = span().project(rest);
            double[] change = Arrays.copyOf(measured, measured.length - 1);
            double square = measured[change.length];
            if (!Double.isFinite(square)) {
                // The coordinates stay as they were, so that the search can step back.
                side.restart();
                remainder = Double.NaN;
                return square;
            }
            coordinates = plus(near, 1, change);
            along = own.along(coordinates);
            double[] offBasis = plus(coordinates, -1, own.fromBasis(along));
            double offSpan = Math.max(0, square - Coordinates.dot(change, change));
            remainder = Math.sqrt(own.weight * (offSpan + Coordinates.dot(offBasis, offBasis)));
            return Math.sqrt(own.weight * square);
        }

        /** ⟨z, solution⟩ for the Gaussian columns on this side. */
        double[] response() {
            return own.response(opposite, coordinates);
        }

        /** Records the solution as an operand, paired with the other side's new Gaussian column. */
        Column finish(Half other, double negligible) {
            coordinates = span().absorb(solution.get());
            own.pair(own.add(coordinates, 0, negligible) ? other.noiseCoordinates : new double[0]);
            try (solution;
                    noise) {
                return solution.get().retain();
            }
        }

        /**
         * Makes later products respond to the new Gaussian column as the solution did. Measured again, the response would
         * differ by sampling error, and X·v would then miss the kinks on which the solution lies exactly.
         */
        void keepResponse(Half other, double slope) {
            int last = own.omega.size() - 1;
            double pivot = own.omega.get(last)[last];
            double wanted = slope * other.own.omega.getLast()[opposite.omega.size() - 1];
            double change = (wanted - own.weight * Coordinates.dot(opposite.gauges.getLast(), coordinates)) / pivot;
            // A larger change than a correlation can have comes from remainders that are only rounding.
            if (opposite.gauges.getLast().length > 0
                    && Math.abs(change) < Math.sqrt(own.weight * own.operandSide.count())) {
                opposite.gauges.add(
                        plus(opposite.gauges.removeLast(), change, own.fromBasis(Coordinates.unit(last, 1))));
            }
        }
    }

    SaddleEvolution(History forward, History backward, double coarseness) {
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
        for (int sweep = 0; searching && sweep < SEARCHING_SWEEPS; sweep++) {
            searching = sweep(start, true);
            start = unknowns(tau);
        }
        firstSize = Math.hypot(Coordinates.norm(v.along), v.remainder);
        if (!new FixedPoint(this).solve(start)) {
            throw Unsolvable.illPosed("has no solution in the limit of large sizes");
        }
        // Xv has the memory term Be − τu, and Xᵀu has σv − Af.
        v.own.b.add(Coordinates.append(u.own.weights(u.own.omega, e), -tau));
        u.own.b.add(Coordinates.append(v.own.weights(v.own.omega, Coordinates.times(-1, f)), sigma));
        Column[] solution = {u.finish(v, NEW_DIRECTION * rounding), v.finish(u, NEW_DIRECTION * rounding)};
        rounding = LATER_ROUNDING;
        v.keepResponse(u, -tau);
        u.keepResponse(v, sigma);
        return solution;
    }

    @Override
    public double[] image(double[] y, boolean holdsTau) {
        sweep(y, false);
        return unknowns(holdsTau ? fromLog(y[y.length - 2]) : tau);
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
        return Math.max(Coordinates.norm(Arrays.copyOf(y, y.length - 2)), VANISHED * firstSize);
    }

    /** Solves both sides at (x, e, ln τ, ln α), and tells whether a slope had to be assumed. */
    private boolean sweep(double[] y, boolean mayAssume) {
        double[] x = Arrays.copyOf(y, v.along.length);
        e = Arrays.copyOfRange(y, x.length, y.length - 2);
        u.resolve(
                plus(combination(v.own.gaussians, x), 1, u.own.fromBasis(e)),
                fromLog(y[y.length - 1]),
                fromLog(y[y.length - 2]),
                VANISHED * firstSize);
        double steep = Math.hypot(Coordinates.norm(u.along), u.remainder) / Math.abs(u.width);
        boolean assumed = mayAssume && u.secant < NO_SLOPE * steep;
        sigma = assumed ? ASSUMED_SLOPE * steep : u.secant;
        f = plus(Coordinates.times(sigma, x), -1, u.response());
        v.resolve(
                plus(v.own.fromBasis(f), -1, u.own.gaussians, u.along),
                -u.remainder,
                sigma,
                sigma * VANISHED * firstSize);
        tau = v.secant;
        return assumed;
    }

    /** (x, e, ln τ, ln α), from the latest u and v. */
    private double[] unknowns(double tauOfE) {
        double[] y = Arrays.copyOf(v.along, v.along.length + u.along.length + 2);
        System.arraycopy(plus(v.response(), tauOfE, u.along), 0, y, v.along.length, u.along.length);
        y[y.length - 1] = Math.log(Math.max(v.remainder, Math.max(LEAST_ALPHA * size(y), ZERO)));
        y[y.length - 2] = Math.log(Math.max(tau, ZERO));
        return y;
    }

    private static double fromLog(double logarithm) {
        return logarithm < Math.log(2 * ZERO) ? 0 : Math.exp(logarithm);
    }
}
