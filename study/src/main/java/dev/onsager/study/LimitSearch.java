package dev.onsager.study;

import static dev.onsager.study.Decimals.brief;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.study.Crossings.Crossing;
import dev.onsager.study.ThresholdResult.Bracket;
import dev.onsager.study.ThresholdResult.Longer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A search for the threshold after infinitely many steps. It finds the threshold at horizons that double, until that
 * has stopped moving or its limit can be extrapolated. A prediction whose track crosses the level at some step gives the
 * threshold at that horizon exactly, so one well-aimed prediction serves for each doubling.
 *
 * <p>The predictions are sketches on one population. Near a threshold several populations would part ways, and their
 * mean would follow the slowest.
 */
final class LimitSearch {
    /** The first horizon is at most this, and the last at least the second figure. */
    private static final double SHORT = 30, LONG_ENOUGH = 100;

    /** From the first of these horizons on, the roughness of the crossings may end the search. */
    private static final double ROUGH_FROM = 1500, LONGEST = 50_000;

    private static final long PARTICLES = 1 << 16;

    /** No horizon is tried whose predictions would each take longer than this, on two cores. */
    private static final double MOST_SECONDS = 8;

    /** A prediction is aimed to cross at this share of its horizon. */
    private static final double AIM = 0.85;

    /** A crossing is of use if it takes this many times the steps of the one before, and this share of its horizon. */
    private static final double LATER = 1.5, EARLIEST = 0.5;

    /** Unless the user chose the particles, they are multiplied by this once if their error is above the target. */
    private static final int RAISE = 4;

    /** Extrapolation magnifies the error of a bisection, which therefore goes this much below the tolerance. */
    private static final double FINER = 16;

    /** The error of the particles comes from this many populations, of as many times fewer. */
    private static final int CHECKS = 4;

    /** An end has converged if its last half of steps moved it by less than this share of its distance from the level. */
    private static final double CONVERGED = 1e-3;

    private final Threshold search;
    private final Onsager engine;
    private final Interval over;
    private final double ownSteps;
    private Options options;

    /** The particles' error, and the part of it that is bias. */
    private double particleError, particleBias;

    private final Crossings crossings = new Crossings();

    private final List<String> notes = new ArrayList<>();

    /** The steps between two values of the track; 0 unless a longer horizon only adds values to it. */
    private double stepsPerValue;

    /** A horizon at which a crossing was found, with the time of a prediction there. */
    private record Stage(Curve curve, double steps, double seconds, boolean isLast) {}

    private @Nullable Stage latest;

    private boolean holdsBelow;
    private int evaluations;
    private double longestSoFar;

    LimitSearch(Threshold search, Onsager engine, double ownSteps) {
        this.search = search;
        this.engine = engine;
        this.ownSteps = ownSteps;
        over = search.over();
        Options asked = search.optionsOfOnePrediction();
        // A linear program is exact with the few particles that it gets by default.
        long usual = family(first())
                .use(Map.of(over.name(), over.low()), program -> engine.estimate(Run.PREDICT, program, asked))
                .particles();
        options = asked.particles() > 0 ? asked : asked.withParticles(Math.min(PARTICLES, usual));
    }

    ThresholdResult run() {
        Curve first = curve(first(), options);
        stepsPerValue = stepsPerValue(first, curve(2 * first(), options), first());
        Stage last = climb(first, LONG_ENOUGH, () -> true);
        particleError = particleError(last);
        if (particleError > target() && search.options().particles() == 0 && last.seconds * RAISE < MOST_SECONDS / 20) {
            options = options.withParticles(RAISE * options.particles());
            particleError /= Math.sqrt(RAISE);
            crossings.all().clear();
            latest = null;
        }

        return result(last, climb(curve(first(), options), Math.max(ownSteps, LONG_ENOUGH), this::isPrecise));
    }

    /** Few particles make the crossings rough. A long extrapolation magnifies that, and no horizon removes it. */
    private boolean isPrecise() {
        if (longestSoFar < ROUGH_FROM) {
            return crossings.error() <= target() && (particleError <= target() || crossings.shift() <= 3 * target());
        }
        return crossings.error() <= 2 * Math.max(target(), particleError);
    }

