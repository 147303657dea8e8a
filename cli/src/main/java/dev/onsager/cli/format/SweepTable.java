package dev.onsager.cli.format;

import dev.onsager.cli.format.Table.Column;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.study.SweepResult;
import dev.onsager.study.SweepResult.Point;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep for the terminal: one row a point, with each track's last step. */
public final class SweepTable {
    private static final int MOST_ROWS = 100;
    private static final int MOST_NOTES = 5;

    private final List<Point> points;

    /** For each track, each column's cells. */
    private final Map<String, Map<String, List<String>>> tracks = new LinkedHashMap<>();

    private boolean floorShown;

    private SweepTable(List<Point> points) {
        this.points = points;
    }

    public static String render(String program, SweepResult sweep) {
        List<Point> all = sweep.points();
        long diverged = all.stream().filter(point -> point.result() == null).count();
        String heading = program + ": " + Text.name(sweep.run()) + " at " + Text.count(all.size(), "point")
                + (diverged == 0 ? "" : ", of which " + diverged + " diverged")
                + ". The last step" + (all.size() > MOST_ROWS ? " of the first " + MOST_ROWS : "")
                + " is shown; sweep.csv has every step."
                + (all.stream()
                                .flatMap(point -> Stream.ofNullable(point.result()))
                                .anyMatch(Result::hasStatistics)
                        ? " Only --json gives the correlations and distributions."
                        : "");
        return Text.paragraph("", heading)
                + new SweepTable(all.subList(0, Math.min(MOST_ROWS, all.size()))).render()
                + notes(all);
    }

    private String render() {
        for (int row = 0; row < points.size(); row++) {
            Result result = points.get(row).result();
            if (result != null) {
                addRow(row, result);
            }
        }
        Map<String, List<String>> key = new LinkedHashMap<>();
        points.forEach(point -> point.parameters()
                .forEach((name, value) ->
                        key.computeIfAbsent(name, _ -> new ArrayList<>()).add(Text.label(value))));
        Table table = new Table(columns(key));
        tracks.forEach((name, cells) -> table.add(name, columns(cells)));
        return table.render() + (floorShown ? "\n" + Series.FLOOR_LEGEND : "");
    }

    private void addRow(int row, Result result) {
        result.tracks().forEach((name, track) -> {
            if (Series.steps(track) > 0) {
                addScalar(row, name, track);
            }
        });
        result.coupling().forEach((name, coupling) -> addVector(row, name, coupling));
    }

    private void addScalar(int row, String name, Track track) {
        int last = Series.steps(track) - 1;
        PredictedTrack predicted = track.predicted();
        if (predicted != null) {
            floorShown |= Series.isAtFloor(predicted, last);
            put(
                    row,
                    name,
                    "predicted",
                    Series.prediction(predicted, last),
                    predicted.has(last) ? predicted.se()[last] : null);
        }
        double[] simulated = track.simulated();
        double[] se = track.simulatedSe();
        if (simulated != null) {
            putMean(row, name, "simulated", simulated[last], se == null ? null : se[last]);
        }
    }

    private void addVector(int row, String name, CouplingError coupling) {
        putMean(row, name, "‖X − Y‖", coupling.total(), coupling.totalSe());
    }

    private void putMean(int row, String track, String heading, double value, @Nullable Double error) {
        put(row, track, heading, error == null ? Text.value(value) : Text.value(value, error), error);
    }

    private void put(int row, String track, String heading, String value, @Nullable Double error) {
        cells(track, heading).set(row, value);
        if (error != null) {
            cells(track, "±" + heading).set(row, Text.error(error));
        }
    }

    private List<String> cells(String track, String heading) {
        List<String> blank = points.stream()
                .map(point -> point.result() == null && !heading.startsWith("±") ? "diverged" : "")
                .toList();
        return tracks.computeIfAbsent(track, _ -> new LinkedHashMap<>())
                .computeIfAbsent(heading, _ -> new ArrayList<>(blank));
    }

    private static List<Column> columns(Map<String, List<String>> cells) {
        return cells.entrySet().stream()
                .map(column -> new Column(column.getKey().startsWith("±") ? "±" : column.getKey(), column.getValue()))
                .toList();
    }

    /** Failures come first. A note that several points share is given once. */
    private static String notes(List<Point> points) {
        Map<String, List<Point>> places = new LinkedHashMap<>();
        for (Point point : points) {
            if (point.failure() != null) {
                places.computeIfAbsent(point.failure(), _ -> new ArrayList<>()).add(point);
            }
        }
        for (Point point : points) {
            if (point.result() != null) {
                point.result()
                        .notes()
                        .forEach(note -> places.computeIfAbsent(note, _ -> new ArrayList<>())
                                .add(point));
            }
        }
        List<String> notes = new ArrayList<>();
        places.entrySet().stream().limit(MOST_NOTES).forEach(note -> notes.add(place(note.getValue()) + note.getKey()));
        if (places.size() > MOST_NOTES) {
            notes.add("the same command with --json gives " + (places.size() - MOST_NOTES) + " more.");
        }
        return Text.notes(notes);
    }

    private static String place(List<Point> points) {
        String others = points.size() == 1 ? "" : " and " + Text.count(points.size() - 1L, "other point");
        return "at " + Text.label(points.getFirst().parameters()) + others + ": ";
    }
}
