package dev.onsager.engine.result;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The law of a vector's entries, at each step of a series.
 *
 * @param steps the length of the series
 * @param predicted the state evolution's laws, for the steps that are not withheld; null if there is none
 * @param withheld why the later steps have no prediction; null if all have one
 * @param simulated the laws in the trials, with each quantile averaged over them; null without trials
 */
public record Distribution(
        int steps,
        @Nullable List<Law> predicted,
        PredictedTrack.@Nullable Withheld withheld,
        @Nullable List<Law> simulated) {
    private static final int PARTS = 200;

    /**
     * A value that many entries take exactly. One with less than 1% of them may be missed, and so may one
     * whose place or share varies much from trial to trial.
     *
     * @param value that value
     * @param mass the share of the entries that take it
     * @param massSe the error of that share; null for one trial
     * @param below the share of the entries that are smaller
     */
    public record Atom(double value, double mass, @Nullable Double massSe, double below) {}

    /**
     * The law at one step.
     *
     * @param quantiles one for each of {@link #levels}
     * @param se their errors; null for one trial
     * @param atoms in rising order
     */
    public record Law(double[] quantiles, double @Nullable [] se, List<Atom> atoms) {}

    /** {@return the levels of the quantiles: 0.005, 0.01 and so on to 0.995} */
    public static double[] levels() {
        return IntStream.range(1, PARTS).mapToDouble(i -> (double) i / PARTS).toArray();
    }

    /**
     * {@return the state evolution's law at a step; null if there is none}
     *
     * @param index the step, from 0
     */
    public @Nullable Law predicted(int index) {
        return predicted == null || index >= predicted.size() ? null : predicted.get(index);
    }

    /**
     * {@return the trials' law at a step; null without trials}
     *
     * @param index the step, from 0
     */
    public @Nullable Law simulated(int index) {
        return simulated == null ? null : simulated.get(index);
    }
}
