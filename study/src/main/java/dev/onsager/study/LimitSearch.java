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

    private static final double LONGEST = 50_000;
    private static final long PARTICLES = 1 << 16;

    /** No horizon is tried whose predictions would each take longer than this, on two cores. */
    private static final double MOST_SECONDS = 8;

    /** A prediction is aimed to cross at this share of its horizon, and is of use from the second share on. */
    private static final double AIM = 0.9, EARLIEST = 0.65;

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
    private final Options options;
    private final Crossings crossings = new Crossings();

    /** The horizon at which each crossing was found, and the time of a prediction there. */
    private final List<Double> horizons = new ArrayList<>(), seconds = new ArrayList<>();

    private final List<String> notes = new ArrayList<>();

    /** The steps between two values of the track; 0 unless a longer horizon only adds values to it. */
    private double stepsPerValue;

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
        long usual = family(first()).use(Map.of(over.name(), over.low()), program -> engine.estimate(Run.PREDICT, program, asked)).particles();
        options = asked.particles() > 0 ? asked : asked.withParticles(Math.min(PARTICLES, usual));
    }

    ThresholdResult run() {
        double steps = first();
        Curve curve = curve(steps, options);
        stepsPerValue = stepsPerValue(curve, curve(2 * steps, options), steps);
        Curve located = null;
for (double cost = 0; ; steps *= 2, curve = curve(steps, options)) {
    longestSoFar = steps;
    Crossing found;
    try {
        found = crossings.all().isEmpty() ? locateAnywhere(curve, steps) : locateNearModel(curve, steps, FINER);
    } catch (InvalidProgramException | InsufficientMemoryException tooLong) {
        if (located == null || crossings.all().size() < 2) {
            throw tooLong;
        }
        return result(located, horizons.getLast());
    }
    double before = cost;
    cost = curve.latestSketch().seconds();
    boolean isLast = 2 * steps > LONGEST || (before > 0 && cost * cost / before > MOST_SECONDS);
    if (found != null) {
        located = curve;
        crossings.add(found);
        horizons.add(steps);
        seconds.add(cost);
        if (isLast || (steps >= Math.max(ownSteps, LONG_ENOUGH) && crossings.error() <= target())) {
            return result(curve, steps);
        }
    } else if (isLast || (steps >= ownSteps && endsHaveConverged(curve))) {
        throw curve.sameEnds("That is after " + brief(steps) + " steps. Widen the interval, or change the level");
    } else {
        List.of(crossings.all(), horizons, seconds).forEach(List::clear);
    }
}
}

