package dev.onsager.cli.report;

import static dev.onsager.cli.report.Samples.run;
import static dev.onsager.cli.report.Samples.series;
import static dev.onsager.cli.report.Samples.track;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import dev.onsager.study.Axis;
import dev.onsager.study.SweepResult;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.NodeList;

class ReportTest {
    private static final Report REPORT = new Report("demo", "x = normal(n)\n", "./onsager couple demo");

    @TempDir
    Path folder;

    @BeforeEach
    void needsFonts() {
        assumeTrue(ChartFiles.obstacle().isEmpty(), "this machine has no fonts");
    }

    @Test
    void aCoupledRunHasEveryChartInThreeFormatsAndItsNumbers() throws Exception {
        Result result = run(Map.of("q", track(0.25, 0.5, 0.625)), 3);
        assertThat(REPORT.write(folder, result, null, Samples.z("A", 1000, 3))).isEmpty();

        assertThat(stems()).containsExactly("coupling-x", "qq-A", "sigma-x", "track-q");
        Document page = page();
        assertThat(page.select("tr").eachText())
                .contains("2 0.500000 ± 0 0.505 ± 0.010 0.0050", "Δ₁, the error in the memory terms 1.25");
        assertThat(page.text()).contains("A note on x.", "no constants", "‖X − Y‖ = 5.00 ± 0.50");
        assertThat(page.select("a").eachAttr("href")).hasSize(12).allMatch(file -> Files.exists(folder.resolve(file)));
        assertThat(page.select("[src]").eachAttr("src"))
                .allMatch(source -> source.startsWith("data:"))
                .contains("data:image/svg+xml;base64,"
                        + Base64.getEncoder().encodeToString(Files.readAllBytes(chart("track-q.svg"))));
        assertThat(texts("track-q")).contains("step t", "state evolution", "simulation");
        BufferedImage png = ImageIO.read(chart("track-q.png").toFile());
        assertThat(png.getRGB(0, 0, png.getWidth(), png.getHeight(), null, 0, png.getWidth()))
                .contains(Style.BLUE.getRGB());
        try (PDDocument pdf = Loader.loadPDF(chart("track-q.pdf").toFile())) {
            assertThat(pdf.getPage(0).getMediaBox().getWidth()).isEqualTo(Style.WIDTH);
        }
    }

    @Test
    void namesStayTextInThePageTheChartsAndTheFileNames() throws Exception {
        String markup = "</pre><script>a</script>&lt;]]>\"{{name}}";
        Map<String, Track> tracks = new LinkedHashMap<>();
        for (String name : List.of(markup, "../../up", "θ", "Θ", "a\0\n\uD800b", "", "長".repeat(300))) {
            tracks.put(name, track(1, 2));
        }
        new Report(markup, "\n" + markup, markup).write(folder, run(tracks, markup, 2, 10, 1), markup, new ZSample());

        Document page = page();
        assertThat(page.select("script")).isEmpty();
        assertThat(page.select("h1").text()).isEqualTo(markup);
        assertThat(page.expectFirst("#program").wholeText()).isEqualTo("\n" + markup);
        assertThat(page.expectFirst("#command").wholeText()).isEqualTo(markup);
        assertThat(page.select("img").eachAttr("alt").getFirst()).startsWith(markup);
        assertThat(stems())
                .hasSize(tracks.size() + 2)
                .allMatch(stem -> stem.matches("[a-z][\\w-]{1,70}"))
                .contains("track-up", "track-theta", "track-theta-2");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("charts", "report.html");

        // Upright labels are outlines in SVG; a horizontal one is text.
        REPORT.write(
                folder, Samples.sweep(_ -> run(Map.of("q", track(1)), 1), Axis.of(markup, 1, 2), Axis.of("θ\0", 1, 2)));
        assertThat(texts("final-q-by-pre-script-a-script-lt-name")).contains(markup, "θ\uFFFD=1");
    }

