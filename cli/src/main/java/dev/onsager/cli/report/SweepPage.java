package dev.onsager.cli.report;

import dev.onsager.cli.format.Text;
import dev.onsager.cli.report.Measure.Kind;
import dev.onsager.cli.report.Section.Figure;
import dev.onsager.cli.report.Section.Table;
import dev.onsager.engine.result.Result;
import dev.onsager.study.Axis;
import dev.onsager.study.SweepResult;
import dev.onsager.study.SweepResult.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The page for a sweep. */
final class SweepPage {
    private final SweepResult sweep;
    private final Slice all;

    /** The parameters that vary, the one with the most values first. */
    private final List<String> parameters;

    private SweepPage(SweepResult sweep) {
        this.sweep = sweep;
        this.all = new Slice(Map.of(), sweep.points());
        List<String> varying = sweep.axes().stream()
                .filter(axis -> axis.values().size() > 1)
                .sorted(Comparator.comparingInt(axis -> -axis.values().size()))
                .map(Axis::name)
                .toList();
        this.parameters = varying.isEmpty() ? List.of(sweep.axes().getFirst().name()) : varying;
    }

    static Page of(SweepResult sweep) {
        return new SweepPage(sweep).page();
    }

    private Page page() {
        List<List<String>> failures = new ArrayList<>();
        List<List<String>> notes = new ArrayList<>();
        for (Point point : sweep.points()) {
            String place = Text.label(point.parameters());
            Stream.ofNullable(point.failure()).forEach(failure -> failures.add(List.of(place, failure)));
            Stream.ofNullable(point.result())
                    .flatMap(result -> result.notes().stream())
                    .forEach(note -> notes.add(List.of(place, note)));
        }
        List<Table> remarks = Stream.of(
                        new Table("Failed points", true, List.of("point", "failure"), failures),
                        new Table("Notes on single points", true, List.of("point", "note"), notes))
                .filter(table -> !table.rows().isEmpty())
                .toList();
        String failed = failures.size() + " of " + Text.count(sweep.points().size(), "point")
                + " failed. The charts mark them, and a table below gives the causes.";
        return new Page(
                facts(),
                failures.isEmpty() ? List.of() : List.of(failed),
                notes.isEmpty() ? List.of() : List.of("Some points have notes, in a table below."),
                List.of(tracks(), coupling(), new Section("Failures and notes", List.of(), List.of(), remarks)));
    }

    private List<String> facts() {
        List<String> facts = new ArrayList<>();
        facts.add(Text.name(sweep.run()) + " at " + Text.count(sweep.points().size(), "point") + " of "
                + String.join(" × ", sweep.axes().stream().map(Axis::name).toList()));
        all.results().findFirst().ifPresent(result -> {
            Map<String, Double> fixed = new LinkedHashMap<>(result.parameters());
            // A default may follow a swept parameter.
            fixed.entrySet()
                    .removeIf(entry -> parameters.contains(entry.getKey())
                            || !all.results()
                                    .allMatch(r -> r.parameters().entrySet().contains(entry)));
            if (!fixed.isEmpty()) {
                facts.add(Text.label(fixed));
            }
            if (result.trials() > 0) {
                facts.add(Text.count(result.trials(), "trial") + " a point");
            }
            facts.add("seed " + result.seed());
        });
        return facts;
    }

    private Section tracks() {
        List<Figure> figures = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        for (String name : all.names(Result::tracks)) {
            List<Measure> measures = Stream.of(Kind.PREDICTED, Kind.SIMULATED)
                    .map(kind -> new Measure(kind, name))
                    .filter(measure -> measure.occursIn(all.points()))
                    .toList();
            if (!measures.isEmpty()) {
                figures.addAll(GridFigures.of(all, parameters, measures));
                figures.addAll(DeviationFigures.of(all, parameters, name));
                tables.add(table("Last values of " + name, measures));
            }
        }
        return new Section("Final values", List.of(), figures, tables);
    }

    private Section coupling() {
        List<Figure> figures = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        for (String name : all.names(Result::coupling)) {
            Measure total = new Measure(Kind.COUPLING, name);
            GrowthFigures growth = new GrowthFigures(all, parameters, total);
            List<String> sizes = growth.sizes();
            sizes.forEach(size -> figures.addAll(growth.against(size)));
            if (sizes.size() < parameters.size()) {
                figures.addAll(GridFigures.of(all, parameters, List.of(total)));
            }
            growth.bySteps().ifPresent(figures::add);
            tables.add(table("Coupling error of " + name, List.of(total)));
        }
        return new Section("Coupling error", List.of(RunPage.COUPLING_ERROR), figures, tables);
    }

    private Table table(String title, List<Measure> measures) {
        List<String> header = Stream.concat(
                        parameters.stream(), measures.stream().map(Measure::label))
                .toList();
        List<List<String>> rows = sweep.points().stream()
                .map(point -> Stream.concat(
                                parameters.stream().map(name -> Text.label(Slice.value(point, name))),
                                measures.stream().map(measure -> cell(measure, point)))
                        .toList())
                .toList();
        return new Table(title, false, header, rows);
    }

    private static String cell(Measure measure, Point point) {
        return point.failure() != null
                ? "failed"
                : Double.isNaN(measure.at(point).value())
                        ? Text.WITHHELD
                        : measure.at(point).describe() + (measure.isAtFloor(point) ? " (floor)" : "");
    }
}
