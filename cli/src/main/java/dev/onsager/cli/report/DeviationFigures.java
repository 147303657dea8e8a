package dev.onsager.cli.report;

import dev.onsager.cli.report.Section.Figure;
import dev.onsager.study.SweepResult.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Gatherers;

/** Charts of how fast a simulation nears its prediction as the size grows. */
final class DeviationFigures {
    private DeviationFigures() {}

    /** A chart for each parameter that is a size, and for as many curves as there are colours. */
    static List<Figure> of(Slice all, List<String> parameters, String track) {
        List<Figure> figures = new ArrayList<>();
        for (String size : parameters) {
            all.split(parameters.stream().filter(other -> !other.equals(size)).toList()).stream()
                    .filter(line -> isSize(line, size, track))
                    .gather(Gatherers.windowFixed(Style.SERIES.size()))
                    .forEach(lines -> figures.add(figure(lines, all.values(size), size, track)));
        }
        return figures;
    }

    /** A size is known by the fluctuation that the prediction expects, which falls as its root. */
    private static boolean isSize(Slice line, String size, String track) {
        List<Point> points = line.sortedBy(size).stream()
                .filter(point -> !Double.isNaN(deviation(point, track)))
                .toList();
        double[] x =
                points.stream().mapToDouble(point -> Slice.value(point, size)).toArray();
        double[] expected = points.stream()
                .map(point -> Objects.requireNonNull(
                        Objects.requireNonNull(point.result()).track(track).predicted()))
                .mapToDouble(predicted -> predicted.fluctuation()[predicted.steps() - 1])
                .toArray();
        return Arrays.stream(x).allMatch(value -> value >= 1 && value == Math.rint(value))
                && Slope.of(Curve.of(x, expected))
                        .filter(slope -> Math.abs(slope.value() + 0.5) < 0.05)
                        .isPresent();
    }

    private static Figure figure(List<Slice> lines, double[] sizes, String size, String track) {
        LineChart chart = new LineChart(size, Scale.of(sizes, true).padded(), "deviation of " + track).logarithmic();
        List<String> slopes = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            List<Point> points = lines.get(i).sortedBy(size);
            double[] y = points.stream()
                    .mapToDouble(point -> deviation(point, track))
                    .toArray();
            // A root mean square of k normal deviations has a relative error of 1/√(2k).
            double share = 1 / Math.sqrt(2.0 * lines.get(i).trials());
            Curve curve = new Curve(
                    points.stream()
                            .mapToDouble(point -> Slice.value(point, size))
                            .toArray(),
                    y,
                    Arrays.stream(y).map(value -> share * value).toArray());
            slopes.add(Slope.draw(chart, lines.get(i), curve, Style.SERIES.get(i)));
        }
        return new Figure(
                "deviation-" + track + "-by-" + size,
                "One trial's deviation of the last " + track
                        + " from its prediction, as a root mean square over the trials. Dashes are fitted on these logarithmic axes ("
                        + String.join("; ", slopes) + "). The theory gives −½.",
                chart);
    }

    /** NaN where the point lacks either value. */
    private static double deviation(Point point, String track) {
        Measure.Reading simulated = new Measure(Measure.Kind.SIMULATED, track).at(point);
        int trials = point.result() == null ? 1 : point.result().trials();
        double bias = simulated.value()
                - new Measure(Measure.Kind.PREDICTED, track).at(point).value();
        return Math.hypot(bias, simulated.errorOrZero() * Math.sqrt(trials - 1.0));
    }
}
