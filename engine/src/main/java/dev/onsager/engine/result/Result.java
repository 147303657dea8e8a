package dev.onsager.engine.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run found. Maps keep the program's order, and are empty for the parts that the run does not compute.
 *
 * @param parameters the program's parameters
 * @param seed the seed
 * @param trials the number of trials; 0 for a prediction
 * @param storage how the matrices were held; null without trials
 * @param prediction the state evolution; null if the program has none
 * @param tracks each scalar series
 * @param correlations each correlation
 * @param distributions each distribution
 * @param coupling each vector series' distance from its comparison process
 * @param bounds the theorems' quantities, for a coupled run
 * @param notes sentences on what a reader should know, such as where a simulation leaves its prediction
 * @param seconds the time taken
 */
public record Result(
        Map<String, Double> parameters,
        long seed,
        int trials,
        @Nullable Storage storage,
        @Nullable Prediction prediction,
        Map<String, Track> tracks,
        Map<String, Correlation> correlations,
        Map<String, Distribution> distributions,
        Map<String, CouplingError> coupling,
        @Nullable Bounds bounds,
        List<String> notes,
        Seconds seconds) {

    /**
     * Wall-clock time.
     *
     * @param predict for the state evolution
     * @param trials for all trials together
     */
    public record Seconds(double predict, double trials) {}

    /**
     * {@return one scalar series}
     *
     * @param name its name
     */
    public Track track(String name) {
        Track track = tracks.get(name);
        if (track == null) {
            throw new IllegalArgumentException("no scalar track " + name + "; there are " + tracks.keySet());
        }
        return track;
    }

    /** {@return whether it has a correlation or a distribution} */
    public boolean hasStatistics() {
        return !correlations.isEmpty() || !distributions.isEmpty();
    }
}
