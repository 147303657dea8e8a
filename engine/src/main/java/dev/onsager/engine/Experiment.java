package dev.onsager.engine;

import dev.onsager.engine.evolution.StateEvolution;
import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedStatistic;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Sketch;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.statistic.Recorder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** One run of one plan, from the checks before it allocates to its result. */
final class Experiment {
    /** The state evolution's memory is kept for the next run if it is no more than this. */
    private static final long KEPT_BYTES = 256L << 20;

    /** Unless asked for, a prediction is left out if it would take this long and this many times as long as the trials. */
    private static final double LONG_SECONDS = 15, FAR_LONGER = 10;

    private final JobRunner runner;
    private final Run run;
    private final Program program;
    private final Plan plan;
    private final Options options;
    private final @Nullable StateEvolution evolution;
    private final @Nullable Trials trials;
    private final @Nullable Comparison comparison;

    Experiment(JobRunner runner, Run run, Program program, Plan plan, Options options) {
        this.runner = runner;
        this.run = run;
        this.program = program;
        this.plan = plan;
        this.options = options;
        if (!plan.hasGaussianLimit() && (options.comparison() != null || options.compared() != null)) {
            throw new InvalidProgramException(
                    "a program with a haar matrix can be coupled only to its own state evolution");
        }
        comparison = run == Run.COUPLE ? new Comparison(plan, options.compared()) : null;
        trials = run == Run.PREDICT ? null : new Trials(runner, plan, comparison, options);
        evolution = plan.predictable() ? stateEvolution(plan.forPrediction()) : null;
    }

    Estimate estimate() {
        if (trials == null) {
            var _ = requireEvolution();
        }
        String obstacle = obstacle();
        if (obstacle != null && needsPredictionOf(plan.nodes())) {
            throw requireEvolution().isTooLong()
                    ? new InvalidProgramException(obstacle)
                    : new InsufficientMemoryException(obstacle);
        }
        long predicting = evolution == null || obstacle != null ? 0 : evolution.bytes();
        long simulating = trials == null ? 0 : trials.bytes();
        long peak = predicting <= KEPT_BYTES ? predicting + simulating : Math.max(predicting, simulating);
        return new Estimate(
                trials == null ? Storage.AUTO : trials.storage(),
                Math.min(peak, runner.pool().limit()),
                evolution == null ? 0 : evolution.particles());
    }

    /** What cannot be predicted is withheld, as long as the trials can do without it. */
    @Nullable
    Prediction prediction() {
        if (evolution == null) {
            return null;
        }
        estimate();
        String obstacle = obstacle();
        if (obstacle != null) {
            return withheld(new Prediction(0, Map.of(), Map.of(), List.of(), 0, null, null, null), plan, obstacle);
        }
        Prediction own = predict(plan.forPrediction(), evolution);
        return comparison == null ? own : comparison.complete(own, runner, choices(false));
    }

    Sketch sketch() {
        estimate();
        return requireEvolution().sketch();
    }

    List<Trial> trials(@Nullable Prediction prediction, int first, int count) {
        return trials == null
                ? List.of()
                : trials.run(
                        prediction, first, count, share -> options.progress().update("trials", share));
    }

    Result run() {
        estimate();
        long start = System.nanoTime();
        Prediction prediction = prediction();
        if (trials != null && runner.pool().inThisRun() > KEPT_BYTES) {
            runner.pool().freeIdle();
        }
        long predicted = System.nanoTime();
        Summary summary = new Summary(runner, comparison, plan, prediction);
        for (int done = 0, all = options.trials(); trials != null && done < all; ) {
            int before = done, count = Math.min(summary.tally.groupSize(), all - done);
            DoubleConsumer progress = share -> options.progress().update("trials", (before + share * count) / all);
            trials.run(prediction, done, count, progress).forEach(summary.tally::add);
            done += count;
        }
        return result(summary, new Result.Seconds((predicted - start) / 1e9, (System.nanoTime() - predicted) / 1e9));
    }

    Result summarise(@Nullable Prediction prediction, Iterable<Trial> done) {
        Summary summary = new Summary(runner, comparison, plan, prediction);
        done.forEach(summary.tally::add);
        return result(summary, new Result.Seconds(0, 0));
    }

    private StateEvolution stateEvolution(Plan part) {

        boolean isLong = part.products().values().stream().anyMatch(products -> products.size() > Sigma.SHORT_RUN);
        boolean forgets = run != Run.COUPLE
                && options.comparison() == null
                && (options.sigma() == Sigma.AUTO ? isLong : options.sigma() == Sigma.NEEDED);
        return new StateEvolution(runner, part, choices(forgets));
    }

    private StateEvolution.Choices choices(boolean forgets) {
        return new StateEvolution.Choices(
                options.seed(),
                options.particles(),
                forgets,
                options.comparison(),
                share -> options.progress().update("predict", share));
    }

