package dev.onsager.cli.report;

import dev.onsager.cli.report.Section.Figure;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Result;
import dev.onsager.study.SweepResult.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Charts of how one vector's coupling error grows with its length, and from step to step. */
final class GrowthFigures {
    private final Slice all;
    private final List<String> parameters;
    private final Measure total;

    GrowthFigures(Slice all, List<String> parameters, Measure total) {
        this.all = all;
        this.parameters = parameters;
        this.total = total;
    }

    /** The parameters that change the vector's length. */
    List<String> sizes() {
        return parameters.stream()
                .filter(parameter -> linesAlong(parameter).stream().anyMatch(line -> lengths(line.points()).length > 1))
                .toList();
    }

    List<Figure> against(String size) {
        return linesAlong(size).stream()
                .gather(Gatherers.windowFixed(Style.SERIES.size()))
                .map(lines -> against(size, lines))
                .toList();
    }

    /** The error by step at each point, if there are colours for them all. */
    Optional<Figure> bySteps() {
        if (all.points().size() > Style.SERIES.size()) {
            return Optional.empty();
        }
        int steps = all.points().stream()
                .flatMap(this::coupling)
                .mapToInt(coupling -> coupling.error().length)
                .max()
                .orElse(0);
        LineChart chart = new LineChart("step t", Scale.steps(steps), "coupling error of " + total.name()).fromZero();
        List<Slice> points = all.split(parameters);
        for (int i = 0; i < points.size(); i++) {
            for (CouplingError error :
                    coupling(points.get(i).points().getFirst()).toList()) {
                chart.joinedPoints(
                        points.get(i).label(), Style.SERIES.get(i), Curve.bySteps(error.error(), error.errorSe()));
            }
        }
        String caption = "‖xₜ − yₜ‖ for " + total.name() + ", " + RunPage.rmsOver(all.trials()) + ".";
        return Optional.of(new Figure("coupling-" + total.name() + "-by-step", caption, chart));
    }

    private Figure against(String size, List<Slice> lines) {
        boolean sizeIsLength = all.points().stream()
                .allMatch(point -> coupling(point).allMatch(c -> (double) c.length() == Slice.value(point, size)));
        double[] range = sizeIsLength ? all.values(size) : lengths(all.points());
        String xLabel = sizeIsLength ? size : "length of " + total.name();
        LineChart chart = new LineChart(xLabel, Scale.of(range, true).padded(), total.label()).logarithmic();
        List<String> slopes = new ArrayList<>();
        boolean hasBounds = false;
        for (int i = 0; i < lines.size(); i++) {
            Slice line = lines.get(i);
            List<Point> points = line.sortedBy(size).stream()
                    .filter(point -> coupling(point).findAny().isPresent())
                    .toList();
            Curve curve = total.along(points, point -> lengths(List.of(point))[0]);
            slopes.add(Slope.draw(chart, line, curve, Style.SERIES.get(i)));
            for (Bounds.Quantity bound : List.of(Bounds.Quantity.LEMMA14, Bounds.Quantity.UPPER)) {
                Curve values = Curve.of(
                        curve.x(),
                        points.stream()
                                .mapToDouble(point -> informative(point, bound))
                                .toArray());
                chart.line(
                        i > 0 ? "" : bound == Bounds.Quantity.UPPER ? "Theorem 4" : "Lemma 14",
                        bound == Bounds.Quantity.UPPER ? Style.GREY : Style.SERIES.get(i),
                        values);
                hasBounds |= !values.isEmpty();
            }
        }
        if (sizeIsLength) {
            chart.failures(new Slice(
                            all.fixed(),
                            lines.stream().flatMap(l -> l.points().stream()).toList())
                    .failures(size));
        }
        String caption = total.label() + " against " + (sizeIsLength ? size : "its length, as " + size + " varies")
                + ", " + RunPage.rmsOver(all.trials()) + ". Dashes are the least-squares "
                + (lines.size() == 1 ? "line" : "lines") + " on these logarithmic axes ("
                + String.join("; ", slopes) + "). A dimension-free error has slope 0, and a mismatched coupling ½."
                + (hasBounds ? " Solid lines are upper bounds, where they are not vacuous." : "");
        return new Figure("coupling-" + total.name() + "-by-" + size, caption, chart);
    }

    /** A bound on this vector's error; NaN if there is none, or it is vacuous. */
    private double informative(Point point, Bounds.Quantity bound) {
        Bounds bounds = point.result() == null ? null : point.result().bounds();
        return bounds == null
                        || !total.name().equals(bounds.track())
                        || bounds.vacuous().contains(bound)
                ? Double.NaN
                : bounds.values().getOrDefault(bound, Double.NaN);
    }

    private List<Slice> linesAlong(String parameter) {
        return all.split(parameters.stream().filter(p -> !p.equals(parameter)).toList());
    }

    private double[] lengths(List<Point> points) {
        return points.stream()
                .flatMap(this::coupling)
                .mapToDouble(coupling -> (double) coupling.length())
                .distinct()
                .toArray();
    }

    private Stream<CouplingError> coupling(Point point) {
        Result result = point.result();
        return Stream.ofNullable(result == null ? null : result.coupling().get(total.name()));
    }
}
