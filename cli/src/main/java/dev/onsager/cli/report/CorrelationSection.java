package dev.onsager.cli.report;

import dev.onsager.cli.report.Section.Figure;
import dev.onsager.engine.result.Correlation;
import dev.onsager.engine.result.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each correlation as a heat map, and as curves by waiting time. */
final class CorrelationSection {
    private static final int WAITING_TIMES = 5;

    /** From this many steps on, lags go on a logarithmic scale, as in a plot of ageing. */
    private static final int LONG = 30;

    private CorrelationSection() {}

    static Section of(Result result) {
        List<Figure> figures = new ArrayList<>();
        result.correlations().forEach((name, correlation) -> {
            Map<String, double[][]> matrices = new LinkedHashMap<>();
            matrices.put("predicted", Objects.requireNonNullElse(correlation.predicted(), new double[0][]));
            matrices.put("simulated", Objects.requireNonNullElse(correlation.simulated(), new double[0][]));
            matrices.values().removeIf(matrix -> matrix.length == 0);
            if (!matrices.isEmpty()) {
                figures.add(byWaitingTime(name, correlation, result.trials()));
            }
            // Shared, so that prediction and simulation can be compared.
            Scale colours = HeatMap.coloursFor(
                    matrices.values().stream().map(CorrelationSection::thinned).toArray(double[][][]::new));
            matrices.forEach((source, matrix) -> figures.add(new Figure(
                    "correlation-" + source + "-" + name,
                    "The " + source + " " + name + "(s, t), the mean of xₛ·xₜ over the entries.",
                    HeatMap.bySteps("step", matrix.length, name + "(s, t)", thinned(matrix), colours))));
        });
        return new Section("Correlations", List.of(), figures, List.of());
    }

    private static double[][] thinned(double[][] matrix) {
        int[] shown = HeatMap.shownSteps(matrix.length);
        return Arrays.stream(shown)
                .mapToObj(
                        s -> Arrays.stream(shown).mapToDouble(t -> matrix[s][t]).toArray())
                .toArray(double[][]::new);
    }

    private static Figure byWaitingTime(String name, Correlation correlation, int trials) {
        int steps = correlation.steps(), firstLag = steps >= LONG ? 1 : 0;
        int[] waits = IntStream.range(0, WAITING_TIMES)
                .map(i -> (int) Math.round(Math.pow(Math.max(1, steps / 2), i / (WAITING_TIMES - 1.0))))
                .distinct()
                .toArray();
        Scale lags = steps >= LONG
                ? Scale.of(new double[] {1, steps}, true).padded()
                : new Scale(-0.5, steps - 0.5, false, true);
        LineChart chart = new LineChart("lag τ", lags, name + "(s, s + τ)");
        for (int i = 0; i < waits.length; i++) {
            Curve predicted = after(waits[i] - 1, firstLag, correlation.predicted(), correlation.predictedSe());
            String label = "s=" + waits[i];
            chart.line(label, Style.series(i, waits.length), predicted)
                    .points(
                            predicted.isEmpty() ? label : "",
                            Style.series(i, waits.length),
                            after(waits[i] - 1, firstLag, correlation.simulated(), correlation.simulatedSe()));
        }
        return new Figure(
                "waiting-" + name,
                name + " against the lag τ, for some waiting times s."
                        + RunPage.key(correlation.predicted() != null, trials),
                chart);
    }

    private static Curve after(int s, int firstLag, double @Nullable [][] values, double @Nullable [][] se) {
        int from = s + firstLag;
        if (values == null || from >= values.length) {
            return Curve.of(new double[0], new double[0]);
        }
        double[] lags =
                IntStream.range(firstLag, values.length - s).asDoubleStream().toArray();
        return new Curve(
                lags,
                Arrays.copyOfRange(values[s], from, values.length),
                se == null ? new double[lags.length] : Arrays.copyOfRange(se[s], from, values.length));
    }
}
