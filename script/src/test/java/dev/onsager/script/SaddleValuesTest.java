package dev.onsager.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The examples' predictions, with default options, against saddle-values.tsv, whose last column names each value's
 * source. Linear cases hold to 1e-8, and the others to 0.5% or four combined standard errors, whichever is more.
 */
class SaddleValuesTest {
    /** Its penalty is not separable, so it needs a resolvent written in Java. */
    private static final String NOT_IN_THE_LANGUAGE = "am_phase_smooth";

    private static final Map<String, String> RENAMED = Map.of("lambda", "ridge", "lambda1", "lasso");
    private static final Set<String> LINEAR =
            Set.of("gd_ls", "momentum_ls", "prox_ls", "interleaved_ls", "ridge", "amp_linear", "explosive");

    record Row(String name, String parameters, String quantity, int step, double value, double se) {
        static Row parse(String line) {
            String[] cells = line.split("\t", -1);
            return new Row(
                    cells[0],
                    cells[1],
                    cells[2],
                    Integer.parseInt(cells[3]),
                    Double.parseDouble(cells[4]),
                    cells[5].equals("exact") ? 0 : Double.parseDouble(cells[5]));
        }
    }

    static Stream<Arguments> cases() throws IOException {
        try (InputStream table = SaddleValuesTest.class.getResourceAsStream("/saddle-values.tsv")) {
            Map<String, List<Row>> cases = new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(Row::parse)
                    .filter(row -> !row.name().equals(NOT_IN_THE_LANGUAGE))
                    .collect(groupingBy(Row::name, TreeMap::new, Collectors.toList()));
            return cases.entrySet().stream().map(entry -> Arguments.of(entry.getKey(), entry.getValue()));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void predictionMatchesTheTable(String name, List<Row> rows) {
        Script example = Examples.load(name.equals("momentum_ls") ? "gd-ls" : name.replace('_', '-'));
        Script script = name.equals("explosive") ? example : withAllTracks(name, example.text());
        Result result = Programs.predict(Program.of(script, parameters(script, rows.getFirst())));
        SoftAssertions softly = new SoftAssertions();
        for (Row row : rows) {
            double[] found = valueAndError(result, row);
            double allowed = LINEAR.contains(name) && row.se() == 0
                    ? 1e-8 * Math.abs(row.value())
                    : Math.max(0.005 * Math.abs(row.value()), 4 * Math.hypot(row.se(), found[1]));
            softly.assertThat(found[0])
                    .as("%s at step %d", row.quantity(), row.step())
                    .isCloseTo(row.value(), within(allowed));
        }
        softly.assertAll();
    }

    private static double[] valueAndError(Result result, Row row) {
        if (row.quantity().equals("tau") || row.quantity().equals("sigma")) {
            Prediction.Response response = result.prediction().responses().get(row.step() - 1);
            return row.quantity().equals("tau")
                    ? new double[] {response.tau(), response.tauSe()}
                    : new double[] {response.sigma(), response.sigmaSe()};
        }
        PredictedTrack track = result.track(row.quantity()).predicted();
        return new double[] {track.values()[row.step() - 1], track.se()[row.step() - 1]};
    }

    /** A parameter that an example lacks has the value that the example builds in, or its numbers would not match. */
    private static Map<String, Double> parameters(Script script, Row row) {
        Set<String> declared = Program.of(script).parameters().keySet();
        Map<String, Double> values = new HashMap<>();
        for (String setting : row.parameters().split(" ", -1)) {
            String[] parts = setting.split("=", -1);
            String name = RENAMED.getOrDefault(parts[0], parts[0]);
            if (declared.contains(name)) {
                values.put(name, Double.parseDouble(parts[1]));
            }
        }
        return values;
    }

    /** Each example ends with its estimate v, in a loop or not; this tracks the table's other quantities there. */
    private static Script withAllTracks(String name, String text) {
        String loss = switch (name) {
            case "am_phase" -> "(abs(p) - y)**2";
            case "em_mlr" -> "(abs(p) - abs(y))**2";
            case "proxlinear", "gauss_newton" -> "(link(p) - y)**2";
            default -> name.endsWith("logistic") ? "softplus(p) - y * p" : "(p - y)**2";
        };
        String tracks = """
            track("overlap", mean(v * theta))
            track("step", mean((v - previous)**2))
            previous, p = v, X @ v
            track("train", mean(LOSS))
            """.replace("LOSS", loss);
        String loop = "for t in range(T):";
        String whole = text.contains(loop)
                ? text.replace(loop, "previous = v\n" + loop) + tracks.indent(4)
                : text + "previous = 0\n" + tracks;
        return Script.parse("theta = 0\n" + whole, Path.of(""));
    }
}
