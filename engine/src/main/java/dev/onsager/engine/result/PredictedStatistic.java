package dev.onsager.engine.result;

import org.jspecify.annotations.Nullable;

/**
 * The state evolution's numbers for a correlation or a distribution, as they are stored. {@link Correlation} and
 * {@link Distribution} are the forms to read.
 *
 * @param values those of each step in turn, up to the first that is withheld
 * @param se their errors
 * @param withheld why the later steps have none; null if all have them
 */
public record PredictedStatistic(double[] values, double[] se, PredictedTrack.@Nullable Withheld withheld) {}