    private StateEvolution requireEvolution() {
        if (evolution == null) {
            throw new InvalidProgramException(
                    "there is no prediction for a loaded matrix with loaded vectors, since they may depend on each other; use simulate");
        }
        return evolution;
    }

    private Result result(Summary summary, Result.Seconds seconds) {
        if (evolution != null && evolution.raisedParticles() && obstacle() == null) {
            summary.note("This program needs at least " + evolution.particles() + " particles, so it has those and not "
                    + options.particles() + ".");
        }
        return summary.result(program.parameters(), options, trials == null ? null : trials.storage(), seconds);
    }

    /** Why the state evolution is not to be run; null if it is. */
    private @Nullable String obstacle() {
        if (evolution == null) {
            return null;
        }
        if (evolution.isTooLong()) {
            return Recall.TOO_LONG;
        }
        long limit = runner.pool().limit();
        String subject = "the state evolution with " + evolution.particles() + " particles ";
        if (trials != null
                && options.particles() == 0
                && evolution.seconds() > Math.max(LONG_SECONDS, FAR_LONGER * trials.seconds())
                && !needsPredictionOf(plan.nodes())) {
            return subject + "would take about " + duration(evolution.seconds())
                    + ", far longer than the simulation; give --particles to ask for it";
        }
        return evolution.leastBytes() <= limit
                ? null
                : subject + "needs " + MemoryPool.format(evolution.leastBytes()) + " of memory, but "
                        + MemoryPool.format(limit) + " is available; "
                        + adviceOnMemory(evolution.particlesWithin(limit));
    }

    private static String adviceOnMemory(long particles) {
        return particles > 0
                ? "use fewer particles, such as " + particles
                : "no number of particles would fit, so use fewer steps, smaller sizes or more memory";
    }

    private static String duration(double seconds) {
        return seconds < 120
                ? Math.round(seconds) + " seconds"
                : seconds < 7200 ? Math.round(seconds / 60) + " minutes" : Math.round(seconds / 3600) + " hours";
    }

    private Prediction predict(Plan part, StateEvolution ofPart) {
        try {
            return ofPart.predict();
        } catch (StepFailure failure) {
            Plan rest = part.without(failure.node());
            Set<Node> kept = new HashSet<>(rest.nodes());
            if (needsPredictionOf(
                    part.nodes().stream().filter(node -> !kept.contains(node)).toList())) {
                throw failure;
            }
            return withheld(
                    predict(rest, stateEvolution(rest)),
                    part,
                    Graph.of(program).placeOf(failure.node()).describe(String.valueOf(failure.getMessage())));
        }
    }

    /** Products are numbered in order, so losing one also loses the b of every later one. */
    private boolean needsPredictionOf(List<Node> lost) {
        int first =
                lost.stream().filter(Plan::multiplies).mapToInt(Node::id).min().orElse(Integer.MAX_VALUE);
        return run == Run.PREDICT
                || plan.nodes().stream()
                        .anyMatch(node -> node.id() >= first && (run == Run.COUPLE || Plan.needsPrediction(node)));
    }

    /** Extends a prediction to all the series of a larger plan. */
    private static Prediction withheld(Prediction known, Plan whole, String reason) {
        Map<String, PredictedTrack> tracks = new LinkedHashMap<>();
        whole.scalarTracks().forEach((name, nodes) -> {
            PredictedTrack track = known.tracks()
                    .getOrDefault(
                            name,
                            new PredictedTrack(new double[0], new double[0], new double[0], new boolean[0], null));
            tracks.put(
                    name,
                    new PredictedTrack(
                            track.values(),
                            track.se(),
                            track.fluctuation(),
                            track.atFloor(),
                            after(track.values().length, nodes.size(), track.withheld(), reason)));
        });
        Map<String, PredictedStatistic> statistics = new LinkedHashMap<>();
        whole.statistics().forEach((title, steps) -> {
            PredictedStatistic part = Objects.requireNonNullElse(
                            known.statistics(), Map.<String, PredictedStatistic>of())
                    .getOrDefault(title, new PredictedStatistic(new double[0], new double[0], null));
            long given = steps.stream()
                    .filter(step -> Recorder.size(step.kind(), step.position()) < part.values().length)
                    .count();
            statistics.put(
                    title,
                    new PredictedStatistic(
                            part.values(), part.se(), after((int) given, steps.size(), part.withheld(), reason)));
        });
        return new Prediction(
                known.particles(),
                tracks,
                known.evolution(),
                known.responses(),
                known.couplingNoise(),
                known.mismatch(),
                known.unrolled(),
                statistics.isEmpty() ? null : statistics);
    }

    /** The steps after the given ones, with the reason that they had if any; null if there are none. */
    private static PredictedTrack.@Nullable Withheld after(
            int given, int steps, PredictedTrack.@Nullable Withheld earlier, String reason) {
        return given == steps
                ? null
                : new PredictedTrack.Withheld(given + 1, steps, earlier == null ? reason : earlier.reason());
    }
}
