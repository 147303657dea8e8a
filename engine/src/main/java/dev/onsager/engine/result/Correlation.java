package dev.onsager.engine.result;

import org.jspecify.annotations.Nullable;

/**
 * The mean of xₛ·xₜ over the entries, for all steps s and t of a series of vectors. Matrices are indexed [s][t], from 0.
 *
 * @param steps the length of the series
 * @param predicted the state evolution's values, for the steps that are not withheld; null if there is none
 * @param predictedSe their errors
 * @param withheld why the later steps have no prediction; null if all have one
 * @param simulated the mean over the trials; null without trials
 * @param simulatedSe the standard error of that mean; null with fewer than two trials
 */
public record Correlation(
        int steps,
        double @Nullable [][] predicted,
        double @Nullable [][] predictedSe,
        PredictedTrack.@Nullable Withheld withheld,
        double @Nullable [][] simulated,
        double @Nullable [][] simulatedSe) {}
