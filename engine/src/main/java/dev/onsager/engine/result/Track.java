package dev.onsager.engine.result;

import org.jspecify.annotations.Nullable;

/**
 * A scalar series, with one entry a step.
 *
 * @param predicted the state evolution's values; null if there is none
 * @param simulated the mean over the trials; null without trials
 * @param simulatedSe the standard error of that mean; null with fewer than two trials
 * @param leavesPredictionAt the first step, from 1, at which the two differ by more than their errors and the
 *     finite-size scale explain; 0 if there is none
 */
public record Track(
        @Nullable PredictedTrack predicted,
        double @Nullable [] simulated,
        double @Nullable [] simulatedSe,
        int leavesPredictionAt) {}
