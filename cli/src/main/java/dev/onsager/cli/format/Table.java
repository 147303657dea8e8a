package dev.onsager.cli.format;

import java.util.ArrayList;
import java.util.List;

/** Groups of columns beside a key. Groups that do not fit the width go on below, with the key repeated. */
final class Table {
    private static final String GAP = "  ";
    private static final String GROUP_GAP = "    ";

    /** Cells line up at their decimal points, or at their right ends where they have none. */
    record Column(String heading, List<String> cells) {
        private List<String> lines() {
            int whole = cells.stream().mapToInt(Column::point).max().orElse(0);
            List<String> aligned = cells.stream()
                    .map(cell -> " ".repeat(whole - point(cell)) + cell)
                    .toList();
            String indent = " ".repeat(Math.max(0, length(heading) - width(aligned)));
            List<String> lines = new ArrayList<>(List.of(heading));
            aligned.forEach(cell -> lines.add(indent + cell));
            return lines;
        }

        private static int point(String cell) {
            return cell.contains(".") ? cell.indexOf('.') : cell.length();
        }
    }

    private final List<String> key;
    private final List<List<String>> groups = new ArrayList<>();

    Table(List<Column> key) {
        this.key = block("", key);
    }

    void add(String title, List<Column> columns) {
        groups.add(block(title, columns));
    }

    /** Each part follows an empty line. */
    String render() {
        StringBuilder text = new StringBuilder();
        int next = 0;
        while (next < groups.size()) {
            List<String> lines = beside(key, GROUP_GAP, groups.get(next++));
            while (next < groups.size() && width(lines) + GROUP_GAP.length() + width(groups.get(next)) <= Text.WIDTH) {
                lines = beside(lines, GROUP_GAP, groups.get(next++));
            }
            text.append('\n');
            lines.forEach(line -> text.append(line.stripTrailing()).append('\n'));
        }
        return text.toString();
    }

    private static List<String> block(String title, List<Column> columns) {
        List<String> lines = columns.getFirst().lines();
        for (Column column : columns.subList(1, columns.size())) {
            lines = beside(lines, GAP, column.lines());
        }
        String name = Text.printable(title).replaceAll("\\s", " ");
        int rule = width(lines) - length(name) - 1;
        lines.addFirst(name.isEmpty() || rule < 1 ? name : name + " " + "─".repeat(rule));
        return lines;
    }

    private static List<String> beside(List<String> left, String gap, List<String> right) {
        int width = width(left);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            lines.add(left.get(i) + " ".repeat(width - length(left.get(i))) + gap + right.get(i));
        }
        return lines;
    }

    private static int width(List<String> lines) {
        return lines.stream().mapToInt(Table::length).max().orElse(0);
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
