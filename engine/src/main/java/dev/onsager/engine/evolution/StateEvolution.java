package dev.onsager.engine.evolution;

import dev.onsager.engine.evolution.Fluctuations.Probe;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedStatistic;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Sketch;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a program on independent populations, and turns them into a prediction with its errors. */
public final class StateEvolution {
    /**
     * Where an Onsager term depends on products that are nearly dependent, Σ gets this squared share of its diagonal
     * added. Without it, b spreads over them all, and the method loses the memory term that keeps it stable.
     */
    private static final double RIDGE = 1e-6;

    /**
     * A sketch has one try, so it always has a ridge, as small as keeps repeated operands apart: with all columns, and
     * with the few of a population that forgets.
     */
    private static final double SKETCH_RIDGE = 1e-8, FORGETTING_RIDGE = 1e-10;

    /**
     * What the user chose.
     *
     * @param particles 0 to choose them from the program
     * @param forgets whether to compute only the entries of Σ that are needed, if the program allows
     * @param comparison a comparison process to follow as well
     */
    public record Choices(
            long seed,
            long particles,
            boolean forgets,
            @Nullable Map<String, Evolution> comparison,
            DoubleConsumer progress) {
        public Choices following(Map<String, Evolution> other) {
            return new Choices(seed, particles, forgets, other, progress);
        }
    }

    private final JobRunner runner;
    private final Plan plan;
    private final Choices choices;

    private final Sizing first;

    public StateEvolution(JobRunner runner, Plan plan, Choices choices) {
        this.runner = runner;
        this.plan = plan;
        this.choices = choices;
        first = Sizing.of(plan, choices.particles(), choices.forgets() ? Recall.of(plan) : null);

        plan.products().forEach((direction, products) -> {
            Map<String, Evolution> imposed = choices.comparison();
            Evolution evolution = imposed == null ? null : imposed.get(direction.name());
            if (evolution != null && !evolution.hasSigma()) {
                throw new InvalidProgramException("the comparison process needs all of Σ; predict it with Sigma.WHOLE");
            }
            if (imposed != null && (evolution == null || evolution.steps() < products.size())) {
                throw new InvalidProgramException("the comparison process needs " + products.size() + " steps for "
                        + direction.name() + ", but has " + (evolution == null ? 0 : evolution.steps()));
            }
        });
    }

    /** The particles that it starts with. */
    public long particles() {
        return first.particles();
    }

    /** The peak memory with those. */
    public long bytes() {
        long one = leastBytes(), pilot = first.bytes(plan, first.eachPilot());
        return runner.width(first.populations() + first.pilots(), one) * (one + (pilot == one ? 0 : pilot));
    }

    /** The least memory that it can run in. */
    public long leastBytes() {
        return first.bytes(plan, first.each());
    }

    /** A number of particles with which it would fit in some memory; 0 if there is none. */
    public long particlesWithin(long limit) {
        for (long fewer = Long.highestOneBit(first.particles()); fewer > 0; fewer /= 2) {
            Sizing sizing = Sizing.of(plan, fewer, first.recall());
            if (sizing.bytes(plan, sizing.each()) <= limit) {
                return Math.max(fewer, sizing.particles());
            }
        }
        return 0;
    }

    /** Whether it would have to remember more products than it can. */
    public boolean isTooLong() {
        return first.recall() == null && plan.productCount() > Graph.MAX_REMEMBERED;
    }

    /** A rough time on two cores. */
    public double seconds() {
        return first.seconds(plan);
    }

    /** Whether the requested particles were too few. */
    public boolean raisedParticles() {
        return choices.particles() > 0 && first.each() > Math.ceilDiv(choices.particles(), first.populations());
    }

    /** The tracks on a single population, with no errors and no checks. */
    public Sketch sketch() {
        Sizing sizing = first.alone(plan, choices.particles());
        boolean fitsTerms = plan.nodes().stream().anyMatch(Plan::isDebiased);
        double ridge = !fitsTerms ? 0 : sizing.recall() == null ? SKETCH_RIDGE : FORGETTING_RIDGE;
        Outcome outcome =
                run(sizing, List.of(Setting.main(sizing, 0, ridge).strictly())).getFirst();
        Map<String, double[]> tracks = new LinkedHashMap<>();
        plan.scalarTracks().forEach((name, values) -> tracks.put(name, outcome.series(values)));
        return new Sketch(sizing.each(), sizing.seconds(plan), tracks, null);
    }

    /** What a comparison process needs: Σ, b and the tracks' plain values, while following the chosen process if any. */
    public Prediction process() {
        Map<String, Evolution> imposed = choices.comparison();
        DoubleFunction<List<Outcome>> withRidge = ridge -> run(
                first,
                main(first, ridge)
                        .map(setting -> imposed == null ? setting : setting.following(imposed))
                        .toList());
        List<Outcome> plain = withRidge.apply(0);
        List<Outcome> outcomes = plain.stream().anyMatch(Outcome::singular) ? withRidge.apply(RIDGE) : plain;
        Pooling pooling = runner.compute(
                pad -> imposed == null ? new Pooling(pad, plan, outcomes).judged() : new Pooling(pad, plan, outcomes));
        Map<String, PredictedTrack> tracks = new LinkedHashMap<>();
        plan.scalarTracks().forEach((name, values) -> {
            Sample sample = Sample.of(
                    outcomes.stream().map(outcome -> outcome.series(values)).toList());
            tracks.put(
                    name,
                    new PredictedTrack(
                            sample.mean(), sample.se(), new double[values.size()], new boolean[values.size()], null));
        });
        return new Prediction(
                first.particles(), tracks, pooling.evolution, List.of(), pooling.couplingNoise(), null, null, null);
    }

