package dev.onsager.cli.report;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.onsager.cli.format.Text;
import dev.onsager.cli.report.Section.Figure;
import dev.onsager.cli.report.Section.Table;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a report says, and its way into HTML. The template escapes every value.
 *
 * @param facts short phrases on how the numbers were made
 * @param failures what went wrong in the runs
 * @param notes what else a reader should know
 */
record Page(List<String> facts, List<String> failures, List<String> notes, List<Section> sections) {
    /** The most charts in a section, and rows in a table. The JSON and CSV files have all the numbers. */
    static final int MOST_FIGURES = 24;

    static final int MOST_ROWS = 1000;

    /** Writes the files, and returns warnings. */
    List<String> write(Report report, Path folder) throws IOException {
        Optional<String> obstacle = ChartFiles.obstacle();
        ChartFiles charts = new ChartFiles(folder.resolve("charts"));
        List<Map<String, Object>> parts = new ArrayList<>();
        for (Section section : sections) {
            if (!section.isEmpty()) {
                parts.add(part(section, obstacle.isEmpty() ? section.figures() : List.of(), charts));
            }
        }
        List<String> warnings = obstacle.stream().toList();
        Map<String, Object> content = Map.of(
                "name", report.name(),
                "program", report.program().replace("\r\n", "\n").stripTrailing(),
                "command", report.command(),
                "facts", facts,
                "failures", failures,
                "warnings", warnings,
                "notes", notes,
                "sections", parts);
        StringWriter html = new StringWriter();
        new DefaultMustacheFactory("dev/onsager/cli/report")
                .compile("report.mustache")
                .execute(html, content);
        Files.createDirectories(folder);
        Files.write(folder.resolve("report.html"), html.toString().getBytes(StandardCharsets.UTF_8));
        return warnings;
    }

    private static Map<String, Object> part(Section section, List<Figure> figures, ChartFiles charts)
            throws IOException {
        List<String> paragraphs = new ArrayList<>(section.paragraphs());
        if (figures.size() > MOST_FIGURES) {
            paragraphs.add("Only the first " + MOST_FIGURES + " of " + figures.size() + " charts are drawn.");
        }
        List<Map<String, String>> drawn = new ArrayList<>();
        for (Figure figure : figures.subList(0, Math.min(figures.size(), MOST_FIGURES))) {
            ChartFiles.Saved saved = charts.save(figure.name(), figure.drawing().draw());
            drawn.add(Map.of(
                    "stem", saved.stem(),
                    "svg", Base64.getEncoder().encodeToString(saved.svg()),
                    "caption", figure.caption() + figure.drawing().remark()));
        }
        return Map.of(
                "title",
                section.title(),
                "paragraphs",
                paragraphs,
                "figures",
                drawn,
                "tables",
                section.tables().stream().map(Page::table).toList());
    }

    private static Map<String, Object> table(Table table) {
        int rows = table.rows().size();
        String cut = rows > MOST_ROWS ? " (the first " + MOST_ROWS + " of " + Text.count(rows, "row") + ")" : "";
        return Map.of(
                "title", table.title() + cut,
                "open", table.open(),
                "header", table.header(),
                "rows",
                        table.rows().stream()
                                .limit(MOST_ROWS)
                                .map(cells -> Map.of("cells", cells))
                                .toList());
    }
}
