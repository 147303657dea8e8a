package dev.onsager.cli.format;

import dev.onsager.cli.format.Table.Column;
import dev.onsager.engine.result.Correlation;
import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.result.Distribution.Law;
import dev.onsager.engine.result.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The last step of each correlation and distribution, for the terminal. */
final class StatisticsTable {
    private static final int MOST_ROWS = 10;
    private static final double[] LEVELS = {0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99};

    private StatisticsTable() {}

    static String render(Result result) {
        StringBuilder text = new StringBuilder();
        result.correlations().forEach((name, correlation) -> text.append(correlation(name, correlation)));
        result.distributions().forEach((name, distribution) -> text.append(distribution(name, distribution)));
        return text.toString();
    }

    private static String correlation(String name, Correlation correlation) {
        int steps = correlation.steps(), last = steps - 1, rows = Math.min(MOST_ROWS, steps);
        int[] shown = IntStream.range(0, rows)
                .map(i -> i * last / Math.max(1, rows - 1))
                .toArray();
        List<Column> columns = new ArrayList<>();
        if (correlation.predicted() != null) {
            add(columns, "predicted", shown, row(correlation.predicted(), last), row(correlation.predictedSe(), last));
        }
        if (correlation.simulated() != null) {
            add(columns, "simulated", shown, row(correlation.simulated(), last), row(correlation.simulatedSe(), last));
        }
        return table("s", shown, s -> Integer.toString(s + 1), name + "(s, " + steps + ")", columns);
    }

    private static String distribution(String name, Distribution distribution) {
        int last = distribution.steps() - 1;
        double[] levels = Distribution.levels();
        int[] shown = Arrays.stream(LEVELS)
                .mapToInt(level -> Arrays.binarySearch(levels, level))
                .toArray();
        Law predicted = distribution.predicted(last), simulated = distribution.simulated(last);
        List<Column> columns = new ArrayList<>();
        if (distribution.predicted() != null) {
            add(
                    columns,
                    "predicted",
                    shown,
                    predicted == null ? null : predicted.quantiles(),
                    predicted == null ? null : predicted.se());
        }
        if (simulated != null) {
            add(columns, "simulated", shown, simulated.quantiles(), simulated.se());
        }
        return table(
                        "level",
                        shown,
                        i -> Text.label(levels[i]),
                        "quantiles of " + name + " at step " + (last + 1),
                        columns)
                + atoms("Predicted", predicted)
                + atoms("Simulated", simulated);
    }

    private static String atoms(String source, @Nullable Law law) {
        if (law == null || law.atoms().isEmpty()) {
            return "";
        }
        return Text.paragraph(
                source + " atoms: ",
                law.atoms().stream()
                        .limit(MOST_ROWS)
                        .map(atom -> Text.digits(100 * atom.mass(), 3) + "% at " + Text.label(atom.value()))
                        .collect(Collectors.joining(", ", "", law.atoms().size() > MOST_ROWS ? ", …" : "")));
    }

    private static String table(
            String key, int[] shown, IntFunction<String> label, String title, List<Column> columns) {
        Table table = new Table(List.of(column(key, shown, label)));
        table.add(title, columns);
        return table.render();
    }

    private static void add(
            List<Column> columns, String heading, int[] shown, double @Nullable [] values, double @Nullable [] se) {
        columns.add(column(
                heading, shown, i -> values == null ? Text.WITHHELD : Text.value(values[i], se == null ? 0 : se[i])));
        if (se != null) {
            columns.add(column("±", shown, i -> Text.error(se[i])));
        }
    }

    private static Column column(String heading, int[] shown, IntFunction<String> cell) {
        return new Column(heading, Arrays.stream(shown).mapToObj(cell).toList());
    }

    private static double @Nullable [] row(double @Nullable [][] matrix, int index) {
        return matrix == null || index >= matrix.length ? null : matrix[index];
    }
}
