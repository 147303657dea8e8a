package dev.onsager.engine;

import dev.onsager.engine.bounds.Theorems;
import dev.onsager.engine.evolution.Sample;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Track;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sets trials beside their prediction, and says what a reader should know about the two. */
final class Summary {
    /** A simulation may stray by this many combined standard errors. */
    private static final double ERRORS = 4;

    /** On top of that, by this many times √t of what independent entries would give, as the method spreads noise. */
    private static final double FLUCTUATIONS = 10;

    /** The state evolution resolves a series to about this share of its largest value. */
    private static final double RESOLUTION = 1e-7;

    /** The prediction's error is visible in ‖X − Y‖ from this share on. */
    private static final double VISIBLE = 0.3;

    final Map<String, Track> tracks = new LinkedHashMap<>();
    final Map<String, CouplingError> coupling = new LinkedHashMap<>();
    final List<String> notes = new ArrayList<>();
    final @Nullable Bounds bounds;

    private final List<Trial> trials;

    Summary(Run run, Plan plan, @Nullable Prediction prediction, List<Trial> trials, @Nullable Lipschitz lipschitz) {
        this.trials = trials;
        if (prediction == null) {
            notes.add("There is no prediction: a loaded matrix and loaded vectors may depend on each other.");
        }
        plan.tracks().forEach((name, values) -> {
            if (!values.getFirst().isVector()) {
                tracks.put(
                        name,
                        track(
                                name,
                                prediction == null ? null : prediction.tracks().get(name)));
            } else if (run == Run.COUPLE) {
                coupling.put(name, couplingError(name, values.getFirst().length()));
            }
        });
        bounds = run == Run.COUPLE && prediction != null
                ? new Theorems(plan, prediction).bounds(trials, lipschitz)
                : null;
        if (run == Run.COUPLE && prediction != null) {
            noteOnCoupling(prediction);
        }
    }

    private Track track(String name, @Nullable PredictedTrack predicted) {
        for (int t = 0; predicted != null && t < predicted.atFloor().length; t++) {
            if (predicted.atFloor()[t]) {
                notes.add("From step " + (t + 1) + ", the predicted " + name
                        + " is at the floor of the state evolution: read it as 0.");
                break;
            }
        }
        if (trials.isEmpty()) {
            return new Track(predicted, null, null, 0);
        }
        Sample sample = Sample.of(trials.stream()
                .map(trial -> Objects.requireNonNull(trial.scalars().get(name)))
                .toList());
        int leavesAt = predicted == null ? 0 : departure(name, predicted, sample);
        return new Track(predicted, sample.mean(), trials.size() > 1 ? sample.se() : null, leavesAt);
    }

    private int departure(String name, PredictedTrack predicted, Sample simulated) {
        double[] values = predicted.values();
        double largest = Arrays.stream(values).map(Math::abs).max().orElse(0);
        // Averaging over trials shrinks the fluctuation, but not the finite-size bias.
        double averaging = Math.max(1 / Math.sqrt(trials.size()), 0.25);
        for (int t = 0; t < values.length; t++) {
            double allowed = ERRORS * Math.hypot(predicted.se()[t], simulated.se()[t])
                    + FLUCTUATIONS * Math.sqrt(t + 1.0) * predicted.fluctuation()[t] * averaging
                    + RESOLUTION * largest
                    + (predicted.atFloor()[t] ? values[t] : 0);
            if (Math.abs(simulated.mean()[t] - values[t]) > allowed) {
                notes.add(String.format(
                        Locale.ROOT,
                        "The simulated %s leaves its prediction at step %d (%.4g against %.4g), beyond both errors and the finite-size scale.",
                        name,
                        t + 1,
                        simulated.mean()[t],
                        values[t]));
                return t + 1;
            }
        }
        return 0;
    }

    private CouplingError couplingError(String name, long length) {
        Sample squares = Sample.of(trials.stream()
                .map(trial -> Objects.requireNonNull(trial.squaredErrors().get(name)))
                .map(steps -> Coordinates.append(steps, Arrays.stream(steps).sum()))
                .toList());
        int steps = squares.mean().length - 1;
        double[] error = Arrays.stream(squares.mean()).map(Math::sqrt).toArray();
        double[] se = new double[error.length];
        Arrays.setAll(se, t -> error[t] == 0 ? 0 : squares.se()[t] / (2 * error[t]));
        boolean hasErrors = trials.size() > 1;
        return new CouplingError(
                length,
                Arrays.copyOf(error, steps),
                hasErrors ? Arrays.copyOf(se, steps) : null,
                error[steps],
                hasErrors ? se[steps] : null);
    }

    private void noteOnCoupling(Prediction prediction) {
        double total = coupling.values().stream()
                .mapToDouble(CouplingError::total)
                .max()
                .orElse(0);
        if (coupling.isEmpty()) {
            notes.add("No vector is tracked, so there is no coupling error to show: add track(\"x\", x).");
        } else if (prediction.mismatch() == null && total > 0 && prediction.couplingNoise() > VISIBLE * total) {
            notes.add(String.format(
                    Locale.ROOT,
                    "The prediction's own error, about %.2g, is a visible part of the coupling error: use more than %d particles.",
                    prediction.couplingNoise(),
                    prediction.particles()));
        }
    }
}