private double first() {
        return ownSteps >= 1 && ownSteps <= SHORT ? ownSteps : SHORT;
    }

    /** The error of the horizon at which to stop. It is a cautious bound, so it may be twice the tolerance. */
    private double target() {
        return 2 * search.resolution(crossings.limit());
    }

    private ThresholdResult result(Curve last, double steps) {
        double threshold = Math.clamp(crossings.limit(), over.low(), over.high());
        double precision = search.resolution(threshold) / FINER;
        double horizonError = Math.min(crossings.error() + precision, over.high() - over.low());
        if (horizonError > target() + precision) {
            notes.add("A horizon beyond " + search.horizon() + "=" + brief(steps) + " would take too long, so the limit is known no better than this."
                    + " AMP written with debiased can go much further, as its prediction forgets.");
        }
        if (threshold != crossings.limit()) {
            throw new StudyException("with more steps the threshold leaves the interval, toward " + over.name() + "="
                    + brief(crossings.limit()) + ". Widen the interval, or set " + search.horizon());
        }
        last.failures().ifPresent(notes::add);
        long particles = last.latestSketch().particles();
        double particleError = particleError();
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

    /** Repeats one of the later horizons on smaller populations. Their spread is noise, and their shift is bias. */
    private double particleError() {
        int index = seconds.size() - 1;
        while (index > 0 && seconds.get(index) > seconds.getLast() / 3) {
            index--;
        }
        double steps = horizons.get(index);
        Options fewer = options.withParticles(Math.max(1, options.particles() / CHECKS));
        // Only a whole prediction finds out whether the track must be withheld.
        new Curve(engine, family(steps), search, fewer, false, this::count).at(crossings.all().get(index).value());
        double sum = 0, squares = 0;
        for (int check = 1; check <= CHECKS; check++) {
            Crossing found = locateNearModel(curve(steps, fewer.withSeed(options.seed() + check)), steps, 2);
            double shift = found == null ? over.high() - over.low() : found.value() - crossings.at(found.steps());
            sum += shift;
            squares += shift * shift;
        }
        double mean = sum / CHECKS, variance = Math.max(0, squares - sum * mean) / (CHECKS - 1);
        // Where the cost grows faster than the horizon, so do the columns, and the bias of matching them.
        double growth = Math.max(1, seconds.getLast() / seconds.get(index) * steps / horizons.getLast());
        return Curve.CLEAR * Math.sqrt(variance / CHECKS) + growth * Math.abs(mean) / (CHECKS - 1);
    }

    /** Null if the ends do not differ. */
    private @Nullable Crossing locateAnywhere(Curve curve, double steps) {
        holdsBelow = curve.at(over.low()).holds();
        return curve.endsDiffer() ? bisect(curve, steps, new Bracket(over.low(), over.high()), FINER) : null;
    }

    /** Goes from where the model expects the threshold, by growing strides. Null if that reaches an end. */
    private @Nullable Crossing locateNearModel(Curve curve, double steps, double finer) {
        double x = Math.clamp(crossings.at(stepsPerValue > 0 ? AIM * steps : steps), over.low(), over.high());
        double stride = Math.max(search.resolution(x) / finer, Math.min(crossings.shift() / 8, Math.max(Math.abs(x) / 8, (over.high() - over.low()) / 64)));
        boolean upward = curve.at(x).holds() == holdsBelow;
        for (double near = x; ; stride *= 3) {
            Crossing seen = crossingOf(curve, x, steps);
            if (seen != null) {
                return seen;
            }
            if ((curve.at(x).holds() == holdsBelow) != upward) {
                return bisect(curve, steps, new Bracket(Math.min(near, x), Math.max(near, x)), finer);
            }
            if (x == (upward ? over.high() : over.low())) {
                return null;
            }
            near = x;
            x = Math.clamp(upward ? x + stride : x - stride, over.low(), over.high());
        }
    }

    private Crossing bisect(Curve curve, double steps, Bracket start, double finer) {
        Bracket bracket = start;
        while (bracket.width() > search.resolution(bracket.middle()) / finer && bracket.middle() > bracket.low() && bracket.middle() < bracket.high()) {
            double middle = bracket.middle();
            Crossing seen = crossingOf(curve, middle, steps);
            if (seen != null) {
                return seen;
            }
            bracket = curve.at(middle).holds() == holdsBelow ? new Bracket(middle, bracket.high()) : new Bracket(bracket.low(), middle);
        }
        return new Crossing(steps, bracket.middle());
    }

    /** The step at which the track crosses the level, if it does so once in the later steps. */
    private @Nullable Crossing crossingOf(Curve curve, double x, double steps) {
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
        return when >= EARLIEST * steps ? new Crossing(when, x) : null;
    }

    private double stepsPerValue(Curve shorter, Curve longer, double steps) {
        double x = new Bracket(over.low(), over.high()).middle();
        double[] some = shorter.at(x).series(), more = longer.at(x).series();
        boolean isStart = more.length > some.length
                && longer.at(x).failure() == null
                && IntStream.range(0, some.length).allMatch(i -> Math.abs(some[i] - more[i]) <= 1e-6 * Math.max(Math.abs(some[i]), Math.abs(search.where().level())));
        return isStart ? steps / (more.length - some.length) : 0;
    }

    private boolean endsHaveConverged(Curve curve) {
        return !curve.endsDiffer() && Stream.of(curve.at(over.low()), curve.at(over.high())).allMatch(end -> end.failure() != null || (end.series().length > 2 && Math.abs(end.value() - end.series()[(end.series().length - 1) / 2]) <= CONVERGED * Math.abs(end.value() - search.where().level())));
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
