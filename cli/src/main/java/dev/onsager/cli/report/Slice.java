package dev.onsager.cli.report;

import dev.onsager.cli.format.Text;
import dev.onsager.engine.result.Result;
import dev.onsager.study.SweepResult.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The points of a sweep that share the values of some parameters. */
record Slice(Map<String, Double> fixed, List<Point> points) {
    static double value(Point point, String parameter) {
        return Objects.requireNonNull(point.parameters().get(parameter));
    }

    /** One slice for each combination of these parameters' values, in the sweep's order. */
    List<Slice> split(List<String> parameters) {
        Map<Map<String, Double>, List<Point>> groups = new LinkedHashMap<>();
        for (Point point : points) {
            Map<String, Double> key = new LinkedHashMap<>();
            parameters.forEach(parameter -> key.put(parameter, value(point, parameter)));
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(point);
        }
        return groups.entrySet().stream()
                .map(group -> new Slice(group.getKey(), group.getValue()))
                .toList();
    }

    List<Point> sortedBy(String parameter) {
        return points.stream()
                .sorted(Comparator.comparingDouble(point -> value(point, parameter)))
                .toList();
    }

    /** A parameter's distinct values, in rising order. */
    double[] values(String parameter) {
        return points.stream()
                .mapToDouble(point -> value(point, parameter))
                .distinct()
                .sorted()
                .toArray();
    }

    /** A parameter's values at the points that failed. */
    double[] failures(String parameter) {
        return new Slice(fixed, points.stream().filter(p -> p.failure() != null).toList()).values(parameter);
    }

    Stream<Result> results() {
        return points.stream().flatMap(point -> Stream.ofNullable(point.result()));
    }

    /** The names that any point has in one part of its result. */
    List<String> names(Function<Result, Map<String, ?>> part) {
        return results()
                .flatMap(result -> part.apply(result).keySet().stream())
                .distinct()
                .toList();
    }

    int trials() {
        return results().mapToInt(Result::trials).max().orElse(0);
    }

    /** For instance "n=1000, snr=2"; empty if nothing is fixed. */
    String label() {
        return Text.label(fixed);
    }

    /** The label as the end of a sentence. */
    String where() {
        return fixed.isEmpty() ? "" : ", at " + label();
    }
}
