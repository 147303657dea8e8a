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
final class SaddleEvolution {
    private static final double TOLERANCE = 1e-10;
    private static final int MAX_SWEEPS = 500;

    /** The secant's half-width is at least this share of its centre, so that it stays defined when α or β vanishes. */
    private static final double LEAST_WIDTH = 1e-4;

    /**
     * A kinked loss on data far larger than the secant's width shows no slope, as no particle crosses the kink. In the
     * first sweeps a small slope is assumed instead, so that α grows to the data's scale and does not leap far past it.
     */
    private static final double NO_SLOPE = 1e-12, ASSUMED_SLOPE = 1e-3;

    private static final int SEARCHING_SWEEPS = 8;

    /** Unknowns that have shrunk to this share of their first size are taken to be on their way to 0. */
    private static final double VANISHED = 1e-12;

    private final Half u;
    private final Half v;
    private double tau = 1;
    private double sigma;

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

        Half(History own, History opposite, double leastWidth) {
            this.leastWidth = leastWidth;
            this.own = own;
            this.opposite = opposite;
        }

        Span span() {
            return own.operandSide.span();
        }

        void begin() {
            noiseCoordinates = own.operandSide.matchedGaussian();
            noise.set(span().realise(noiseCoordinates)[0]);
            along = own.along(coordinates);
        }

        /** Solves at centre + spread·noise, and measures the solution. */
        void resolve(ConvexSide side, double[] centre, double spread, double weight) {
            Rows rows = span().rows();
            double least = leastWidth * Coordinates.norm(centre) / Math.sqrt(own.operandSide.count());
            width = Math.max(Math.abs(spread), least) > 0
                    ? Math.copySign(Math.max(Math.abs(spread), least), spread)
                    : 1;
            // Measuring from the last solution keeps a small remainder from cancelling.
            double[] guess = own.fromBasis(along);
            Column[] realised = span().realise(centre, guess);
            Column rest;
            Dots rise;
            try (Held m = new Held(realised[0]);
                    Held near = new Held(realised[1]);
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
                rest = rows.sum(1, solution.get(), -1, near.get());
            }
            double[] measured = span().project(rest);
            double[] change = Arrays.copyOf(measured, measured.length - 1);
            coordinates = plus(guess, 1, change);
            along = own.along(coordinates);
            double[] offBasis = plus(coordinates, -1, own.fromBasis(along));
            double offSpan = Math.max(0, measured[change.length] - Coordinates.dot(change, change));
            remainder = Math.sqrt(own.weight * (offSpan + Coordinates.dot(offBasis, offBasis)));
            secant = Math.max(0, own.weight * rise.get(0, 0) / (2 * width));
        }

        /** ⟨z, solution⟩ for the Gaussian columns on this side. */
        double[] response() {
            return own.response(opposite, coordinates);
        }

        /** Records the solution as an operand, paired with the other side's new Gaussian column. */
        Column finish(Half other) {
            coordinates = span().absorb(solution.get());
            own.gaussians.add(own.add(coordinates, 0) ? other.noiseCoordinates : new double[0]);
            try (solution;
                    noise) {
                return solution.get().retain();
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
        u.begin();
        v.begin();
        int p = v.along.length;
        int q = u.along.length;
        double[] z = unknowns();
        Anderson anderson = new Anderson();
        double tauUnit = 0;
        double firstSize = 0;
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            double[] x = Arrays.copyOf(z, p);
            double[] e = Arrays.copyOfRange(z, p, p + q);
            u.resolve(rowSide, plus(combination(v.own.gaussians, x), 1, u.own.fromBasis(e)), z[p + q], z[p + q + 1]);
            double sizeOfU = Math.hypot(Coordinates.norm(u.along), u.remainder);
            double steep = sizeOfU / Math.abs(u.width);
            boolean searching = sweep < SEARCHING_SWEEPS && u.secant < NO_SLOPE * steep;
            sigma = searching ? ASSUMED_SLOPE * steep : u.secant;
            double[] f = plus(Coordinates.times(sigma, x), -1, u.response());
            v.resolve(columnSide, plus(v.own.fromBasis(f), -1, u.own.gaussians, u.along), -u.remainder, sigma);
            tau = v.secant;

            double[] image = unknowns();
            if (sweep == 0) {
                // τ times the size of u has the unit of the other unknowns.
                tauUnit = sizeOfU > 0 ? sizeOfU : 1;
                firstSize = Coordinates.norm(weighted(image, tauUnit));
            }
            double[] residual = weighted(plus(image, -1, z), tauUnit);
            double error = Coordinates.norm(residual);
            if (!Double.isFinite(error)) {
                throw Unsolvable.illPosed("diverged in the state evolution");
            }
            double size = Math.max(VANISHED * firstSize, Coordinates.norm(weighted(image, tauUnit)));
            if (!searching && error <= TOLERANCE * size) {
                return finish(e, f);
            }
            z = anderson.next(image, residual);
            z[p + q] = Math.abs(z[p + q]);
            // Exact recovery sends τ to 0 geometrically, and a leap all the way there would leave only rounding in u.
            if (searching || !(z[p + q + 1] > tau / 100)) {
                z = image;
                anderson.forget();
            }
        }
        throw Unsolvable.illPosed("found no fixed point of the state evolution in " + MAX_SWEEPS + " sweeps");
    }

    /** (x, e, α, τ), from the latest u and v. */
    private double[] unknowns() {
        double[] e = plus(v.response(), tau, u.along);
        double[] z = Arrays.copyOf(v.along, v.along.length + e.length + 2);
        System.arraycopy(e, 0, z, v.along.length, e.length);
        z[z.length - 2] = v.remainder;
        z[z.length - 1] = tau;
        return z;
    }

    private static double[] weighted(double[] z, double tauUnit) {
        double[] weighted = z.clone();
        weighted[z.length - 1] *= tauUnit;
        return weighted;
    }

    /** Xv has the memory term Be − τu, and Xᵀu has σv − Af. */
    private Column[] finish(double[] e, double[] f) {
        v.own.b.add(Coordinates.append(Coordinates.solve(u.own.omega, e), -tau));
        u.own.b.add(Coordinates.append(Coordinates.solve(v.own.omega, Coordinates.times(-1, f)), sigma));
        return new Column[] {u.finish(v), v.finish(u)};
    }
}
