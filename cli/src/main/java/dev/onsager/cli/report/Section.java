package dev.onsager.cli.report;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A part of the page. All its strings are plain text. */
record Section(String title, List<String> paragraphs, List<Figure> figures, List<Table> tables) {
    /**
     * A chart with its caption.
     *
     * @param name what its files are called after; it starts with a word of ours, never with users' text
     */
    record Figure(String name, String caption, Drawing drawing) {}

    /**
     * Rows of text.
     *
     * @param open whether it shows without a click
     */
    record Table(String title, boolean open, List<String> header, List<List<String>> rows) {
        /** A closed table from its columns, each of which gives its cell for a row's number. */
        static Table of(String title, int length, Map<String, IntFunction<String>> columns) {
            List<List<String>> rows = IntStream.range(0, length)
                    .mapToObj(i ->
                            columns.values().stream().map(cell -> cell.apply(i)).toList())
                    .toList();
            return new Table(title, false, List.copyOf(columns.keySet()), rows);
        }
    }

    boolean isEmpty() {
        return figures.isEmpty() && tables.isEmpty();
    }
}