    @Test
    void longRunsGetALogarithmicScaleAndSmallFiles() throws Exception {
        double[] decay = series(300, t -> t < 250 ? Math.pow(0.9, t) : 0);
        REPORT.write(folder, run(Map.of("mse", track(decay)), 300), null, new ZSample());

        assertThat(texts("track-mse")).contains("10⁻¹⁰", "300");
        assertThat(page().text()).contains("Values of exactly 0 have no place", "One product in 5 is shown");
        assertThat(Files.size(folder.resolve("report.html"))).isLessThan(2_000_000);
    }

    @Test
    void oneStepZerosAndAFailureBeforeAnyStepAreReported() throws Exception {
        Result result = run(Map.of("zero", track(0), "none", track()), "x", 1, 10, 0);
        REPORT.write(folder, result, "step 2, line 5: overflow", Samples.z("A", 1, 1));

        assertThat(stems()).containsExactly("coupling-x", "qq-A", "sigma-x", "track-zero");
        assertThat(page().select(".failure").text()).contains("step 2, line 5: overflow");
    }

    @Test
    void manyTracksAllGetTablesThoughNotAllGetCharts() throws Exception {
        Map<String, Track> tracks = new LinkedHashMap<>();
        IntStream.range(0, 200).forEach(i -> tracks.put("m" + i, track(i)));
        REPORT.write(folder, run(tracks, 1), null, new ZSample());

        assertThat(stems()).filteredOn(stem -> stem.startsWith("track-")).hasSize(Page.MOST_FIGURES);
        assertThat(page().text()).contains("Values of m199", "Only the first 24 of 200 charts");
    }

    @Test
    void theFilesDependOnNeitherLocaleNorClock(@TempDir Path other) throws Exception {
        Result result = run(Map.of("I", track(1234.5, 2345.6)), 2);
        REPORT.write(folder, result, null, new ZSample());
        Locale before = Locale.getDefault();
        try {
            Locale.setDefault(Locale.of("tr", "TR"));
            REPORT.write(other, result, null, new ZSample());
        } finally {
            Locale.setDefault(before);
        }
        for (String file : List.of("report.html", "charts/track-I.pdf", "charts/track-I.png")) {
            assertThat(other.resolve(file)).hasSameBinaryContentAs(folder.resolve(file));
        }
    }

    @Test
    void aSweepOverTheLengthFitsTheSlopeAndMarksFailures() throws Exception {
        SweepResult sweep = Samples.sweep(
                at -> at.get("n") > 1e5
                        ? null
                        : run(Map.of("q", track(0.5)), "x", 4, at.get("n").longValue(), Math.sqrt(at.get("n"))),
                Axis.of("n", 1e4, 1e3, 1e5, 1e6));
        REPORT.write(folder, sweep);

        assertThat(stems()).containsExactly("coupling-x-by-n", "coupling-x-by-step", "final-q-by-n");
        // Errors of 10% at three points a decade apart give the slope an error of 0.1 / (√2 ln 10).
        assertThat(texts("coupling-x-by-n")).contains("slope 0.500 ± 0.031", "failed");
        assertThat(texts("final-q-by-n")).contains("failed", "10⁶");
        assertThat(page().select("tr").eachText()).contains("1000000 failed failed", "n=1000000 step 3: overflow");
    }

    @Test
    void aSweepOverASizeFitsTheRateOfTheDeviation() throws Exception {
        // The trials lie 1/n from the prediction, so the fitted rate is not the −½ that it expects.
        REPORT.write(
                folder,
                Samples.sweep(
                        at -> {
                            double n = at.get("n");
                            var predicted = new PredictedTrack(
                                    new double[] {0.5},
                                    new double[1],
                                    new double[] {1 / Math.sqrt(n)},
                                    new boolean[1],
                                    null);
                            Track q = new Track(predicted, new double[] {0.5 + 1 / n}, new double[1], 0);
                            return run(Map.of("q", q), "x", 1, (long) n, 2);
                        },
                        Axis.of("n", 1e2, 1e3, 1e4)));

        // 20 trials give each point an error of 1/√40, and the slope one of 1 / (√40 √2 ln 10).
        assertThat(texts("deviation-q-by-n")).contains("slope −1.000 ± 0.049");
    }

