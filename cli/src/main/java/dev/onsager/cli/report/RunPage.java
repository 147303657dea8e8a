package dev.onsager.cli.report;

import dev.onsager.cli.format.CouplingText;
import dev.onsager.cli.format.Text;
import dev.onsager.cli.report.Measure.Reading;
import dev.onsager.cli.report.Section.Figure;
import dev.onsager.cli.report.Section.Table;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import dev.onsager.script.Numbers;
import java.awt.Color;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The page for a single run. */
final class RunPage {
    static final String COUPLING_ERROR =
            "The distance between the method's iterates and those of the Gaussian comparison process that"
                    + " is coupled to it. It is not divided by √n: a vector of n entries of order 1 has norm about √n.";

    /** The end of the name of an entry of a tracked list. */
    private static final Pattern INDICES = Pattern.compile("(\\[\\d+]){1,8}$");

    /** A longer legend would leave no room for its chart. */
    private static final int MOST_KEYS = 20;

    private RunPage() {}

    static Page of(Result result, @Nullable String failure, ZSample z) {
        return new Page(
                facts(result),
                failure == null ? List.of() : List.of("The run failed; the steps before it follow. " + failure),
                result.notes(),
                List.of(
                        tracks(result),
                        CorrelationSection.of(result),
                        DistributionSection.of(result),
                        coupling(result),
                        bounds(result.bounds()),
                        GaussianSection.of(result, z)));
    }

    /** What the lines, bands and bars of a chart of tracks mean. */
    static String key(boolean predicted, int trials) {
        String line = predicted ? " The line is the state evolution, in a band of ± its numerical error." : "";
        return switch (trials) {
            case 0 -> line;
            case 1 -> line + " Points are one trial, so they have no error bars.";
            default -> line + " Points are means of " + trials + " trials, ± one standard error.";
        };
    }

    private static List<String> facts(Result result) {
        List<String> facts = new ArrayList<>();
        if (!result.parameters().isEmpty()) {
            facts.add(Numbers.text(result.parameters()));
        }
        Storage storage = result.storage();
        if (storage != null) {
            facts.add(Text.count(result.trials(), "trial"));
            facts.add(Text.name(storage) + " matrix");
        }
        Prediction prediction = result.prediction();
        if (prediction != null) {
            facts.add(Text.count(prediction.particles(), "particle"));
        }
        facts.add("seed " + result.seed());
        return facts;
    }

    private static Section tracks(Result result) {
        List<Figure> figures = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        Map<String, Map<String, Track>> lists = new LinkedHashMap<>();
        result.tracks().forEach((name, track) -> {
            PredictedTrack predicted = track.predicted();
            if (steps(track) > 0) {
                if (predicted == null || predicted.has(0) || result.trials() > 0) {
                    lists.computeIfAbsent(INDICES.matcher(name).replaceFirst(""), _ -> new LinkedHashMap<>())
                            .put(name, track);
                }
                tables.add(trackTable(name, track));
            }
        });
        lists.forEach((list, entries) -> {
            if (entries.size() == 1) {
                entries.forEach((name, track) -> figures.add(trackFigure(name, track, result.trials())));
            } else {
                figures.add(listFigure(list, entries, result.trials()));
            }
        });
        String title = result.trials() == 0
                ? "Prediction"
                : result.prediction() == null ? "Simulation" : "Prediction and simulation";
        return new Section(title, List.of(), figures, tables);
    }

    private static Figure trackFigure(String name, Track track, int trials) {
        LineChart chart = new LineChart("step t", Scale.steps(steps(track)), name);
        PredictedTrack predicted = track.predicted();
        String caption = name + " by step." + key(predicted != null, trials);
        if (predicted != null) {
            chart.line("state evolution", Style.INK, Curve.bySteps(select(predicted, false), predicted.se()));
            Curve floor = Curve.bySteps(select(predicted, true), null);
            chart.dashes("its floor", Style.GREY, floor);
            caption += floor.isEmpty() ? "" : " Dashes mark the prediction's floor, which stands for 0.";
            caption += predicted.withheld() == null
                    ? ""
                    : " The prediction is withheld from step " + (predicted.values().length + 1) + ".";
        }
        double[] simulated = track.simulated();
        if (simulated != null) {
            chart.points("simulation", Style.BLUE, Curve.bySteps(simulated, track.simulatedSe()));
        }
        if (track.leavesPredictionAt() > 0) {
            caption += " The simulation leaves its prediction at step " + track.leavesPredictionAt() + ".";
        }
        return new Figure("track-" + name, caption, chart);
    }

    private static Figure listFigure(String list, Map<String, Track> entries, int trials) {
        int steps = entries.values().stream().mapToInt(RunPage::steps).max().orElseThrow(), index = 0;
        LineChart chart = new LineChart("step t", Scale.steps(steps), list);
        boolean anyPredicted = false;
        for (Map.Entry<String, Track> entry : entries.entrySet()) {
            Color colour = Style.series(index++, entries.size());
            String label = entries.size() <= MOST_KEYS ? entry.getKey().substring(list.length()) : "";
            PredictedTrack predicted = entry.getValue().predicted();
            double[] simulated = entry.getValue().simulated();
            Curve line = predicted == null
                    ? Curve.bySteps(new double[0], null)
                    : Curve.bySteps(select(predicted, false), predicted.se());
            anyPredicted |= !line.isEmpty();
            chart.line(label, colour, line);
            if (simulated != null) {
                chart.points(
                        line.isEmpty() ? label : "",
                        colour,
                        Curve.bySteps(simulated, entry.getValue().simulatedSe()));
            }
        }
        return new Figure("track-" + list, "The entries of " + list + " by step." + key(anyPredicted, trials), chart);
    }

