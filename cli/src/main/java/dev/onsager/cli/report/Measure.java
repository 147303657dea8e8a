package dev.onsager.cli.report;

import dev.onsager.cli.format.Text;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.study.SweepResult.Point;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One number from each point of a sweep: the last value of a track, or the total coupling error of a vector. */
record Measure(Kind kind, String name) {
    enum Kind {
        PREDICTED,
        SIMULATED,
        COUPLING
    }

    /** A value, which is NaN where the point has none, and its error, if it has one. */
    record Reading(double value, @Nullable Double error) {
        static final Reading NONE = new Reading(Double.NaN, null);

        static Reading last(double @Nullable [] values, double @Nullable [] errors) {
            return values == null || values.length == 0
                    ? NONE
                    : new Reading(values[values.length - 1], errors == null ? null : errors[values.length - 1]);
        }

        String describe() {
            return Double.isNaN(value)
                    ? ""
                    : error == null ? Text.value(value) : Text.value(value, error) + " ± " + Text.error(error);
        }

        double errorOrZero() {
            return error == null ? 0 : error;
        }
    }

    String label() {
        return kind == Kind.COUPLING ? "‖X − Y‖ of " + name : Text.name(kind) + " " + name;
    }

    Reading at(Point point) {
        Result result = point.result();
        if (result == null) {
            return Reading.NONE;
        }
        if (kind == Kind.COUPLING) {
            CouplingError coupling = result.coupling().get(name);
            return coupling == null ? Reading.NONE : new Reading(coupling.total(), coupling.totalSe());
        }
        Track track = result.tracks().get(name);
        if (track == null) {
            return Reading.NONE;
        }
        if (kind == Kind.SIMULATED) {
            return Reading.last(track.simulated(), track.simulatedSe());
        }
        PredictedTrack predicted = track.predicted();
        return predicted == null || predicted.withheld() != null
                ? Reading.NONE
                : Reading.last(predicted.values(), predicted.se());
    }

    /** Whether the value is only the prediction's floor, and stands for 0. */
    boolean isAtFloor(Point point) {
        Result result = point.result();
        Track track = result == null ? null : result.tracks().get(name);
        PredictedTrack predicted = track == null || kind != Kind.PREDICTED ? null : track.predicted();
        return predicted != null
                && predicted.has(predicted.steps() - 1)
                && predicted.atFloor()[predicted.atFloor().length - 1];
    }

    boolean occursIn(List<Point> points) {
        return points.stream().anyMatch(point -> !Double.isNaN(at(point).value()));
    }

    Curve along(List<Point> points, ToDoubleFunction<Point> x) {
        List<Reading> readings = points.stream().map(this::at).toList();
        return new Curve(
                points.stream().mapToDouble(x).toArray(),
                readings.stream().mapToDouble(Reading::value).toArray(),
                readings.stream().mapToDouble(Reading::errorOrZero).toArray());
    }
}
