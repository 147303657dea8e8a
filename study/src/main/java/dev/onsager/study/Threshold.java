package dev.onsager.study;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Sigma;
import java.util.Map;

/**
 * A search for the value of a parameter at which a predicted quantity crosses a level. All its predictions use the same
 * particles, so the quantity is a fixed function of the parameter, which bisection can follow.
 *
 * @param family the programs
 * @param over the parameter, and where to look
 * @param where the condition, which must hold at exactly one end
 * @param options the seed and the particles; its progress hears the phase "threshold"
 * @param horizon the parameter that counts the steps. Unless the family fixes it, the answer is the limit of many steps
 * @param tolerance the width of the bracket, as a share of the threshold
 */
public record Threshold(
        Family family, Interval over, Condition where, Options options, String horizon, double tolerance) {
    /** The horizon unless another is named. Unlike another, it may be missing from the program. */
    public static final String DEFAULT_HORIZON = "T";

    /** The tolerance unless another is given. */
    public static final double DEFAULT_TOLERANCE = 0.002;

    /** Checks the tolerance, and that the parameter is free. */
    public Threshold {
        if (!(tolerance >= 1e-12 && tolerance < 1)) {
            throw new IllegalArgumentException("the tolerance must be at least 1e-12 and below 1, not " + tolerance);
        }
        family.requireFree(over.name());
        if (over.name().equals(horizon)) {
            throw new IllegalArgumentException(horizon + " counts the steps, so it cannot be bisected; one prediction"
                    + " shows the step at which the condition starts to hold");
        }
    }

    /**
     * {@return a search with the default options, horizon and tolerance}
     *
     * @param family the programs
     * @param over the parameter, and where to look
     * @param where the condition
     */
    public static Threshold of(Family family, Interval over, Condition where) {
        return new Threshold(family, over, where, Options.DEFAULT, DEFAULT_HORIZON, DEFAULT_TOLERANCE);
    }

    /**
     * {@return a copy with another value of {@code options}}
     *
     * @param value the new value
     */
    public Threshold withOptions(Options value) {
        return new Threshold(family, over, where, value, horizon, tolerance);
    }

    /**
     * {@return a copy with another value of {@code horizon}}
     *
     * @param value the new value
     */
    public Threshold withHorizon(String value) {
        return new Threshold(family, over, where, options, value, tolerance);
    }

    /**
     * {@return a copy with another value of {@code tolerance}}
     *
     * @param value the new value
     */
    public Threshold withTolerance(double value) {
        return new Threshold(family, over, where, options, horizon, value);
    }

    /**
     * Runs the search. An interrupt cancels it.
     *
     * @param engine makes the predictions
     * @return the threshold and its error
     * @throws StudyException if the ends do not differ, the level is below the prediction's floor, or the track or the
     *     named horizon does not exist
     */
    public ThresholdResult find(Onsager engine) {
        Map<String, Double> parameters =
                family.at(Map.of(over.name(), over.low())).parameters();
        Double steps = parameters.get(horizon);
        if (steps == null && !horizon.equals(DEFAULT_HORIZON)) {
            throw new StudyException(
                    "the horizon " + horizon + " is not a parameter; there are " + parameters.keySet());
        }
        return steps == null || family.fixed().containsKey(horizon)
                ? new Search(this, engine, steps).run()
                : new LimitSearch(this, engine, steps).run();
    }

    Threshold withFamily(Family value) {
        return new Threshold(value, over, where, options, horizon, tolerance);
    }

    /** The width at which to stop, near a value. The interval's share of it ends a search for a threshold at 0. */
    double resolution(double near) {
        return tolerance * Math.max(Math.abs(near), 1e-6 * (over.high() - over.low()));
    }

    Options optionsOfOnePrediction() {
        return options.withProgress((_, _) -> {}).withArrays(null).withSigma(Sigma.NEEDED);
    }
}