    /** Adds crossings until the horizon is long enough and a test passes, or a longer one would cost too much. */
    private Stage climb(Curve first, double leastSteps, BooleanSupplier isEnough) {
        double steps = latest == null ? first() : nextHorizon();
        for (;
                latest == null || !(latest.isLast || (latest.steps >= leastSteps && isEnough.getAsBoolean()));
                steps = latest == null ? 2 * steps : nextHorizon()) {
            Curve curve = steps == first() ? first : curve(steps, options);
            longestSoFar = Math.max(longestSoFar, steps);
            Crossing found;
            try {
                found = latest == null
                        ? locateAnywhere(curve, steps)
                        : locateNearModel(curve, steps, FINER, crossings.all().getLast());
            } catch (InvalidProgramException | InsufficientMemoryException tooLong) {
                if (latest == null || crossings.all().size() < 2) {
                    throw tooLong;
                }
                return latest;
            }
            double seconds = curve.latestSketch().seconds();
            double growth = latest == null ? 4 : Math.max(2, seconds / latest.seconds);
            boolean isLast = 2 * steps > LONGEST || growth * seconds > MOST_SECONDS;
            if (found != null) {
                crossings.add(found);
                latest = new Stage(
                        curve, steps, seconds, isLast && crossings.all().size() > 1);
            } else if (isLast || (steps >= ownSteps && endsHaveConverged(curve))) {
                throw curve.sameEnds(
                        "That is after " + brief(steps) + " steps. Widen the interval, or change the level");
            } else {
                crossings.all().clear();
                latest = null;
            }
        }
        return latest;
    }

    /** Aims at twice the steps of the latest crossing, with a multiple of the first horizon. */
    private double nextHorizon() {
        double aimed = 2 * crossings.all().getLast().steps() / (stepsPerValue > 0 ? AIM : 1);
        return first() * Math.ceil(aimed / first());
    }

    private double first() {
        return ownSteps >= 1 && ownSteps <= SHORT ? ownSteps : SHORT;
    }

    private double target() {
        return search.resolution(crossings.limit());
    }

    private ThresholdResult result(Stage checked, Stage stage) {
        Curve last = stage.curve;
        double steps = stage.steps;
        double threshold = Math.clamp(crossings.limit(), over.low(), over.high());
        double precision = search.resolution(threshold) / FINER;
        double horizonError = Math.min(crossings.error() + precision, over.high() - over.low());
        if (horizonError > 2 * Math.max(target(), particleError) + precision) {
            notes.add("A horizon beyond " + search.horizon() + "=" + brief(steps)
                    + " would take too long, so the limit is known no better than this."
                    + " AMP written with debiased can go much further, as its prediction forgets.");
        }
        if (threshold != crossings.limit()) {
            throw new StudyException("with more steps the threshold leaves the interval, toward " + over.name() + "="
                    + brief(crossings.limit()) + ". Widen the interval, or set " + search.horizon());
        }
        last.failures().ifPresent(notes::add);
        long particles = last.latestSketch().particles();
        // Where the cost grows faster than the horizon, so do the columns, and the bias of matching them.
        double growth = stage.seconds
                / (double) particles
                / steps
                / (checked.seconds / (double) checked.curve.latestSketch().particles() / checked.steps);
        particleError += Math.max(0, growth - 1) * particleBias;
        search.options().progress().update("threshold", 1);
        double atLast = crossings.at(steps);
        return new ThresholdResult(
                over.name(),
                threshold,
                horizonError + particleError,
                particleError,
                horizonError,
                new Bracket(threshold - horizonError, threshold + horizonError),
                holdsBelow,
                true,
                new Longer(search.horizon(), steps, new Bracket(atLast - precision, atLast + precision)),
                particles,
                evaluations,
                List.copyOf(notes));
    }

    /** Repeats a horizon on smaller populations. Their spread is noise, and their shift is bias. */
    private double particleError(Stage stage) {
        double steps = stage.steps;
        Options fewer = options.withParticles(Math.max(1, options.particles() / CHECKS));
        // Only a whole prediction finds out whether the track must be withheld.
        new Curve(engine, family(steps), search, fewer, false, this::count)
                .at(crossings.all().getLast().value());
        double sum = 0, squares = 0;
        for (int check = 1; check <= CHECKS; check++) {
            Crossing found = locateNearModel(curve(steps, fewer.withSeed(options.seed() + check)), steps, 2, null);
            double shift = found == null ? over.high() - over.low() : found.value() - crossings.at(found.steps());
            sum += shift;
            squares += shift * shift;
        }
        double mean = sum / CHECKS, variance = Math.max(0, squares - sum * mean) / (CHECKS - 1);
        particleBias = Math.abs(mean) / (CHECKS - 1);
        return Curve.CLEAR * Math.sqrt(variance / CHECKS) + particleBias;
    }

    /** Null if the ends do not differ. */
    private @Nullable Crossing locateAnywhere(Curve curve, double steps) {
        holdsBelow = curve.at(over.low()).holds();
        return curve.endsDiffer() ? bisect(curve, steps, new Bracket(over.low(), over.high()), FINER, null) : null;
    }

