package dev.onsager.engine.result;

/**
 * The state evolution's values for a scalar series.
 *
 * @param values one a step
 * @param se their error: the spread of independent populations, and the bias estimated from smaller ones
 * @param fluctuation the rough size of one trial's deviation from its expectation, at the program's lengths
 * @param atFloor whether a value is only the floor that the ridge of {@code debiased} sets, and stands for 0
 */
public record PredictedTrack(double[] values, double[] se, double[] fluctuation, boolean[] atFloor) {}
