package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** The distances between the method and its comparison process in one trial, and their sizes. */
public final class Distances {
    private record Squares(Dot between, Dot method, Dot comparison) {}

    private final Map<String, List<Squares>> tracks = new LinkedHashMap<>();
    private final Map<Node, Dot> watched = new HashMap<>();

    /** Returns the squared distance. */
    Dot track(String name, Column[] pair) {
        Rows rows = pair[0].rows();
        Squares squares = new Squares(between(pair), rows.dot(pair[0], pair[0]), rows.dot(pair[1], pair[1]));
        tracks.computeIfAbsent(name, _ -> new ArrayList<>()).add(squares);
        return squares.between;
    }

    void watch(Node vector, Column[] pair) {
        watched.put(vector, between(pair));
    }

    /** NaN for a vector that was not watched. */
    public double of(Node vector) {
        Dot square = watched.get(vector);
        return square == null ? Double.NaN : Math.sqrt(square.get());
    }

    /** ‖xₜ − yₜ‖² for each vector series. */
    public Map<String, double[]> squaredErrors() {
        return each(steps -> steps.stream().mapToDouble(step -> step.between.get()));
    }

    /** Each ‖xₜ‖², and then ‖Y‖². */
    public Map<String, double[]> squaredNorms() {
        return each(steps -> DoubleStream.concat(
                steps.stream().mapToDouble(step -> step.method.get()),
                DoubleStream.of(steps.stream()
                        .mapToDouble(step -> step.comparison.get())
                        .sum())));
    }

    private Map<String, double[]> each(Function<List<Squares>, DoubleStream> series) {
        Map<String, double[]> all = new LinkedHashMap<>();
        tracks.forEach((name, steps) -> all.put(name, series.apply(steps).toArray()));
        return all;
    }

    private static Dot between(Column[] pair) {
        try (var difference = new ColumnVariable(pair[0].rows().sum(1, pair[0], -1, pair[1]))) {
            return pair[0].rows().dot(difference.get(), difference.get());
        }
    }
}
