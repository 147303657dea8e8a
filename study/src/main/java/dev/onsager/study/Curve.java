package dev.onsager.study;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A track's last predicted value as a function of one parameter. Each value is computed once. */
final class Curve {
    /** A value this many standard errors from the level is on its side for any particles. */
    private static final double CLEAR = 3;

    /**
     * One prediction.
     *
     * @param scale the track's largest magnitude over the steps
     * @param failure why the prediction stopped early, if it did; the value is then the last before that
     */
    record Sample(
            double value,
            double scale,
            boolean holds,
            boolean clear,
            @Nullable String failure) {}

    final NavigableMap<Double, Sample> samples = new TreeMap<>();

    private final Onsager engine;
    private final Family family;
    private final String parameter;
    private final Condition where;
    private final Options options;
    private final Runnable afterPrediction;

    Curve(Onsager engine, Family family, Threshold search, Options options, Runnable afterPrediction) {
        this.engine = engine;
        this.family = family;
        this.parameter = search.over().name();
        this.where = search.where();
        this.options = options;
        this.afterPrediction = afterPrediction;
    }

    Sample at(double x) {
        Sample sample = samples.get(x);
        if (sample == null) {
            sample = predict(x);
            samples.put(x, sample);
            afterPrediction.run();
        }
        return sample;
    }

    private Sample predict(double x) {
        try {
            return sample(x, family.use(Map.of(parameter, x), program -> engine.predict(program, options)), null);
        } catch (NumericalFailure failure) {
            // One side of a stability threshold overflows, and its last finite value shows which side that is.
            Result before = failure.before();
            PredictedTrack track = before == null ? null : predicted(before);
            if (before == null || track == null || track.values().length < 2) {
                throw failure;
            }
            return sample(x, before, failure.getMessage());
        }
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
            throw new StudyException("at " + parameter + "=" + Decimals.brief(x) + ", the prediction of "
                    + where.track() + " is withheld from step " + withheld.fromStep() + " (" + withheld.reason() + ")");
        }
        if (track == null || track.values().length == 0) {
            throw new StudyException("the program predicts no scalar track '" + where.track() + "'; it has "
                    + result.tracks().keySet());
        }
        int last = track.values().length - 1;
        double value = track.values()[last];
        boolean atFloor = track.atFloor()[last];
        if (atFloor && Math.abs(where.level()) <= Math.abs(value)) {
            throw new StudyException("the level in " + where + " is below the prediction's floor: at " + parameter + "="
                    + Decimals.brief(x) + ", " + where.track() + " stops at " + Decimals.brief(value)
                    + ", which stands for 0. Choose a level well above that");
        }
        // A value within its error of 0 stands for 0, whatever rare rows might add to it.
        boolean isZero = atFloor || Math.abs(value) < Math.min(track.se()[last], Math.abs(where.level()));
        return new Sample(
                value,
                Arrays.stream(track.values()).map(Math::abs).max().orElseThrow(),
                where.holds(value),
                isZero || failure != null || Math.abs(value - where.level()) >= CLEAR * track.se()[last],
                failure);
    }
}
