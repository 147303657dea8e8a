package dev.onsager.cli.format;

import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.result.Distribution.Atom;
import dev.onsager.engine.result.Distribution.Law;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The density of one step's law apart from its atoms, on equal bins. It is read off the quantiles, so it leaves out the
 * outer 0.5% at each end.
 *
 * @param edges one more than the bins
 * @param predicted the density in each bin; null without a prediction
 * @param simulated the same for the trials
 */
public record Histogram(double[] edges, double @Nullable [] predicted, double @Nullable [] simulated) {
    static final int BINS = 30;

    /** The bins reach at most this many times the central 80% beyond it, so that a heavy tail leaves room for the rest. */
    private static final double REACH = 1.5;

    /** The share of the entries up to each of some rising values, not counting atoms. */
    private record Cumulative(double[] values, double[] shares) {
        static Cumulative of(Law law) {
            double[] levels = Distribution.levels();
            TreeMap<Double, Double> knots = new TreeMap<>();
            int level = 0;
            double inAtoms = 0, floor = 0;
            for (int next = 0; next <= law.atoms().size(); next++) {
                Atom atom = next < law.atoms().size()
                        ? law.atoms().get(next)
                        : new Atom(Double.POSITIVE_INFINITY, 0, null, 1);
                double ceiling = Math.max(floor, atom.below() - inAtoms);
                // A level that lay on an atom in only some trials may stray past the shares at the atoms, which are
                // exact.
                for (; level < levels.length && law.quantiles()[level] <= atom.value(); level++) {
                    knots.put(law.quantiles()[level], Math.clamp(levels[level] - inAtoms, floor, ceiling));
                }
                knots.computeIfPresent(atom.value(), (_, _) -> ceiling);
                inAtoms += atom.mass();
                floor = ceiling;
            }
            return new Cumulative(
                    knots.keySet().stream().mapToDouble(x -> x).toArray(),
                    knots.values().stream().mapToDouble(x -> x).toArray());
        }

        double mass() {
            return shares[shares.length - 1] - shares[0];
        }

        double valueAt(double part) {
            return interpolate(shares, values, shares[0] + part * mass());
        }

        /** Nothing is known beyond the outermost quantiles, so a bin that reaches past them counts only its inner part. */
        double[] density(double[] edges) {
            double[] density = new double[BINS];
            for (int i = 0; i < BINS; i++) {
                double from = Math.max(edges[i], values[0]), to = Math.min(edges[i + 1], values[values.length - 1]);
                density[i] = to > from
                        ? (interpolate(values, shares, to) - interpolate(values, shares, from)) / (to - from)
                        : 0;
            }
            return density;
        }

        private static double interpolate(double[] from, double[] to, double x) {
            int above = 0;
            while (above < from.length && from[above] < x) {
                above++;
            }
            if (above == 0 || above == from.length) {
                return to[Math.min(above, from.length - 1)];
            }
            return to[above - 1]
                    + (to[above] - to[above - 1]) * ((x - from[above - 1]) / (from[above] - from[above - 1]));
        }
    }

    /** Null if that step has no law, or less than 1% of it lies outside the atoms. */
    public static @Nullable Histogram of(Distribution distribution, int step) {
        Law predicted = distribution.predicted(step), simulated = distribution.simulated(step);
        double low = Double.POSITIVE_INFINITY, high = Double.NEGATIVE_INFINITY;
        for (Law law : Stream.of(predicted, simulated).filter(Objects::nonNull).toList()) {
            Cumulative rest = Cumulative.of(law);
            if (rest.mass() >= 0.01) {
                double reach = REACH * (rest.valueAt(0.9) - rest.valueAt(0.1));
                low = Math.min(low, Math.max(rest.valueAt(0), rest.valueAt(0.1) - reach));
                high = Math.max(high, Math.min(rest.valueAt(1), rest.valueAt(0.9) + reach));
            }
        }
        double start = low, width = (high - low) / BINS;
        // Narrower bins would show only rounding.
        if (!(width > 1e-12 * Math.max(Math.abs(low), Math.abs(high)))) {
            return null;
        }
        double[] edges = IntStream.rangeClosed(0, BINS)
                .mapToDouble(i -> start + i * width)
                .toArray();
        return new Histogram(
                edges,
                predicted == null ? null : Cumulative.of(predicted).density(edges),
                simulated == null ? null : Cumulative.of(simulated).density(edges));
    }
}
