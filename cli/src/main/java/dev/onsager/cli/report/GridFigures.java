package dev.onsager.cli.report;

import dev.onsager.cli.report.Measure.Kind;
import dev.onsager.cli.report.Section.Figure;
import dev.onsager.study.SweepResult.Point;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Charts of a sweep's values against one or two of its parameters. */
final class GridFigures {
    private GridFigures() {}

    /**
     * Draws the measures of one track or vector: curves while their colours last, and phase diagrams for grids that are
     * at least 3 × 3. Any further parameters get a chart for each of their values.
     *
     * @param parameters those that vary, the one with the most values first
     */
    static List<Figure> of(Slice all, List<String> parameters, List<Measure> measures) {
        String x = parameters.getFirst();
        List<String> second = parameters.subList(1, Math.min(2, parameters.size()));
        int curves = second.isEmpty() ? 1 : all.values(second.getFirst()).length;
        List<Figure> figures = new ArrayList<>();
        for (Slice slice : all.split(parameters.subList(1 + second.size(), parameters.size()))) {
            if (curves >= 3) {
                figures.addAll(phaseDiagrams(slice, x, second.getFirst(), measures));
            }
            if (curves <= Style.SERIES.size()) {
                figures.add(curves(slice, x, second, measures));
            }
        }
        return figures;
    }

    private static Figure curves(Slice slice, String x, List<String> second, List<Measure> measures) {
        Measure first = measures.getFirst();
        boolean coupling = first.kind() == Kind.COUPLING;
        double[] values = slice.values(x);
        Scale scale = Scale.of(values, Scale.isGeometric(values)).padded();
        LineChart chart = new LineChart(x, scale, coupling ? first.label() : "final " + first.name());
        ToDoubleFunction<Point> position = point -> Slice.value(point, x);
        List<Slice> curves = slice.split(second);
        for (int i = 0; i < curves.size(); i++) {
            List<Point> points = curves.get(i).sortedBy(x);
            Color colour = Style.SERIES.get(i);
            for (Measure measure : measures) {
                Curve curve = measure.along(points, position);
                String label = measure.equals(first) ? curves.get(i).label() : "";
                switch (measure.kind()) {
                    case PREDICTED ->
                        chart.line(
                                second.isEmpty() ? "state evolution" : label,
                                second.isEmpty() ? Style.INK : colour,
                                curve);
                    case SIMULATED -> chart.points(second.isEmpty() ? "simulation" : label, colour, curve);
                    case COUPLING -> chart.fromZero().joinedPoints(label, colour, curve);
                }
            }
        }
        chart.failures(slice.failures(x));
        String caption = coupling
                ? first.label() + " against " + x + slice.where() + ", " + RunPage.rmsOver(slice.trials()) + "."
                : "The last value of " + first.name() + " against " + x + slice.where() + "."
                        + RunPage.key(first.kind() == Kind.PREDICTED, slice.trials()) + floorRemark(slice, first);
        return new Figure(
                (coupling ? "coupling-" : "final-") + first.name() + "-by-" + x + " " + slice.label(), caption, chart);
    }

    private static List<Figure> phaseDiagrams(Slice slice, String x, String y, List<Measure> measures) {
        double[] xs = slice.values(x), ys = slice.values(y);
        HeatMap.Side columns = HeatMap.Side.of(x, xs), rows = HeatMap.Side.of(y, ys);
        double[][][] grids = new double[measures.size()][ys.length][xs.length];
        for (Point point : slice.points()) {
            int row = Arrays.binarySearch(ys, Slice.value(point, y));
            int column = Arrays.binarySearch(xs, Slice.value(point, x));
            for (int m = 0; m < grids.length; m++) {
                grids[m][row][column] = measures.get(m).at(point).value();
            }
        }
        Scale colours = HeatMap.coloursFor(grids); // Shared, so that prediction and simulation can be compared.
        List<Figure> figures = new ArrayList<>();
        for (int m = 0; m < grids.length; m++) {
            Measure measure = measures.get(m);
            String caption = (measure.kind() == Kind.COUPLING ? "" : "The last ") + measure.label() + " over " + x
                    + " and " + y + slice.where() + "." + floorRemark(slice, measure);
            figures.add(new Figure(
                    "phase-" + measure.label() + " " + slice.label(),
                    caption,
                    new HeatMap(columns, rows, measure.label(), grids[m], colours, false)));
        }
        return figures;
    }

    private static String floorRemark(Slice slice, Measure measure) {
        return slice.points().stream().anyMatch(measure::isAtFloor)
                ? " Some predictions are at their floor, which stands for 0; the table marks them."
                : "";
    }
}
