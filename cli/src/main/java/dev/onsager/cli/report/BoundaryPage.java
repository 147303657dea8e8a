package dev.onsager.cli.report;

import dev.onsager.cli.format.Text;
import dev.onsager.cli.format.ThresholdTable;
import dev.onsager.cli.report.Section.Figure;
import dev.onsager.study.Boundary;
import dev.onsager.study.ThresholdResult;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** The report of a boundary: its thresholds against the second parameter. */
final class BoundaryPage {
    private BoundaryPage() {}

    static Page of(Boundary boundary, List<Boundary.Point> unsorted) {
        List<Boundary.Point> points = unsorted.stream()
                .sorted(Comparator.comparingDouble(Boundary.Point::value))
                .toList();
        String across = boundary.axis().name(), along = boundary.search().over().name();
        double[] x = points.stream().mapToDouble(Boundary.Point::value).toArray();
        double[] y = each(points, ThresholdResult::threshold), error = each(points, ThresholdResult::error);
        LineChart chart = new LineChart(
                        across, Scale.of(x, Scale.isGeometric(x)).padded(), along)
                .joinedPoints("", Style.BLUE, new Curve(x, y, error))
                .failures(points.stream()
                        .filter(point -> point.found() == null)
                        .mapToDouble(Boundary.Point::value)
                        .toArray());
        String caption = ThresholdTable.meaning(boundary, points);
        Map<String, IntFunction<String>> columns = new LinkedHashMap<>();
        columns.put(across, i -> Text.label(x[i]));
        columns.put("threshold of " + along, i -> Double.isNaN(y[i]) ? Text.WITHHELD : Text.value(y[i], error[i]));
        columns.put("±", i -> Double.isNaN(y[i]) ? Text.WITHHELD : Text.error(error[i]));
        Section section = new Section(
                "The boundary",
                List.of(),
                List.of(new Figure("boundary", caption, chart)),
                List.of(Section.Table.of("Thresholds", x.length, columns)));
        return new Page(
                List.of(
                        Text.count(x.length, "threshold"),
                        "seed " + boundary.search().options().seed()),
                List.of(),
                ThresholdTable.notes(boundary, points),
                List.of(section));
    }

    private static double[] each(List<Boundary.Point> points, ToDoubleFunction<ThresholdResult> value) {
        return points.stream()
                .mapToDouble(point -> point.found() == null ? Double.NaN : value.applyAsDouble(point.found()))
                .toArray();
    }
}
