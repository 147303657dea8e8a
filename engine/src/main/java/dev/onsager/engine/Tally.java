package dev.onsager.engine;

import dev.onsager.engine.evolution.Sample;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.statistic.Recorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The running means of a run's trials, in memory that does not grow with their number. Trials are averaged a group at a
 * time, and the groups' size depends on the program alone, so it does not matter where or in what batches they ran.
 */
final class Tally {
    /** A group holds about this many numbers, and each trial takes as much room again as this many more. */
    private static final int GROUP_NUMBERS = 1 << 21, TRIAL_OVERHEAD = 100;

    private final int groupSize;
    private final UnaryOperator<double[]> boundSquares;
    private final List<Trial> group = new ArrayList<>();
    private final Map<String, Sample> scalars = new HashMap<>(),
            squaredErrors = new HashMap<>(),
            squaredNorms = new HashMap<>(),
            statistics = new HashMap<>();
    private final List<DoubleSummaryStatistics> bounds = new ArrayList<>();
    private int count;

    /** {@code boundSquares} turns a trial's terms of the bounds into the squares that are averaged. */
    Tally(Plan plan, UnaryOperator<double[]> boundSquares) {
        this.boundSquares = boundSquares;
        int numbers = plan.tracks().values().stream().mapToInt(List::size).sum();
        long ofStatistics = plan.statistics().values().stream()
                .mapToLong(steps -> Recorder.size(steps.getFirst().kind(), steps.size()))
                .sum();
        // A correlation has so many numbers that a trial for every thread might not fit the heap.
        groupSize = Math.clamp(
                2L * GROUP_NUMBERS / (ofStatistics + 1),
                1,
                Math.max(Onsager.MAX_THREADS / 4, GROUP_NUMBERS / (numbers + TRIAL_OVERHEAD)));
    }

    int groupSize() {
        return groupSize;
    }

    /** Takes the trials in order. */
    void add(Trial trial) {
        count++;
        group.add(trial);
        double[] squares = boundSquares.apply(trial.boundTerms());
        for (int i = 0; i < squares.length; i++) {
            if (i == bounds.size()) {
                bounds.add(new DoubleSummaryStatistics());
            }
            bounds.get(i).accept(squares[i]);
        }
        if (group.size() == groupSize) {
            fold();
        }
    }

    int count() {
        return count;
    }

    Sample scalar(String name) {
        fold();
        return Objects.requireNonNull(scalars.get(name));
    }

    Sample statistic(String title) {
        fold();
        return Objects.requireNonNull(statistics.get(title));
    }

    /** For each step, and then for all together. */
    Sample squaredErrors(String name) {
        fold();
        return Objects.requireNonNull(squaredErrors.get(name));
    }

    /** Null if no trial has them. */
    @Nullable
    Sample squaredNorms(String name) {
        fold();
        return squaredNorms.get(name);
    }

    List<DoubleSummaryStatistics> boundSquares() {
        return bounds;
    }

    private void fold() {
        if (!group.isEmpty()) {
            fold(scalars, Trial::scalars, steps -> steps);
            fold(statistics, trial -> Objects.requireNonNullElse(trial.statistics(), Map.of()), numbers -> numbers);
            fold(
                    squaredErrors,
                    Trial::squaredErrors,
                    steps -> DoubleStream.concat(
                                    Arrays.stream(steps),
                                    DoubleStream.of(Arrays.stream(steps).sum()))
                            .toArray());
            group.removeIf(trial -> trial.squaredNorms() == null);
            if (!group.isEmpty()) {
                fold(squaredNorms, trial -> Objects.requireNonNull(trial.squaredNorms()), steps -> steps);
            }
            group.clear();
        }
    }

    private void fold(
            Map<String, Sample> totals, Function<Trial, Map<String, double[]>> part, UnaryOperator<double[]> series) {
        for (String name : part.apply(group.getFirst()).keySet()) {
            List<double[]> all = group.stream()
                    .map(trial -> series.apply(
                            Objects.requireNonNull(part.apply(trial).get(name))))
                    .toList();
            totals.merge(name, Sample.of(all), Sample::with);
        }
    }
}
