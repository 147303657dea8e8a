package dev.onsager.engine.result;

import org.jspecify.annotations.Nullable;

/**
 * The state evolution's values for a scalar series. If some are withheld, the arrays end before the first of those.
 *
 * @param values one a step
 * @param se their error: the spread of independent populations, the bias estimated from smaller ones, and what rows too
 *     rare for the particles could add
 * @param fluctuation the rough size of one trial's deviation from its expectation, at the program's lengths
 * @param atFloor whether a value is only the floor that rounding sets, and stands for 0
 * @param withheld why the later steps have no value; null if all have one
 */
public record PredictedTrack(
        double[] values,
        double[] se,
        double[] fluctuation,
        boolean[] atFloor,
        @Nullable Withheld withheld) {
    /**
     * The steps that the particles, or the limit of large n, cannot give.
     *
     * @param fromStep the first, counted from 1
     * @param toStep the last, which ends the series
     * @param reason names the line, and what would help
     */
    public record Withheld(int fromStep, int toStep, String reason) {}

    /** {@return the length of the series, withheld steps included} */
    public int steps() {
        return withheld == null ? values.length : withheld.toStep();
    }

    /**
     * {@return whether a step has a value}
     *
     * @param index the step's place in the arrays, from 0
     */
    public boolean has(int index) {
        return index >= 0 && index < values.length;
    }
}
