package dev.onsager.engine.evolution;

import java.util.List;

/** The mean of independent series, and its standard error, entry by entry. */
public record Sample(double[] mean, double[] se, int count) {
    /** The standard errors are 0 for a single series. */
    public static Sample of(List<double[]> series) {
        int length = series.getFirst().length;
        int count = series.size();
        double[] mean = new double[length];
        double[] se = new double[length];
        for (int t = 0; t < length; t++) {
            double largest = Double.MIN_NORMAL;
            for (double[] values : series) {
                // Summing differences from the first keeps equal values exact.
                mean[t] += values[t] / count - series.getFirst()[t] / count;
                largest = Math.max(largest, Math.abs(values[t]));
            }
            mean[t] += series.getFirst()[t];
            double squares = 0;
            for (double[] values : series) {
                double deviation = values[t] / largest - mean[t] / largest;
                squares += deviation * deviation;
            }
            se[t] = count < 2 ? 0 : largest * Math.sqrt(squares / count / (count - 1));
        }
        return new Sample(mean, se, count);
    }

    /** The sample of both sets of series, by Chan, Golub and LeVeque's update. */
    public Sample with(Sample other) {
        double n = count, m = other.count, pairs = (n + m) * (n + m - 1);
        double[] bothMean = new double[mean.length], bothSe = new double[mean.length];
        for (int t = 0; t < mean.length; t++) {
            double gap = other.mean[t] - mean[t];
            bothMean[t] = mean[t] + gap * (m / (n + m));
            double within =
                    Math.hypot(se[t] * Math.sqrt(n * (n - 1) / pairs), other.se[t] * Math.sqrt(m * (m - 1) / pairs));
            bothSe[t] = Math.hypot(within, gap * Math.sqrt(n * m / (n + m) / pairs));
        }
        return new Sample(bothMean, bothSe, count + other.count);
    }
}
