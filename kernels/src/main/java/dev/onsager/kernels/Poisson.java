package dev.onsager.kernels;

/** One Poisson quantile, at any rate. Large rates follow Giles's Algorithm 955 (2016). */
final class Poisson {
    /** Up to this rate, adding probabilities from 0 is the faster way. */
    private static final double SMALL = 32;

    /** Above this rate, the expansion is wrong for fewer than one u in 10¹⁰, and a check would take too long. */
    private static final double HUGE = 1e9;

    /** The least distance of u from 0 and from 1. */
    private static final double EDGE = 0x1p-53;

    private Poisson() {}

    /** Whether {@link PoissonLoops} can find it. Nearer to 1, a sum of probabilities has too few digits. */
    static boolean isOrdinary(double u, double rate) {
        return u >= EDGE && u <= 1 - 1e-6 && rate >= 0 && rate <= SMALL;
    }

    static double quantile(double u, double rate) {
        return quantile(u, rate, normalQuantile(u));
    }

    /** {@code w} is the standard normal quantile of u. */
    static double quantile(double u, double rate, double w) {
        if (!(u >= EDGE && u <= 1 - EDGE && rate >= 0)) {
            return Double.NaN;
        }
        if (rate == 0 || rate == Double.POSITIVE_INFINITY) {
            return rate;
        }
        double k = 0;
        if (rate > SMALL) {
            double root = Math.sqrt(rate), square = w * w;
            double x = rate + root * w + (2 + square) / 6 - w * (2 + square) / (72 * root);
            double doubt = (4 + 2 * square + square * square) / (160 * rate);
            k = Math.max(0, Math.floor(x));
            if (rate > HUGE || (square < 9 && x - k > doubt && k + 1 - x > doubt)) {
                return k;
            }
        }
        while (k > 0 && covers(k - 1, u, rate)) {
            k--;
        }
        while (!covers(k, u, rate)) {
            k++;
        }
        return k;
    }

    /** Whether P(X ≤ k) ≥ u. It sums the tail that lies away from the mean, in which the terms fall. */
    private static boolean covers(double k, double u, double rate) {
        boolean lower = k + 1 < rate;
        double j = lower ? k : k + 1, sum = 0;
        for (double term = probability(j, rate); term > EDGE * sum; j += lower ? -1 : 1) {
            sum += term;
            term *= lower ? j / rate : rate / (j + 1);
        }
        return lower ? sum >= u : sum <= 1 - u;
    }

    /** By Stirling's series from 32 on, with the large terms cancelled in advance. */
    private static double probability(double k, double rate) {
        if (k < SMALL) {
            double product = StrictMath.exp(-rate);
            for (int j = 1; j <= k; j++) {
                product *= rate / j;
            }
            return product;
        }
        double z = 1 / (k * k), series = (1.0 / 12 - z * (1.0 / 360 - z * (1.0 / 1260 - z / 1680))) / k;
        return StrictMath.exp(k - rate - k * StrictMath.log1p((k - rate) / rate) - series) / Math.sqrt(2 * Math.PI * k);
    }

    /** The scalar form of {@link ErrorFunctionLoops#normalQuantile}. */
    private static double normalQuantile(double u) {
        double t = (Math.sqrt(4 - StrictMath.log(4 * u * (1 - u))) - 4.25) / 2.25, sum = 0;
        for (double coefficient : Polynomials.QUANTILE) {
            sum = Lanes.fma(sum, t, coefficient);
        }
        return (2 * u - 1) * sum;
    }
}
