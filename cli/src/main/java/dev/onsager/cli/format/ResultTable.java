package dev.onsager.cli.format;

import dev.onsager.cli.format.Table.Column;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.script.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A single run, for the terminal. */
public final class ResultTable {
    /** A longer series is thinned. */
    private static final int MOST_ROWS = 40;

    private static final int FIRST_ROWS = 10;
    private static final int SPACED_ROWS = 20;

    private final Outcome outcome;
    private final Result result;
    private final boolean allSteps;
    private final StringBuilder text = new StringBuilder();

    /** Series with the same number of steps share a table. */
    private final Map<Integer, Table> tables = new LinkedHashMap<>();

    private boolean floorShown;

    private ResultTable(Outcome outcome, boolean allSteps) {
        this.outcome = outcome;
        this.result = outcome.result();
        this.allSteps = allSteps;
    }

    public static String render(Outcome outcome, boolean allSteps) {
        return new ResultTable(outcome, allSteps).render();
    }

    private String render() {
        heading();
        result.tracks().forEach(this::scalar);
        result.coupling().forEach(this::vector);
        tables.values().forEach(table -> text.append(table.render()));
        section(legend());
        section(totals());
        section(result.bounds() == null ? "" : bounds(result.bounds()));
        return text + Text.notes(result.notes());
    }

    private void section(String lines) {
        text.append(lines.isEmpty() ? "" : "\n").append(lines);
    }

    private void heading() {
        String parameters = Numbers.text(result.parameters());
        text.append(Text.paragraph("", outcome.program() + (parameters.isEmpty() ? "" : ": " + parameters)));
        List<String> facts = new ArrayList<>();
        if (result.storage() != null) {
            facts.add(Text.count(result.trials(), "trial"));
            facts.add(Text.name(result.storage()) + " matrix");
        }
        Prediction prediction = result.prediction();
        if (prediction != null) {
            facts.add(Text.count(prediction.particles(), "particle"));
        }
        facts.add("seed " + result.seed());
        if (!outcome.comparison().isEmpty()) {
            facts.add("coupled to the state evolution at " + Numbers.text(outcome.comparison()));
        }
        text.append(Text.paragraph("", String.join(", ", facts)));
    }

    private void scalar(String name, Track track) {
        int steps = Series.steps(track);
        List<Column> columns = new ArrayList<>();
        PredictedTrack predicted = track.predicted();
        if (predicted != null) {
            columns.add(column("predicted", steps, t -> prediction(predicted, t)));
            addErrors(columns, steps, predicted.se());
        }
        double[] simulated = track.simulated();
        if (simulated != null) {
            columns.add(column("simulated", steps, t -> Text.value(simulated[t])));
            addErrors(columns, steps, track.simulatedSe());
        }
        double[] deviation = Series.deviation(track);
        if (deviation != null) {
            columns.add(column("deviation", steps, t -> Series.error(deviation, t)));
        }
        add(name, steps, columns);
    }

    private String prediction(PredictedTrack predicted, int step) {
        floorShown |= Series.isAtFloor(predicted, step);
        return Series.prediction(predicted, step);
    }

    private void vector(String name, CouplingError coupling) {
        int steps = coupling.error().length;
        List<Column> columns = new ArrayList<>();
        columns.add(column("coupling error", steps, t -> Text.value(coupling.error()[t])));
        addErrors(columns, steps, coupling.errorSe());
        add(name, steps, columns);
    }

    private void addErrors(List<Column> columns, int steps, double @Nullable [] errors) {
        if (errors != null) {
            columns.add(column("±", steps, t -> Series.error(errors, t)));
        }
    }

    private void add(String name, int steps, List<Column> columns) {
        if (steps > 0) {
            tables.computeIfAbsent(steps, _ -> new Table(List.of(column("step", steps, t -> Integer.toString(t + 1)))))
                    .add(name, columns);
        }
    }

    private Column column(String heading, int steps, IntFunction<String> cell) {
        return new Column(
                heading,
                IntStream.range(0, steps)
                        .filter(t -> isShown(t + 1, steps))
                        .mapToObj(cell)
                        .toList());
    }

    private boolean isThinned(int steps) {
        return !allSteps && steps > MOST_ROWS;
    }

    /** The last two steps are both kept, since even spacing would hide an oscillation. */
    private boolean isShown(int step, int steps) {
        return !isThinned(steps)
                || step <= FIRST_ROWS
                || step >= steps - 1
                || step % (5 * Math.ceilDiv(steps, 5 * SPACED_ROWS)) == 0;
    }

    private String legend() {
        String legend = floorShown ? Series.FLOOR_LEGEND : "";
        if (tables.keySet().stream().anyMatch(this::isThinned)) {
            legend += "Some steps are left out: --all-steps, --json and --out give every one.\n";
        }
        if (tables.isEmpty() && outcome.failure() == null) {
            legend += "No scalar is tracked. A line such as track(\"norm\", mean(x**2)) gives one.\n";
        }
        return legend;
    }

    private String totals() {
        StringBuilder lines = new StringBuilder();
        result.coupling().forEach((name, coupling) -> {
            Double se = coupling.totalSe();
            lines.append(Text.paragraph(
                    "",
                    "‖X − Y‖ for " + name + " = " + Text.value(coupling.total())
                            + (se == null ? "" : " ± " + Text.error(se))
                            + ", over all steps and " + coupling.length() + " rows"));
        });
        return lines.toString();
    }

    private static String bounds(Bounds bounds) {
        StringBuilder lines = new StringBuilder();
        lines.append(Text.paragraph("", bounds.track() == null ? "Bounds" : "Bounds for " + bounds.track()));
        bounds.values()
                .forEach((quantity, value) -> lines.append(
                        String.format(Locale.ROOT, "  %-48s %s\n", quantity.description(), Text.value(value))));
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        bounds.omitted()
                .forEach((quantity, reason) ->
                        byReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(Text.name(quantity)));
        byReason.forEach((reason, names) -> {
            String which = names.size() == Bounds.Quantity.values().length ? "none" : "no " + String.join(", ", names);
            lines.append(Text.paragraph("  ", which + ": " + reason));
        });
        return lines.toString();
    }
}