    /**
     * Goes from where the model expects the threshold, by growing strides. Null if that reaches an end.
     *
     * @param previous the crossing that the new one must come well after; null to repeat the latest
     */
    private @Nullable Crossing locateNearModel(Curve curve, double steps, double finer, @Nullable Crossing previous) {
        Crossing last = crossings.all().getLast();
        double aim = previous == null ? last.steps() : stepsPerValue > 0 ? AIM * steps : steps;
        double x = Math.clamp(crossings.at(aim), over.low(), over.high());
        double reach = crossings.all().size() < 2
                ? Math.max(Math.abs(x) / 8, (over.high() - over.low()) / 64)
                : previous == null ? crossings.shift() / 16 : Math.abs(x - last.value()) / 3;
        double stride = Math.max(search.resolution(x) / finer, reach);
        boolean upward = curve.at(x).holds() == holdsBelow;
        for (double near = x; ; stride *= 2) {
            Crossing seen = crossingOf(curve, x, steps, previous);
            if (seen != null) {
                return seen;
            }
            if ((curve.at(x).holds() == holdsBelow) != upward) {
                return bisect(curve, steps, new Bracket(Math.min(near, x), Math.max(near, x)), finer, previous);
            }
            if (x == (upward ? over.high() : over.low())) {
                return null;
            }
            near = x;
            x = Math.clamp(upward ? x + stride : x - stride, over.low(), over.high());
        }
    }

    private Crossing bisect(Curve curve, double steps, Bracket start, double finer, @Nullable Crossing previous) {
        Bracket bracket = start;
        while (bracket.width() > search.resolution(bracket.middle()) / finer
                && bracket.middle() > bracket.low()
                && bracket.middle() < bracket.high()) {
            double middle = bracket.middle();
            Crossing seen = crossingOf(curve, middle, steps, previous);
            if (seen != null) {
                return seen;
            }
            bracket = curve.at(middle).holds() == holdsBelow
                    ? new Bracket(middle, bracket.high())
                    : new Bracket(bracket.low(), middle);
        }
        return new Crossing(steps, bracket.middle());
    }

    /** The step at which the track crosses the level, if it does so once in the later steps. */
    private @Nullable Crossing crossingOf(Curve curve, double x, double steps, @Nullable Crossing previous) {
        Curve.Sample sample = curve.at(x);
        if (stepsPerValue == 0 || sample.failure() != null) {
            return null;
        }
        double[] series = sample.series();
        Condition where = search.where();
        int[] changes = IntStream.range(Math.max(1, series.length / 3), series.length)
                .filter(i -> where.holds(series[i - 1]) != where.holds(series[i]))
                .toArray();
        if (changes.length != 1) {
            return null;
        }
        double before = series[changes[0] - 1], after = series[changes[0]], level = where.level();
        // A track that converges does so geometrically.
        double share = before / level > 0 && after / level > 0
                ? Math.log(before / level) / Math.log(before / after)
                : (before - level) / (before - after);
        double when = steps - stepsPerValue * (series.length - changes[0] - share);
        return when >= Math.max(EARLIEST * steps, previous == null ? 0 : LATER * previous.steps())
                ? new Crossing(when, x)
                : null;
    }

    private double stepsPerValue(Curve shorter, Curve longer, double steps) {
        double x = new Bracket(over.low(), over.high()).middle();
        double[] some = shorter.at(x).series(), more = longer.at(x).series();
        boolean isStart = more.length > some.length
                && longer.at(x).failure() == null
                && IntStream.range(0, some.length)
                        .allMatch(i -> Math.abs(some[i] - more[i])
                                <= 1e-6
                                        * Math.max(
                                                Math.abs(some[i]),
                                                Math.abs(search.where().level())));
        return isStart ? steps / (more.length - some.length) : 0;
    }

    private boolean endsHaveConverged(Curve curve) {
        return !curve.endsDiffer()
                && Stream.of(curve.at(over.low()), curve.at(over.high()))
                        .allMatch(end -> end.failure() != null
                                || (end.series().length > 2
                                        && Math.abs(end.value() - end.series()[(end.series().length - 1) / 2])
                                                <= CONVERGED
                                                        * Math.abs(end.value()
                                                                - search.where().level())));
    }

    private Curve curve(double steps, Options with) {
        return new Curve(engine, family(steps), search, with, true, this::count);
    }

    private Family family(double steps) {
        return search.family().with(Map.of(search.horizon(), steps));
    }

    /** Nobody knows the last horizon in advance, but it is mostly near a thousand. */
    private void count() {
        evaluations++;
        search.options().progress().update("threshold", longestSoFar / (longestSoFar + 500));
    }
}
