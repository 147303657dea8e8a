package dev.onsager.cli.format;

import dev.onsager.engine.result.Correlation;
import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.result.Distribution.Law;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Correlations and distributions as JSON. Each array has a row for each step, of nulls where it is withheld. */
final class StatisticsJson {
    private StatisticsJson() {}

    static Json correlation(Correlation correlation) {
        int steps = correlation.steps();
        return new Json()
                .with("predicted", square(correlation.predicted(), steps))
                .with("predicted_se", square(correlation.predictedSe(), steps))
                .with("withheld", ResultJson.withheld(correlation.withheld()))
                .with("simulated", correlation.simulated())
                .with("simulated_se", correlation.simulatedSe());
    }

    static Json distribution(Distribution distribution) {
        int steps = distribution.steps();
        List<@Nullable Histogram> bins = new ArrayList<>();
        IntStream.range(0, steps).forEach(t -> bins.add(Histogram.of(distribution, t)));
        Json json = new Json()
                .with("levels", Distribution.levels())
                .with("edges", rows(bins, steps, Histogram.BINS + 1, Histogram::edges))
                .with("withheld", ResultJson.withheld(distribution.withheld()));
        if (distribution.predicted() != null) {
            addLaws(json, "predicted", distribution.predicted(), steps)
                    .with("predicted_density", rows(bins, steps, Histogram.BINS, Histogram::predicted));
        }
        if (distribution.simulated() != null) {
            addLaws(json, "simulated", distribution.simulated(), steps)
                    .with("simulated_density", rows(bins, steps, Histogram.BINS, Histogram::simulated));
        }
        return json;
    }

    private static Json addLaws(Json json, String key, List<Law> laws, int steps) {
        List<Json> atoms = new ArrayList<>();
        for (int t = 0; t < laws.size(); t++) {
            for (Distribution.Atom atom : laws.get(t).atoms()) {
                atoms.add(new Json()
                        .with("step", t + 1)
                        .with("value", atom.value())
                        .with("mass", atom.mass())
                        .with("mass_se", atom.massSe()));
            }
        }
        int levels = Distribution.levels().length;
        boolean hasErrors = laws.stream().allMatch(law -> law.se() != null);
        return json.with(key, rows(laws, steps, levels, Law::quantiles))
                .with(key + "_se", hasErrors ? rows(laws, steps, levels, Law::se) : null)
                .with(key + "_atoms", atoms);
    }

    private static double @Nullable [][] square(double @Nullable [][] matrix, int steps) {
        return matrix == null ? null : rows(Arrays.asList(matrix), steps, steps, row -> row);
    }

    private static <T> double[][] rows(
            List<? extends @Nullable T> items, int steps, int width, Function<T, double @Nullable []> part) {
        double[][] rows = new double[steps][];
        for (int t = 0; t < steps; t++) {
            T item = t < items.size() ? items.get(t) : null;
            double[] row = item == null ? null : part.apply(item);
            rows[t] = ResultJson.padded(row == null ? new double[0] : row, width);
        }
        return rows;
    }
}
