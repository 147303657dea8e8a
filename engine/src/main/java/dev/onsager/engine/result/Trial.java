package dev.onsager.engine.result;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of one trial. It is plain data, so trials can be run in different places and summarised together.
 *
 * @param index the trial's number, from 0, which with the seed fixes its bits
 * @param scalars each scalar series of the method
 * @param squaredErrors ‖xₜ − yₜ‖² for each vector series; empty unless coupled
 * @param boundTerms what the bounds need of it; empty where they do not apply
 * @param squaredNorms for each vector series, ‖xₜ‖² for each step and then ‖Y‖²; null unless coupled
 * @param statistics the numbers of each correlation and distribution, as in {@link PredictedStatistic}; null for none
 */
public record Trial(
        int index,
        Map<String, double[]> scalars,
        Map<String, double[]> squaredErrors,
        double[] boundTerms,
        @Nullable Map<String, double[]> squaredNorms,
        @Nullable Map<String, double[]> statistics) {}
