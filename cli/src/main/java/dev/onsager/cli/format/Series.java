package dev.onsager.cli.format;

import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Track;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What every format derives from a scalar track. */
final class Series {
    static final String FLOOR_LEGEND = "* at the floor of the prediction's precision: it stands for 0\n";

    private Series() {}

    static String prediction(PredictedTrack predicted, int step) {
        return predicted.has(step)
                ? Text.value(predicted.values()[step], predicted.se()[step]) + (isAtFloor(predicted, step) ? "*" : "")
                : Text.WITHHELD;
    }

    /** One trial has no standard error, so its digits follow the fluctuation that the prediction expects. */
    static String simulation(Track track, int step) {
        double[] errors = track.simulatedSe();
        PredictedTrack predicted = track.predicted();
        double error = errors != null
                ? errors[step]
                : predicted != null && predicted.has(step) ? predicted.fluctuation()[step] : 0;
        return Text.value(Objects.requireNonNull(track.simulated())[step], error);
    }

    static boolean isAtFloor(PredictedTrack predicted, int step) {
        return predicted.has(step) && predicted.atFloor()[step];
    }

    /** An error or a deviation; empty for a withheld step, where the array has ended. */
    static String error(double[] errors, int step) {
        return step < errors.length ? Text.error(errors[step]) : "";
    }

    static int steps(Track track) {
        double[] simulated = track.simulated();
        PredictedTrack predicted = track.predicted();
        return simulated != null ? simulated.length : predicted != null ? predicted.steps() : 0;
    }

    /** Simulated minus predicted, where there are both. */
    static double @Nullable [] deviation(Track track) {
        double[] simulated = track.simulated();
        PredictedTrack predicted = track.predicted();
        if (simulated == null || predicted == null) {
            return null;
        }
        double[] deviation = new double[predicted.values().length];
        Arrays.setAll(deviation, t -> simulated[t] - predicted.values()[t]);
        return deviation;
    }
}
