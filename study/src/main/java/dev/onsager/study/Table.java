package dev.onsager.study;

import dev.onsager.engine.Run;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.script.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes sweep.csv: one row for each point, track and step. */
final class Table {
    private final Csv csv;
    private final List<String> columns =
            new ArrayList<>(List.of("track", "step", "predicted", "predicted_se", "at_floor"));

    private Table(Csv csv, Run run) {
        this.csv = csv;
        if (run != Run.PREDICT) {
            columns.addAll(List.of("simulated", "simulated_se"));
        }
        if (run == Run.COUPLE) {
            columns.addAll(List.of("coupling_error", "coupling_error_se", "coupling_total", "coupling_total_se"));
            for (Bounds.Quantity quantity : Bounds.Quantity.values()) {
                columns.add(column(quantity));
            }
        }
        columns.addAll(List.of("status", "failure"));
    }

    static void write(SweepResult sweep, Appendable out) throws IOException {
        try (Csv csv = new Csv(out)) {
            Table table = new Table(csv, sweep.run());
            table.header(sweep.axes().stream().map(Axis::name).toList());
            for (SweepResult.Point point : sweep.points()) {
                table.point(point);
            }
        }
    }

    private void header(List<String> axes) throws IOException {
        List<String> names = new ArrayList<>();
        for (String axis : axes) {
            // A step size is often called "step". No parameter of a program text has a dot in its name.
            names.add(columns.contains(axis) ? "param." + axis : axis);
        }
        names.addAll(columns);
        csv.row(names.toArray());
    }

    private void point(SweepResult.Point point) throws IOException {
        List<BigDecimal> place = point.parameters().values().stream()
                .map(value -> new BigDecimal(Numbers.text(value)))
                .toList();
        Map<String, @Nullable Object> cells = new HashMap<>();
        Result result = point.result();
        cells.put("status", result == null ? "diverged" : "ok");
        cells.put("failure", point.failure());
        if (result == null || (result.tracks().isEmpty() && result.coupling().isEmpty())) {
            row(place, cells);
            return;
        }
        for (Map.Entry<String, Track> track : result.tracks().entrySet()) {
            scalar(place, new HashMap<>(cells), track.getKey(), track.getValue());
        }
        for (Map.Entry<String, CouplingError> track : result.coupling().entrySet()) {
            vector(place, new HashMap<>(cells), track.getKey(), track.getValue(), result.bounds());
        }
    }

    private void scalar(List<BigDecimal> place, Map<String, @Nullable Object> cells, String name, Track track)
            throws IOException {
        PredictedTrack predicted = track.predicted();
        if (predicted != null) {
            cells.put("predicted", predicted.values());
            cells.put("predicted_se", predicted.se());
            cells.put("at_floor", predicted.atFloor());
        }
        cells.put("simulated", track.simulated());
        cells.put("simulated_se", track.simulatedSe());
        double[] simulated = track.simulated();
        series(place, cells, name, predicted != null ? predicted.steps() : Objects.requireNonNull(simulated).length);
    }

    private void vector(
            List<BigDecimal> place,
            Map<String, @Nullable Object> cells,
            String name,
            CouplingError coupling,
            @Nullable Bounds bounds)
            throws IOException {
        cells.put("coupling_error", coupling.error());
        cells.put("coupling_error_se", coupling.errorSe());
        cells.put("coupling_total", coupling.total());
        cells.put("coupling_total_se", coupling.totalSe());
        if (bounds != null && name.equals(bounds.track())) {
            bounds.values().forEach((quantity, value) -> cells.put(column(quantity), value));
        }
        series(place, cells, name, coupling.error().length);
    }

    /** Writes a row for each step, with its entry of the arrays among the cells. A withheld step has none. */
    private void series(List<BigDecimal> place, Map<String, @Nullable Object> cells, String name, int steps)
            throws IOException {
        cells.put("track", name);
        for (int step = 1; step <= steps; step++) {
            int index = step - 1;
            Map<String, @Nullable Object> current = new HashMap<>(cells);
            current.replaceAll((_, cell) -> switch (cell) {
                case double[] values -> index < values.length ? values[index] : null;
                case boolean[] flags -> index < flags.length ? flags[index] : null;
                case null, default -> cell;
            });
            current.put("step", step);
            row(place, current);
        }
    }

    private void row(List<BigDecimal> place, Map<String, @Nullable Object> cells) throws IOException {
        List<@Nullable Object> row = new ArrayList<>(place);
        columns.forEach(column -> row.add(cells.get(column)));
        csv.row(row.toArray());
    }

    private static String column(Bounds.Quantity quantity) {
        return "bound_" + Manifest.lowerCase(quantity);
    }
}
