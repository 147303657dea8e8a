package dev.onsager.engine;

import dev.onsager.engine.bounds.Constants;
import dev.onsager.engine.bounds.FirstOrderForm;
import dev.onsager.engine.bounds.Followed;
import dev.onsager.engine.bounds.Theorems;
import dev.onsager.engine.evolution.Sample;
import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Invariant;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Correlation;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.result.PredictedStatistic;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import dev.onsager.engine.statistic.InnerProducts;
import dev.onsager.engine.statistic.Laws;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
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

    final Tally tally;
    private final JobRunner runner;
    private final @Nullable Comparison comparison;
    private final Plan plan;
    private final @Nullable Prediction prediction;

    private final Map<String, CouplingError> coupling = new LinkedHashMap<>();
    private final Map<String, Correlation> correlations = new LinkedHashMap<>();
    private final Map<String, Distribution> distributions = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    Summary(JobRunner runner, @Nullable Comparison comparison, Plan plan, @Nullable Prediction prediction) {
        this.runner = runner;
        this.comparison = comparison;
        this.plan = plan;
        this.prediction = prediction;
        FirstOrderForm found = comparison == null ? null : comparison.form;
        tally = new Tally(plan, terms -> found == null ? terms : Theorems.squares(found, terms));
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** Call once, after the last trial. */
    Result result(Map<String, Double> parameters, Options options, @Nullable Storage storage, Result.Seconds seconds) {
        if (prediction == null) {
            notes.add("There is no prediction: a loaded matrix and loaded vectors may depend on each other.");
        }
        plan.matrices().stream().filter(matrix -> matrix.given() != null).forEach(this::noteOnLoaded);
        plan.matrices().stream()
                .filter(matrix -> prediction != null && !(matrix.ensemble() instanceof Invariant))
                .forEach(matrix -> notes.add("The prediction is the Gaussian one: it takes " + matrix.name()
                        + " as a Gaussian matrix of the same variance, whatever the law of its entries."));
        Map<String, Track> tracks = new LinkedHashMap<>();
        plan.tracks().forEach((name, values) -> {
            if (!values.getFirst().isVector()) {
                tracks.put(
                        name,
                        track(
                                name,
                                prediction == null ? null : prediction.tracks().get(name)));
            } else if (comparison != null) {
                coupling.put(name, couplingError(name, values.getFirst().length()));
            }
        });
        plan.statistics().values().forEach(this::statistic);
        Bounds bounds = null;
        if (comparison != null && prediction != null) {
            if (comparison.ofOtherSize != null) {
                notes.add("The compared program has other sizes, so only its Σ and b are imposed, and not its drift.");
            }
            noteOnCoupling(prediction);
            bounds = bounds(comparison, prediction, options.lipschitz());
        }
        return new Result(
                parameters,
                options.seed(),
                tally.count(),
                storage,
                prediction,
                tracks,
                correlations,
                distributions,
                coupling,
                bounds,
                notes,
                seconds);
    }

    private Bounds bounds(Comparison process, Prediction predicted, @Nullable Lipschitz given) {
        FirstOrderForm form = process.form;
        if (form == null) {
            return Theorems.none();
        }
        if (tally.boundSquares().isEmpty()) {
            return Theorems.none("the trials were stored without the terms of the bounds");
        }
        Constants constants =
                given == null ? null : Constants.uniform(form.products().size(), given.f(), given.g(), given.m());
        return runner.compute(
                pad -> new Theorems(new Followed(pad, form, predicted, process.compared), tally.boundSquares())
                        .bounds(constants, Objects.requireNonNull(coupling.get(form.track()))));
    }

    private void noteOnLoaded(RandomMatrix matrix) {
        if (prediction != null) {
            notes.add("The prediction is that of a Gaussian matrix with the mean square entry of " + matrix.name()
                    + ", not of the loaded matrix itself.");
        }
        if (tally.count() > 0) {
            notes.add("All trials share the loaded matrix " + matrix.name()
                    + ", so the simulation's error covers the other draws alone.");
        }
    }

    private Track track(String name, @Nullable PredictedTrack predicted) {
        for (int t = 0; predicted != null && t < predicted.atFloor().length; t++) {
            if (predicted.atFloor()[t]) {
                boolean stays = IntStream.range(t, predicted.atFloor().length)
                        .allMatch(step -> predicted.atFloor()[step]);
                notes.add((stays ? "From step " + (t + 1) : "At step " + (t + 1) + ", and wherever else it is marked")
                        + ", the predicted " + name + " is at the floor of the state evolution: read it as 0.");
                break;
            }
        }
        noteOnWithheld(name, predicted == null ? null : predicted.withheld());
        if (tally.count() == 0) {
            return new Track(predicted, null, null, 0);
        }
        Sample sample = tally.scalar(name);
        int leavesAt = predicted == null ? 0 : departure(name, predicted, sample);
        return new Track(predicted, sample.mean(), tally.count() > 1 ? sample.se() : null, leavesAt);
    }

    private void statistic(List<Operation.Track> steps) {
        Operation.Track first = steps.getFirst();
        PredictedStatistic predicted = prediction == null || prediction.statistics() == null
                ? null
                : prediction.statistics().get(first.title());
        PredictedTrack.Withheld withheld = predicted == null ? null : predicted.withheld();
        noteOnWithheld(first.title(), withheld);
        Sample sample = tally.count() == 0 ? null : tally.statistic(first.title());
        double[] se = sample != null && sample.count() > 1 ? sample.se() : null;
        if (first.kind() == Operation.Track.Kind.CORRELATION) {
            correlations.put(
                    first.name(),
                    new Correlation(
                            steps.size(),
                            predicted == null ? null : InnerProducts.unpack(predicted.values()),
                            predicted == null ? null : InnerProducts.unpack(predicted.se()),
                            withheld,
                            sample == null ? null : InnerProducts.unpack(sample.mean()),
                            se == null ? null : InnerProducts.unpack(se)));
        } else {
            distributions.put(
                    first.name(),
                    new Distribution(
                            steps.size(),
                            predicted == null ? null : Laws.of(predicted.values(), predicted.se()),
                            withheld,
                            sample == null ? null : Laws.of(sample.mean(), se)));
        }
    }

    private void noteOnWithheld(String name, PredictedTrack.@Nullable Withheld withheld) {
        if (withheld != null) {
            notes.add("The prediction of " + name + " is withheld"
                    + (withheld.toStep() > 1 ? " from step " + withheld.fromStep() : "") + " (" + withheld.reason()
                    + ").");
        }
    }

    private int departure(String name, PredictedTrack predicted, Sample simulated) {
        double[] values = predicted.values();
        double largest = Arrays.stream(values).map(Math::abs).max().orElse(0);
        // Averaging over trials shrinks the fluctuation, but not the finite-size bias.
        double averaging = Math.max(1 / Math.sqrt(tally.count()), 0.25);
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
        Sample squares = tally.squaredErrors(name);
        int steps = squares.mean().length - 1;
        double[] error = Arrays.stream(squares.mean()).map(Math::sqrt).toArray();
        double[] se = new double[error.length];
        Arrays.setAll(se, t -> error[t] == 0 ? 0 : squares.se()[t] / (2 * error[t]));
        boolean hasErrors = tally.count() > 1;
        return new CouplingError(
                length,
                Arrays.copyOf(error, steps),
                hasErrors ? Arrays.copyOf(se, steps) : null,
                error[steps],
                hasErrors ? se[steps] : null,
                norms(name, steps));
    }

    private CouplingError.@Nullable Norms norms(String name, int steps) {
        Sample squares = tally.squaredNorms(name);
        if (squares == null) {
            return null;
        }
        double[] ofSteps =
                Arrays.stream(squares.mean(), 0, steps).map(Math::sqrt).toArray();
        return new CouplingError.Norms(
                ofSteps, Math.sqrt(Arrays.stream(squares.mean(), 0, steps).sum()), Math.sqrt(squares.mean()[steps]));
    }

    private void noteOnCoupling(Prediction prediction) {
        double total = coupling.values().stream()
                .mapToDouble(CouplingError::total)
                .max()
                .orElse(0);
        Prediction.Unrolled unrolled = prediction.unrolled();
        if (unrolled != null) {
            notes.add(
                    "In the comparison process, up to "
                            + Arrays.stream(unrolled.steps()).max().orElse(0)
                            + " first-order steps stand for each argmin. That the error is then free of the dimension is observed, not proved.");
            if (unrolled.distance() > VISIBLE * total) {
                notes.add(
                        "Those steps converge slowly, or have too few directions on so small a matrix, so part of the coupling error is their distance from the solution.");
            }
        }
        if (!plan.hasGaussianLimit() && !coupling.isEmpty()) {
            notes.add("For a haar matrix, that the error is free of the dimension is observed, not proved.");
        }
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
