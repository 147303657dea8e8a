package dev.onsager.cli.format;

import dev.onsager.cli.format.Table.Column;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.script.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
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
        text.append(StatisticsTable.render(result));
        section(legend());
        section(CouplingText.totals(result.coupling()));
        section(
                result.bounds() == null || result.coupling().isEmpty()
                        ? ""
                        : CouplingText.bounds(
                                result.bounds(), !outcome.comparison().isEmpty()));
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
            facts.add("coupled to the comparison process at " + Numbers.text(outcome.comparison()));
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
            columns.add(column("simulated", steps, t -> Series.simulation(track, t)));
            addErrors(columns, steps, track.simulatedSe());
        }
        double[] deviation = Series.deviation(track);
        // A coupled run has more to show in the same width.
        if (deviation != null && result.coupling().isEmpty()) {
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
        double[] se = coupling.errorSe();
        columns.add(
                column("‖x − y‖", steps, t -> CouplingText.distance(coupling.error()[t], se == null ? null : se[t])));
        addErrors(columns, steps, se);
        CouplingError.Norms norms = coupling.norms();
        if (norms != null) {
            columns.add(column("of ‖x‖", steps, t -> CouplingText.share(coupling.error()[t], norms.steps()[t])));
        }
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
        if (result.hasStatistics()) {
            legend += "Correlations and distributions show their last step: --json has all, and --out draws them.\n";
        } else if (tables.isEmpty() && outcome.failure() == null) {
            legend += "No scalar is tracked. A line such as track(\"norm\", mean(x**2)) gives one.\n";
        }
        return legend;
    }
}