    public Prediction predict() {
        try {
            return predict(first);
        } catch (StepFailure failure) {
            // Columns matched to all earlier operands resolve Onsager terms that reused ones cannot.
            if (first.recall() == null
                    || !Pooling.isUndetermined(failure)
                    || plan.productCount() > Graph.MAX_REMEMBERED) {
                throw failure;
            }
            return predict(Sizing.of(plan, choices.particles(), null));
        }
    }

    private Prediction predict(Sizing start) {
        for (Sizing sizing = start; ; ) {
            Survey survey = survey(sizing, 0);
            Tails tails = new Tails(plan, survey.main(), sizing);
            Sizing larger = tails.wantsMore() && choices.particles() == 0 ? sizing.raised(plan) : null;
            if (larger == null
                    || larger.bytes(plan, larger.each()) > runner.pool().limit()) {
                return prediction(sizing, survey, tails);
            }
            sizing = larger;
        }
    }

    private Prediction prediction(Sizing sizing, Survey survey, Tails tails) {
        double ridge = survey.main().stream().anyMatch(Outcome::singular) ? RIDGE : 0;
        Survey ridged = ridge > 0 ? survey(sizing, ridge) : survey;
        Pooling pooling = runner.compute(pad -> new Pooling(pad, plan, ridged.main()).judged());
        Fluctuations fluctuations = new Fluctuations(plan, survey.main(), sizing.particles());
        fluctuations.probe(probes -> run(
                sizing,
                probes.stream().map(probe -> Setting.pilot(sizing, 0, 0, probe)).toList()));
        Verdicts verdicts = new Verdicts(survey, ridged, tails, fluctuations);
        Map<String, PredictedTrack> tracks = new LinkedHashMap<>();
        plan.scalarTracks().forEach((name, values) -> tracks.put(name, verdicts.track(values)));
        Map<String, PredictedStatistic> statistics = new LinkedHashMap<>();
        plan.statistics().forEach((title, series) -> statistics.put(title, verdicts.statistic(series)));
        if (tracks.values().stream()
                .flatMapToDouble(track -> Arrays.stream(track.values()))
                .anyMatch(x -> !Double.isFinite(x))) {
            // Too few particles are not the cause, so this run says what is.
            run(sizing, main(sizing, 0).map(Setting::strictly).toList());
        }
        return new Prediction(
                sizing.particles(),
                tracks,
                pooling.evolution,
                responses(survey),
                pooling.couplingNoise(),
                mismatch(sizing, ridge),
                null,
                statistics.isEmpty() ? null : statistics);
    }

    private Prediction.@Nullable Mismatch mismatch(Sizing sizing, double ridge) {
        Map<String, Evolution> imposed = choices.comparison();
        if (imposed == null) {
            return null;
        }
        List<Outcome> outcomes = run(
                sizing,
                main(sizing, ridge).map(setting -> setting.following(imposed)).toList());
        return new Prediction.Mismatch(
                imposed, runner.compute(pad -> new Pooling(pad, plan, outcomes).evolution), null);
    }

    private static List<Prediction.Response> responses(Survey survey) {
        return IntStream.range(0, survey.main().getFirst().responses().size())
                .mapToObj(
                        saddle -> survey.estimate(outcome -> outcome.responses().get(saddle)))
                .map(both -> new Prediction.Response(both.values()[0], both.values()[1], both.se()[0], both.se()[1]))
                .toList();
    }

    private Survey survey(Sizing sizing, double withRidge) {
        Stream<Setting> pilots =
                IntStream.range(0, sizing.pilots()).mapToObj(i -> Setting.pilot(sizing, i, withRidge, Probe.NONE));
        List<Outcome> all =
                run(sizing, Stream.concat(main(sizing, withRidge), pilots).toList());
        return new Survey(all.subList(0, sizing.populations()), all.subList(sizing.populations(), all.size()));
    }

    private static Stream<Setting> main(Sizing sizing, double withRidge) {
        return IntStream.range(0, sizing.populations()).mapToObj(i -> Setting.main(sizing, i, withRidge));
    }

    /** Leaves out the probes that fail. */
    private List<Outcome> run(Sizing sizing, List<Setting> settings) {
        JobRunner.Job<Optional<Outcome>> job = (index, workspace, progress) -> {
            Setting setting = settings.get(index);
            long seed = new SplittableRandom(choices.seed()).nextLong() + setting.number();
            try {
                return Optional.of(Executor.run(
                        plan,
                        workspace,
                        () -> new Population(plan, workspace, setting, new SplittableRandom(seed).split()),
                        share -> progress.accept(sizing.recall() == null ? share * share : share),
                        Population::outcome));
            } catch (StepFailure failure) {
                if (setting.probe().sign() == 0) {
                    throw failure;
                }
                return Optional.empty();
            }
        };
        return runner.run(settings.size(), sizing.bytes(plan, sizing.each()), choices.progress(), job).stream()
                .flatMap(Optional::stream)
                .toList();
    }
}
