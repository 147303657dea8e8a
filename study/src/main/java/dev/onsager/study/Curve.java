package dev.onsager.study;

import static dev.onsager.study.Decimals.brief;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Sketch;
import dev.onsager.engine.result.Track;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A track's last predicted value as a function of one parameter. Each value is computed once. */
final class Curve {
    /** A value this many standard errors from the level is on its side for any particles. */
    static final double CLEAR = 3;

    /** A prediction resolves distances to about 1e-8 of their scale; values up to ten times that may be its floor. */
    private static final double NEAR_FLOOR = 1e-7;

    /**
     * One prediction.
     *
     * @param series the track's values
     * @param failure why the prediction stopped early, if it did; the series then ends before that
     */
    record Sample(
            double[] series,
            boolean holds,
            boolean clear,
            @Nullable String failure) {
        double value() {
            return series[series.length - 1];
        }
    }

    final NavigableMap<Double, Sample> samples = new TreeMap<>();

    private final Onsager engine;
    private final Family family;
    private final Interval over;
    private final Condition where;
    private final Options options;
    private final boolean sketches;
    private final Runnable afterPrediction;
    private @Nullable Sketch latest;

    /** {@code sketches} is whether to predict with a single population, unchecked and without errors. */
    Curve(
            Onsager engine,
            Family family,
            Threshold search,
            Options options,
            boolean sketches,
            Runnable afterPrediction) {
        this.engine = engine;
        this.family = family;
        this.over = search.over();
        this.where = search.where();
        this.options = options;
        this.sketches = sketches;
        this.afterPrediction = afterPrediction;
    }

    Sample at(double x) {
        Sample sample = samples.get(x);
        if (sample == null) {
            sample = sketches ? sketch(x) : predict(x);
            samples.put(x, sample);
            afterPrediction.run();
        }
        return sample;
    }

    boolean endsDiffer() {
        return at(over.low()).holds() != at(over.high()).holds();
    }

    Sketch latestSketch() {
        return Objects.requireNonNull(latest);
    }

    /** The note on predictions that overflowed, if some did. */
    Optional<String> failures() {
        return samples.entrySet().stream()
                .filter(entry -> entry.getValue().failure() != null)
                .findFirst()
                .map(entry -> "The prediction stopped early at " + place(entry.getKey()) + " ("
                        + entry.getValue().failure() + "). Wherever it did, the last value before that was used.");
    }

    /** The refusal of an interval whose ends are on the same side. */
    StudyException sameEnds(String advice) {
        Sample low = at(over.low()), high = at(over.high());
        Sample least = Math.abs(low.value()) < Math.abs(high.value()) ? low : high;
        String found = "the ends do not differ: " + where + " holds at " + (low.holds() ? "both" : "neither") + ", as "
                + where.track() + " ends at " + brief(low.value()) + " for " + place(over.low()) + " and at "
                + brief(high.value()) + " for " + place(over.high()) + ". ";
        double smallest = Math.abs(least.value());
        double scale = Arrays.stream(least.series()).map(Math::abs).max().orElseThrow();
        return new StudyException(
                smallest <= NEAR_FLOOR * scale && Math.abs(where.level()) <= smallest
                        ? found
                                + "The level may be below the prediction's floor, since distances are resolved to about 1e-8 of"
                                + " their scale; choose one well above " + brief(smallest)
                        : found + advice);
    }

    private Sample sketch(double x) {
        latest = family.use(Map.of(over.name(), x), program -> engine.sketch(program, options));
        double[] series = latest.tracks().get(where.track());
        // The whole prediction says what is wrong.
        return series == null || (latest.failure() != null && series.length < 2)
                ? predict(x)
                : new Sample(series, where.holds(series[series.length - 1]), true, latest.failure());
    }

    private Sample predict(double x) {
        try {
            return sample(x, family.use(Map.of(over.name(), x), program -> engine.predict(program, options)), null);
        } catch (NumericalFailure failure) {
            // One side of a stability threshold overflows, and its last finite value shows which side that is.
            Result before = failure.before();
            PredictedTrack track = before == null ? null : predicted(before);
            if (before == null || track == null || track.values().length < 2) {
                throw failure.within("at " + place(x) + ", " + bracketSoFar(x) + ": ");
            }
            return sample(x, before, failure.getMessage());
        }
    }

    private String bracketSoFar(double x) {
        Map.Entry<Double, Sample> below = samples.lowerEntry(x), above = samples.higherEntry(x);
        return below != null
                        && above != null
                        && below.getValue().holds() != above.getValue().holds()
                ? "with the threshold so far between " + brief(below.getKey()) + " and " + brief(above.getKey())
                : "with the bracket still " + brief(over.low()) + " to " + brief(over.high());
    }

    private String place(double x) {
        return over.name() + "=" + brief(x);
    }

    private @Nullable PredictedTrack predicted(Result result) {
        Track track = result.tracks().get(where.track());
        return track == null ? null : track.predicted();
    }

    private Sample sample(double x, Result result, @Nullable String failure) {
        PredictedTrack track = predicted(result);
        PredictedTrack.Withheld withheld = track == null ? null : track.withheld();
        // On its way to an overflow a method's last steps are often withheld, and those before show the side.
        if (withheld != null && (failure == null || withheld.fromStep() <= 2)) {
            throw new StudyException("at " + place(x) + ", the prediction of " + where.track()
                    + " is withheld from step " + withheld.fromStep() + " (" + withheld.reason() + ")");
        }
        if (track == null || track.values().length == 0) {
            throw new StudyException("the program predicts no scalar track '" + where.track() + "'; it has "
                    + result.tracks().keySet());
        }
        int last = track.values().length - 1;
        double value = track.values()[last];
        boolean atFloor = track.atFloor()[last];
        if (atFloor && Math.abs(where.level()) <= Math.abs(value)) {
            throw new StudyException(
                    "the level in " + where + " is below the prediction's floor: at " + place(x) + ", " + where.track()
                            + " stops at " + brief(value) + ", which stands for 0. Choose a level well above that");
        }
        // A value within its error of 0 stands for 0, whatever rare rows might add to it.
        boolean isZero = atFloor || Math.abs(value) < Math.min(track.se()[last], Math.abs(where.level()));
        return new Sample(
                track.values(),
                where.holds(value),
                isZero || failure != null || Math.abs(value - where.level()) >= CLEAR * track.se()[last],
                failure);
    }
}
