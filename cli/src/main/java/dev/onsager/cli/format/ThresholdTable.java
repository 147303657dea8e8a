package dev.onsager.cli.format;

import dev.onsager.script.Numbers;
import dev.onsager.study.Boundary;
import dev.onsager.study.Threshold;
import dev.onsager.study.ThresholdResult;
import dev.onsager.study.ThresholdResult.Bracket;
import dev.onsager.study.ThresholdResult.Longer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A threshold and the parts of its error, for the terminal. */
public final class ThresholdTable {
    private static final String IN_LIMIT = ", in the limit of many steps";

    private ThresholdTable() {}

    public static String render(Threshold search, ThresholdResult found) {
        StringBuilder text = new StringBuilder(Text.paragraph(
                "",
                "threshold: " + found.parameter() + " = " + Text.value(found.threshold(), found.error()) + " ± "
                        + Text.error(found.error()) + "; " + search.where() + " holds "
                        + found.side() + " it" + (found.inLimit() ? IN_LIMIT : "")));
        if (!found.inLimit()) {
            text.append(Text.paragraph("  bracket    ", range(found.bracket())));
        }
        text.append(Text.paragraph(
                "  particles  ",
                "± " + Text.error(found.particleError()) + ", with " + found.particles() + "; "
                        + Text.count(found.evaluations(), "prediction")));
        Longer longer = found.longer();
        text.append(Text.paragraph(
                "  horizon    ",
                longer == null
                        ? "not checked"
                        : "± " + Text.error(found.horizonError()) + "; at " + longer.horizon() + "="
                                + Numbers.text(longer.steps())
                                + (found.inLimit() ? ", the longest tried, it is " : " the bracket is ")
                                + range(longer.bracket())));
        return text + Text.notes(found.notes());
    }

    public static String render(Boundary boundary, List<Boundary.Point> points) {
        Table table = new Table(List.of(new Table.Column(
                boundary.axis().name(),
                points.stream().map(point -> Text.label(point.value())).toList())));
        table.add(
                boundary.search().over().name(),
                List.of(
                        column("threshold", points, found -> Text.value(found.threshold(), found.error())),
                        column("±", points, found -> Text.error(found.error()))));
        return Text.paragraph("", meaning(boundary, points)) + table.render() + Text.notes(notes(boundary, points));
    }

    /** A sentence on what the thresholds are. */
    public static String meaning(Boundary boundary, List<Boundary.Point> points) {
        List<ThresholdResult> found = points.stream()
                .flatMap(point -> Stream.ofNullable(point.found()))
                .toList();
        Set<String> sides = found.stream().map(ThresholdResult::side).collect(Collectors.toSet());
        return boundary.search().where() + " holds for "
                + boundary.search().over().name() + " "
                + (sides.size() == 1 ? sides.iterator().next() : "on one side of") + " the threshold"
                + (found.getFirst().inLimit() ? IN_LIMIT : "") + ".";
    }

    /** Each note or failure, with the values that it is about. */
    public static List<String> notes(Boundary boundary, List<Boundary.Point> points) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (Boundary.Point point : points) {
            for (String note : point.found() == null
                    ? List.of("There is no threshold: " + point.failure() + ".")
                    : point.found().notes()) {
                values.computeIfAbsent(note, _ -> new ArrayList<>()).add(Text.label(point.value()));
            }
        }
        return values.entrySet().stream()
                .map(note -> "For " + boundary.axis().name() + "=" + String.join(", ", note.getValue()) + ": "
                        + note.getKey())
                .toList();
    }

    private static Table.Column column(
            String heading, List<Boundary.Point> points, Function<ThresholdResult, String> cell) {
        return new Table.Column(
                heading,
                points.stream()
                        .map(point -> point.found() == null ? Text.WITHHELD : cell.apply(point.found()))
                        .toList());
    }

    private static String range(@Nullable Bracket bracket) {
        return bracket == null
                ? "outside the interval"
                : Text.value(bracket.low()) + " to " + Text.value(bracket.high());
    }
}
