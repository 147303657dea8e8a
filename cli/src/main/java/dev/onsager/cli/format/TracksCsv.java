package dev.onsager.cli.format;

import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.study.Csv;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A single run as a tidy table: one row for each track and step, and the same columns for every command. */
public final class TracksCsv {
    private TracksCsv() {}

    public static void write(Result result, Appendable out) throws IOException {
        try (Csv csv = new Csv(out)) {
            csv.row(
                    "track",
                    "step",
                    "predicted",
                    "predicted_se",
                    "at_floor",
                    "simulated",
                    "simulated_se",
                    "coupling_error",
                    "coupling_error_se");
            for (Map.Entry<String, Track> entry : result.tracks().entrySet()) {
                scalar(csv, entry.getKey(), entry.getValue());
            }
            for (Map.Entry<String, CouplingError> entry : result.coupling().entrySet()) {
                vector(csv, entry.getKey(), entry.getValue());
            }
        }
    }

    private static void scalar(Csv csv, String name, Track track) throws IOException {
        PredictedTrack predicted = track.predicted();
        for (int t = 0; t < Series.steps(track); t++) {
            csv.row(
                    name,
                    t + 1,
                    predicted == null ? null : at(predicted.values(), t),
                    predicted == null ? null : at(predicted.se(), t),
                    (predicted != null && predicted.has(t)) ? predicted.atFloor()[t] : null,
                    at(track.simulated(), t),
                    at(track.simulatedSe(), t),
                    null,
                    null);
        }
    }

    private static void vector(Csv csv, String name, CouplingError coupling) throws IOException {
        for (int t = 0; t < coupling.error().length; t++) {
            csv.row(name, t + 1, null, null, null, null, null, at(coupling.error(), t), at(coupling.errorSe(), t));
        }
    }

    private static @Nullable Double at(double @Nullable [] values, int step) {
        return values == null || step >= values.length || !Double.isFinite(values[step]) ? null : values[step];
    }
}
