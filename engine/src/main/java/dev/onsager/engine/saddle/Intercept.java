package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Statistics;
import java.util.function.DoubleFunction;

/** Finds the shift c of all rows at which a loss's slopes have mean 0, which is the equation of an intercept. */
final class Intercept {
    /** The search ends when the mean slope is this share of the slopes, or the shift has no more digits. */
    private static final double TOLERANCE = 1e-13;

    private static final int MOST_STEPS = 200;

    /** The latest solution, and the rate at which the mean slope grew near it; the next search starts with both. */
    double value;

    private double rate;

    /** Solves for {@link #value}, and returns the slopes there. They must not fall as the shift grows. */
    Column solve(DoubleFunction<Column> slopesAt) {
        double low = Double.NEGATIVE_INFINITY,
                high = Double.POSITIVE_INFINITY,
                before = Double.NaN,
                meanBefore = Double.NaN;
        double at = value, stride = 0, widthBefore = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MOST_STEPS; step++) {
            Column slopes = slopesAt.apply(at);
            Statistics found = slopes.rows().statistics(slopes);
            double mean = found.mean();
            low = mean < 0 ? at : low;
            high = mean > 0 ? at : high;
            if (Double.isNaN(mean)
                    || (Double.isFinite(mean) && Math.abs(mean) <= TOLERANCE * Math.sqrt(found.meanSquare()))
                    || high - low <= 4 * Math.ulp(at)) {
                value = Double.isNaN(mean) ? 0 : at;
                return slopes;
            }
            slopes.release();
            double secant = (mean - meanBefore) / (at - before);
            rate = secant > 0 && Double.isFinite(secant) ? secant : rate;
            before = at;
            meanBefore = mean;
            double move = rate > 0 && Double.isFinite(mean) ? -mean / rate : -Math.signum(mean);
            if (Double.isFinite(high - low)) {
                // Secants may creep along one end of the bracket, so every third step must have halved it.
                boolean creeps = step % 3 == 0 && high - low > widthBefore / 2;
                widthBefore = step % 3 == 0 ? high - low : widthBefore;
                at = at + move > low && at + move < high && !creeps ? at + move : low / 2 + high / 2;
            } else {
                // Until the sign changes, strides grow steadily, whatever a flat or an exponential slope suggests.
                stride = step < 2
                        ? Math.min(Math.abs(move), 10 * Math.max(1, Math.abs(at)))
                        : Math.clamp(Math.abs(move), 2 * stride, 10 * stride);
                at += Math.copySign(Math.max(stride, Math.ulp(at)), -mean);
            }
        }
        throw Unsolvable.illPosed("has no best intercept");
    }
}