    @Test
    void aSweepDrawsOnlyTheBoundsThatAreNotVacuous() throws Exception {
        Bounds bounds = new Bounds(
                "x", Map.of(Quantity.LEMMA14, 30.0, Quantity.UPPER, 1e9), Map.of(), null, Set.of(Quantity.UPPER), true);
        REPORT.write(
                folder,
                Samples.sweep(at -> run(Map.of(), "x", 2, at.get("n").longValue(), 2, bounds), Axis.of("n", 1e3, 1e4)));

        assertThat(texts("coupling-x-by-n")).contains("Lemma 14").doesNotContain("Theorem 4");
    }

    @Test
    void aPhaseDiagramPutsEachValueInItsCell() throws Exception {
        SweepResult sweep = Samples.sweep(
                at -> at.get("a") + at.get("b") == 2 ? null : run(Map.of("q", track(at.get("a") * at.get("b"))), 1),
                Axis.of("b", 3, 1, 2),
                Axis.even("a", 1, 4, 4));
        HeatMap predicted = (HeatMap)
                SweepPage.of(sweep).sections().getFirst().figures().getFirst().drawing();
        assertThat(Stream.of(predicted.values()).flatMapToDouble(Arrays::stream).toArray())
                .containsExactly(Double.NaN, 2, 3, 4, 2, 4, 6, 8, 3, 6, 9, 12);
        assertThat(predicted.columns().edges()[1]).isEqualTo(0.25);

        REPORT.write(folder, sweep);
        assertThat(stems()).contains("phase-predicted-q", "phase-simulated-q", "final-q-by-a");
        assertThat(texts("phase-predicted-q")).contains("a", "failed");
    }

    @Test
    void aRowAtZeroIsAsTallAsTheOthers() {
        HeatMap.Side side = HeatMap.Side.of("ridge", new double[] {0, 1e-3, 1e-2, 1});
        assertThat(side.edges()).containsExactly(0, 0.25, 0.5, 0.75, 1);
        assertThat(side.ticks()).extracting(Scale.Tick::label).containsExactly("0", "0.001", "0.01", "1");
    }

    @Test
    void oneHugePointLeavesTheScaleToTheRest() throws Exception {
        REPORT.write(
                folder,
                Samples.sweep(
                        at -> run(Map.of("q", track(at.get("a") == 3 ? 7e28 : at.get("a") / 10)), 1),
                        Axis.even("a", 1, 6, 6)));
        assertThat(texts("final-q-by-a")).contains("0.2", "0.6");
        assertThat(page().text()).contains("Beyond the scale, and drawn at its end: 2 values");
    }

    @Test
    void furtherParametersGetAChartForEachValue() {
        SweepResult sweep = Samples.sweep(
                _ -> run(Map.of("q", track(1)), 1), Axis.of("a", 1, 2), Axis.of("b", 1, 2), Axis.of("c", 5, 6));
        assertThat(SweepPage.of(sweep).sections().getFirst().figures())
                .extracting(Section.Figure::name)
                .containsExactly("final-q-by-a c=5", "final-q-by-a c=6");
    }

    @Test
    void aSweepInWhichEveryPointFailedSaysWhy() throws Exception {
        REPORT.write(folder, Samples.sweep(_ -> null, Axis.of("gain", 9)));
        assertThat(page().text()).contains("1 of 1 point failed", "gain=9 step 3: overflow");
    }

    private Document page() throws IOException {
        return Jsoup.parse(folder.resolve("report.html"));
    }

    private Path chart(String file) {
        return folder.resolve("charts").resolve(file);
    }

    private List<String> stems() {
        return Stream.of(folder.resolve("charts").toFile().list())
                .map(file -> file.substring(0, file.lastIndexOf('.')))
                .distinct()
                .sorted()
                .toList();
    }

    /** The labels of an SVG file, which a strict XML parser must accept. */
    private List<String> texts(String stem) throws Exception {
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultInstance();
        parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        NodeList texts = parsers.newDocumentBuilder()
                .parse(chart(stem + ".svg").toFile())
                .getElementsByTagName("text");
        return IntStream.range(0, texts.getLength())
                .mapToObj(i -> texts.item(i).getTextContent())
                .toList();
    }
}
