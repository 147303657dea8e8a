package dev.onsager.study;

import dev.onsager.engine.Run;
import dev.onsager.engine.result.Result;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep found.
 *
 * @param axes the grid
 * @param run what was done at each point
 * @param points all of the grid, with the last axis changing fastest
 */
public record SweepResult(List<Axis> axes, Run run, List<Point> points) {
    /**
     * One point of the grid. It has either a result or a failure.
     *
     * @param parameters each axis's value, in the order of the axes
     * @param result what a single run with these parameters gives, but without times, and without the prediction's
     *     {@code evolution}, whose size grows with the square of the steps
     * @param failure where the prediction, or else the first trial to do so, diverged
     */
    public record Point(
            Map<String, Double> parameters,
            @Nullable Result result,
            @Nullable String failure) {}
}
