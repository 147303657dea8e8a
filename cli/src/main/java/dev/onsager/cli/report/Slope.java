package dev.onsager.cli.report;

import java.awt.Color;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The least-squares line through a curve on logarithmic axes.
 *
 * @param error the slope's standard error: from the points' own errors, or without them from their scatter; NaN if
 *     there is neither
 */
record Slope(double value, double error, double intercept) {
    /** Fits the positive points, if there are two at different x. */
    static Optional<Slope> of(Curve curve) {
        int[] used =
                IntStream.range(0, curve.size()).filter(i -> curve.y()[i] > 0).toArray();
        double[] x =
                Arrays.stream(used).mapToDouble(i -> Math.log(curve.x()[i])).toArray();
        double[] y =
                Arrays.stream(used).mapToDouble(i -> Math.log(curve.y()[i])).toArray();
        if (Arrays.stream(x).distinct().count() < 2) {
            return Optional.empty();
        }
        double meanX = Arrays.stream(x).sum() / x.length;
        double meanY = Arrays.stream(y).sum() / y.length;
        double spread = Arrays.stream(x).map(v -> (v - meanX) * (v - meanX)).sum();
        double slope = 0;
        double variance = 0;
        for (int k = 0; k < x.length; k++) {
            double weight = (x[k] - meanX) / spread;
            slope += weight * y[k];
            variance += Math.pow(weight * curve.error()[used[k]] / curve.y()[used[k]], 2);
        }
        if (variance == 0) {
            for (int k = 0; k < x.length; k++) {
                variance += Math.pow(y[k] - meanY - slope * (x[k] - meanX), 2);
            }
            variance = x.length > 2 ? variance / (x.length - 2) / spread : Double.NaN;
        }
        return Optional.of(new Slope(slope, Math.sqrt(variance), meanY - slope * meanX));
    }

    /** Draws a slice's points with their fitted line, and returns its label. */
    static String draw(LineChart chart, Slice line, Curve curve, Color colour) {
        Optional<Slope> slope = of(curve);
        String label = (line.fixed().isEmpty() ? "" : line.label() + ": ")
                + slope.map(Slope::describe).orElse("no slope");
        slope.ifPresent(fit -> chart.dashes(label, colour, fit.at(curve.x())));
        chart.points(slope.isPresent() ? "" : label, colour, curve);
        return label;
    }

    /** The fitted line at the given x. */
    Curve at(double[] x) {
        return Curve.of(
                x,
                Arrays.stream(x)
                        .map(v -> Math.exp(intercept + value * Math.log(v)))
                        .toArray());
    }

    String describe() {
        String format = Double.isNaN(error) ? "slope %.3f" : "slope %.3f ± %.3f";
        return String.format(Locale.ROOT, format, Math.rint(1000 * value) / 1000 + 0.0, error)
                .replace('-', '−');
    }
}
