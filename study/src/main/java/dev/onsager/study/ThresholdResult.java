package dev.onsager.study;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a condition changes.
 *
 * @param parameter the parameter that was varied
 * @param threshold the middle of the bracket
 * @param error the next two, and at a set horizon also half the bracket's width
 * @param particleError how far beyond the bracket the prediction's own error leaves the condition open
 * @param horizonError the allowance for the distance to the threshold after infinitely many steps; 0 if unchecked
 * @param bracket the values between which the condition changes; in the limit, they are the horizon's error away
 * @param holdsBelow whether the condition holds below the threshold, or else above it
 * @param inLimit whether this is the limit of many steps, or else the threshold at the program's own horizon
 * @param longer the longest horizon that was tried; null if the program has no horizon parameter
 * @param particles the particles of the predictions that the threshold comes from
 * @param evaluations the number of predictions made
 * @param notes sentences on what a reader should know
 */
public record ThresholdResult(
        String parameter,
        double threshold,
        double error,
        double particleError,
        double horizonError,
        Bracket bracket,
        boolean holdsBelow,
        boolean inLimit,
        @Nullable Longer longer,
        long particles,
        int evaluations,
        List<String> notes) {

    /** {@return "below" or "above": the side of the threshold on which the condition holds} */
    public String side() {
        return holdsBelow ? "below" : "above";
    }

    /**
     * Two values of the parameter.
     *
     * @param low the smaller
     * @param high the larger
     */
    public record Bracket(double low, double high) {
        /** {@return the value halfway} */
        public double middle() {
            return low + width() / 2;
        }

        /** {@return the distance between the two} */
        public double width() {
            return high - low;
        }
    }

    /**
     * The same search with more steps.
     *
     * @param horizon the parameter that counts the steps
     * @param steps its longer value
     * @param bracket where the condition changes then; null if that is outside the interval
     */
    public record Longer(
            String horizon, double steps, @Nullable Bracket bracket) {}
}
