package dev.onsager.study;

import static dev.onsager.study.Decimals.brief;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.study.ThresholdResult.Bracket;
import dev.onsager.study.ThresholdResult.Longer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A search at the program's own horizon: the bisection, then the checks against the particles and a longer horizon. */
final class Search {
    /**
     * If the bias falls as 1/Tᵖ, it is 1/(1 − 2⁻ᵖ) times the shift from T to 2T: 2 where convergence is geometric and
     * 4/3 at a saddle-node. A factor of 3 covers every p above 0.59.
     */
    static final double BIAS_PER_SHIFT = 3;

    /** Twice the steps cost about four times as much, and the check takes about six predictions. */
    private static final double LONGER_COST = 4;

    private static final double LONGER_PREDICTIONS = 6;

    private final Threshold search;
    private final Onsager engine;
    private final Interval over;
    private final List<String> notes = new ArrayList<>();
    private final @Nullable Double steps;
    private double costDone;
    private int evaluations;
    private boolean holdsBelow;

    /** {@code steps} is the horizon's value; null if the program has none. */
    Search(Threshold search, Onsager engine, @Nullable Double steps) {
        this.search = search;
        this.engine = engine;
        this.steps = steps;
        over = search.over();
    }

    ThresholdResult run() {
        long asked = search.options().particles();
        Options common = common(search.family(), asked);
        Curve curve = curve(search.family(), common, 1);
        // Made now, so that a longer horizon that cannot run is refused before any work.
        Curve far = steps == null ? null : longerCurve(2 * steps, Math.min(2 * asked, Options.MAX_PARTICLES));
        holdsBelow = curve.at(over.low()).holds();
        if (!curve.endsDiffer()) {
            throw curve.sameEnds("Widen the interval, change the level, or allow more steps");
        }
        Bracket bracket = bisect(curve, new Bracket(over.low(), over.high()), this::resolution);
        double threshold = bracket.middle();
        double reach = Math.max(
                firstClear(curve, threshold, bracket.low(), over.low()),
                firstClear(curve, threshold, bracket.high(), over.high()));
        curve.failures().ifPresent(notes::add);
        Longer longer = null;
        double horizonError = 0;
        if (steps == null || far == null) {
            notes.add("The program has no parameter " + search.horizon() + ", so no longer horizon was tried, and the"
                    + " error leaves out the bias of a short one. Name the parameter that counts the steps.");
        } else {
            double end = far.at(threshold).holds() == holdsBelow ? over.high() : over.low();
            Bracket moved = follow(far, bracket, end);
            longer = new Longer(search.horizon(), 2 * steps, moved);
            horizonError = BIAS_PER_SHIFT * shift(threshold, moved == null ? new Bracket(end, end) : moved);
            noteHorizon(longer, threshold, horizonError);
            far.failures().ifPresent(notes::add);
        }
        search.options().progress().update("threshold", 1);
        return new ThresholdResult(
                over.name(),
                threshold,
                reach + horizonError,
                Math.max(0, reach - bracket.width() / 2),
                horizonError,
                bracket,
                holdsBelow,
                false,
                longer,
                particles(search.family(), over.low(), common),
                evaluations,
                List.copyOf(notes));
    }

    /** A program's need for particles grows with its steps. */
    private Curve longerCurve(double longerSteps, long asked) {
        Family family = search.family().with(Map.of(search.horizon(), longerSteps));
        return curve(family, common(family, asked), LONGER_COST);
    }

    /**
     * Options with the same particles all over the interval. The default follows lengths, which the parameter may set.
     */
    private Options common(Family family, long asked) {
        Options options = search.optionsOfOnePrediction().withParticles(asked);
        long low = particles(family, over.low(), options);
        long high = particles(family, over.high(), options);
        return low == high ? options : options.withParticles(Math.max(low, high));
    }

    private long particles(Family family, double x, Options options) {
        return family.use(Map.of(over.name(), x), program -> engine.estimate(Run.PREDICT, program, options))
                .particles();
    }

    private Curve curve(Family family, Options common, double cost) {
        Bracket whole = new Bracket(over.low(), over.high());
        double expected = 4
                + Math.max(0, Math.log(whole.width() / resolution(whole)) / Math.log(2))
                + (steps == null ? 0 : LONGER_COST * LONGER_PREDICTIONS);
        return new Curve(engine, family, search, common, false, () -> {
            evaluations++;
            costDone += cost;
            search.options().progress().update("threshold", Math.min(0.99, costDone / expected));
        });
    }

    private double resolution(Bracket bracket) {
        return search.resolution(bracket.middle());
    }

    private Bracket bisect(Curve curve, Bracket start, ToDoubleFunction<Bracket> enough) {
        Bracket bracket = start;
        while (bracket.width() > enough.applyAsDouble(bracket)) {
            double middle = bracket.middle();
            bracket = curve.at(middle).holds() == holdsBelow
                    ? new Bracket(middle, bracket.high())
                    : new Bracket(bracket.low(), middle);
        }
        return bracket;
    }

    /** The distance from the threshold, on one side, at which the particles' error no longer matters. */
    private double firstClear(Curve curve, double threshold, double from, double end) {
        boolean expected = curve.at(end).holds();
        double x = from;
        while (!(curve.at(x).clear() && curve.at(x).holds() == expected)) {
            if (x == end) {
                notes.add("Even at " + over.name() + "=" + brief(end) + " the prediction is within its own error of the"
                        + " level, so the error may be larger than stated. Use more particles or a wider interval.");
                break;
            }
            // The bisection has left predictions at growing distances, which cost nothing more.
            double further = threshold + 3 * (x - threshold);
            x = end > x
                    ? Math.min(further, curve.samples.tailMap(x, false).firstKey())
                    : Math.max(further, curve.samples.headMap(x, false).lastKey());
        }
        return Math.abs(x - threshold);
    }

    /** Finds the longer horizon's threshold by growing strides from the shorter one's. Null if it is past the end. */
    private @Nullable Bracket follow(Curve far, Bracket shorter, double end) {
        double threshold = shorter.middle();
        boolean start = far.at(threshold).holds();
        double near = threshold;
        for (double stride = resolution(shorter); near != end; stride *= 4) {
            double x = Math.clamp(threshold + Math.copySign(stride, end - threshold), over.low(), over.high());
            if (far.at(x).holds() != start) {
                // The shift only enters the error, so a quarter of it is precision enough.
                return bisect(
                        far,
                        new Bracket(Math.min(near, x), Math.max(near, x)),
                        b -> Math.max(2 * resolution(shorter), shift(threshold, b) / 4));
            }
            near = x;
        }
        return null;
    }

    private static double shift(double threshold, Bracket moved) {
        return Math.max(Math.abs(moved.low() - threshold), Math.abs(moved.high() - threshold));
    }

    private void noteHorizon(Longer longer, double threshold, double horizonError) {
        String at = "At " + longer.horizon() + "=" + brief(longer.steps());
        Bracket moved = longer.bracket();
        if (moved == null) {
            notes.add(at + " the threshold lies outside the interval, so the error may be larger than stated. Widen the"
                    + " interval and raise " + longer.horizon() + ".");
        } else if (horizonError > 10 * resolution(new Bracket(threshold, threshold))) {
            notes.add(at + " the threshold moves to about " + brief(moved.middle()) + ". Raise " + longer.horizon()
                    + " for a smaller error.");
        }
    }
}