    /** The values at the floor, or the others, with gaps between. */
    private static double[] select(PredictedTrack track, boolean atFloor) {
        return IntStream.range(0, track.values().length)
                .mapToDouble(t -> track.atFloor()[t] == atFloor ? track.values()[t] : Double.NaN)
                .toArray();
    }

    private static Table trackTable(String name, Track track) {
        Map<String, IntFunction<String>> columns = new LinkedHashMap<>();
        PredictedTrack predicted = track.predicted();
        double[] simulated = track.simulated();
        if (predicted != null) {
            columns.put(
                    "predicted",
                    t -> predicted.has(t)
                            ? cell(predicted.values(), predicted.se(), t)
                                    + (predicted.atFloor()[t] ? " (floor)" : "")
                            : Text.WITHHELD);
        }
        if (simulated != null) {
            columns.put("simulated", t -> cell(simulated, track.simulatedSe(), t));
        }
        if (predicted != null && simulated != null) {
            columns.put(
                    "difference",
                    t -> predicted.has(t) ? Text.error(simulated[t] - predicted.values()[t]) : "");
        }
        return bySteps("Values of " + name, steps(track), columns);
    }

    private static Section coupling(Result result) {
        List<Figure> figures = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        result.coupling().forEach((name, coupling) -> {
            if (coupling.error().length > 0) {
                figures.add(couplingFigure(name, coupling, result.trials()));
                tables.add(bySteps(
                        "Coupling error of " + name,
                        coupling.error().length,
                        Map.of("rms ‖xₜ − yₜ‖", t -> cell(coupling.error(), coupling.errorSe(), t))));
            }
        });
        return new Section("Coupling error", List.of(COUPLING_ERROR), figures, tables);
    }

    private static Figure couplingFigure(String name, CouplingError coupling, int trials) {
        LineChart chart = new LineChart("step t", Scale.steps(coupling.error().length), "coupling error of " + name)
                .fromZero()
                .joinedPoints("", Style.BLUE, Curve.bySteps(coupling.error(), coupling.errorSe()));
        String caption = "‖xₜ − yₜ‖ for " + name + ", of length " + coupling.length() + ", " + rmsOver(trials)
                + ". Over all steps, ‖X − Y‖ = " + new Reading(coupling.total(), coupling.totalSe()).describe() + ".";
        return new Figure("coupling-" + name, caption, chart);
    }

    static String rmsOver(int trials) {
        return trials == 1 ? "in one trial" : "as the root mean square of " + trials + " trials ± one standard error";
    }

    private static Section bounds(@Nullable Bounds bounds) {
        List<Table> tables = new ArrayList<>();
        if (bounds != null) {
            List<List<String>> rows = new ArrayList<>();
            bounds.values()
                    .forEach((quantity, value) -> rows.add(List.of(
                            quantity.description(),
                            Text.digits(value, 3)
                                    + (bounds.vacuous().contains(quantity) ? ", " + CouplingText.VACUOUS : ""))));
            Map<String, String> omitted = new LinkedHashMap<>();
            for (Bounds.Quantity quantity : Bounds.Quantity.values()) {
                String reason = bounds.omitted().get(quantity);
                if (reason != null) {
                    omitted.merge(reason, quantity.description(), (before, next) -> before + "; " + next);
                }
            }
            if (!rows.isEmpty()) {
                tables.add(new Table("For " + bounds.track(), true, List.of("quantity", "value"), rows));
            }
            if (!omitted.isEmpty()) {
                List<List<String>> reasons = new ArrayList<>();
                omitted.forEach((reason, quantities) -> reasons.add(List.of(quantities, reason)));
                tables.add(new Table("Not given", true, List.of("quantity", "reason"), reasons));
            }
            double[] wasserstein = bounds.wasserstein();
            if (wasserstein != null) {
                tables.add(bySteps(
                        "Theorem 6's Wasserstein distance, given the draws",
                        wasserstein.length,
                        Map.of("distance", t -> Text.value(wasserstein[t]))));
            }
        }
        return new Section("Bounds", List.of(), List.of(), tables);
    }

    private static Table bySteps(String title, int steps, Map<String, IntFunction<String>> columns) {
        Map<String, IntFunction<String>> all = new LinkedHashMap<>();
        all.put("step", t -> Integer.toString(t + 1));
        all.putAll(columns);
        return Table.of(title, steps, all);
    }

    private static String cell(double[] values, double @Nullable [] errors, int t) {
        return new Reading(values[t], errors == null ? null : errors[t]).describe();
    }

    private static int steps(Track track) {
        PredictedTrack predicted = track.predicted();
        return predicted != null ? predicted.steps() : Objects.requireNonNull(track.simulated()).length;
    }
}
