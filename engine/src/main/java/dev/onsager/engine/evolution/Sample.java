package dev.onsager.engine.evolution;

import java.util.List;

/** The mean of independent series, and its standard error, entry by entry. */
public record Sample(double[] mean, double[] se) {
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
        return new Sample(mean, se);
    }
}
