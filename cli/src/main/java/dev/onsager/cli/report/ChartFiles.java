package dev.onsager.cli.report;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import java.awt.Dimension;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.font.FontRenderContext;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.w3c.dom.Element;

/** Saves charts in a folder, each as SVG, PDF and PNG under a name of its own. */
final class ChartFiles {
    /** A saved chart: its files' name without the extension, and the content of the SVG one. */
    record Saved(String stem, byte[] svg) {}

    /** Pixels to the point: 370 dots an inch at the width of a paper's column. */
    private static final int PNG_SCALE = 3;

    private static final int LONGEST_STEM = 60;

    private final Path folder;
    private final Set<String> taken = new HashSet<>();

    ChartFiles(Path folder) {
        this.folder = folder;
    }

    /** Why Java cannot draw text here, if it cannot. Slim containers often lack fonts or their native libraries. */
    static Optional<String> obstacle() {
        try {
            Style.FONT.getStringBounds("x", new FontRenderContext(null, true, true));
            return Optional.empty();
        } catch (RuntimeException | LinkageError | InternalError noFonts) {
            return Optional.of("The report has its tables but no charts, because Java found no fonts to draw with."
                    + " Install a full JDK, fontconfig and a font"
                    + " (on Debian: apt install fontconfig fonts-dejavu-core), and run the command again.");
        }
    }

    Saved save(String name, JFreeChart chart) throws IOException {
        String stem = claim(name);
        Files.createDirectories(folder);
        byte[] svg = svg(chart);
        Files.write(folder.resolve(stem + ".svg"), svg);
        try (OutputStream pdf = Files.newOutputStream(folder.resolve(stem + ".pdf"));
                OutputStream png = Files.newOutputStream(folder.resolve(stem + ".png"))) {
            writePdf(chart, pdf);
            writePng(chart, png);
        }
        return new Saved(stem, svg);
    }

    /** A file name that every file system, locale and LaTeX accept, also where case does not tell names apart. */
    private String claim(String name) {
        StringBuilder spelt = new StringBuilder();
        Normalizer.normalize(name, Normalizer.Form.NFKD).codePoints().forEach(c -> spelt.append(spell(c)));
        String plain = spelt.toString().replaceAll("\\p{M}", "").replaceAll("\\W+", "-");
        String base = plain.substring(0, Math.min(plain.length(), LONGEST_STEM)).replaceAll("-$", "");
        String stem = base;
        for (int copy = 2; !taken.add(stem.toLowerCase(Locale.ROOT)); copy++) {
            stem = base + "-" + copy;
        }
        return stem;
    }

    /** Greek letters by their names, so that θ and μ do not both become a dash. */
    private static String spell(int codePoint) {
        String name = Character.getName(codePoint);
        return name != null && name.startsWith("GREEK") && name.contains(" LETTER ")
                ? name.substring(name.lastIndexOf(' ') + 1).toLowerCase(Locale.ROOT)
                : Character.toString(codePoint);
    }

    private static byte[] svg(JFreeChart chart) throws IOException {
        SVGGeneratorContext context;
        try {
            context = SVGGeneratorContext.createDefault(DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument());
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException("the JDK's XML support is broken", e);
        }
        context.setComment(null);
        context.setPrecision(2);
        SVGGraphics2D canvas = new SVGGraphics2D(context, false);
        canvas.setSVGCanvasSize(new Dimension(Style.WIDTH, Style.HEIGHT));
        paint(chart, canvas);
        Element root = canvas.getRoot();
        root.setAttribute("viewBox", "0 0 " + Style.WIDTH + " " + Style.HEIGHT);
        nameTheFont(root);
        StringWriter text = new StringWriter();
        canvas.stream(root, text, false, false);
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Text was laid out in this machine's font; a viewer's own sans-serif would set it off centre. */
    private static void nameTheFont(Element root) {
        Element style = root.getOwnerDocument().createElement("style");
        style.setTextContent("text { font-family: 'DejaVu Sans', sans-serif }");
        root.insertBefore(style, root.getFirstChild());
    }

    /** Text becomes outlines, so the file depends on no font. */
    private static void writePdf(JFreeChart chart, OutputStream out) throws IOException {
        try (PDDocument document = new PDDocument()) {
            PdfBoxGraphics2D canvas = new PdfBoxGraphics2D(document, Style.WIDTH, Style.HEIGHT);
            paint(chart, canvas);
            canvas.dispose();
            PDPage page = new PDPage(new PDRectangle(Style.WIDTH, Style.HEIGHT));
            document.addPage(page);
            try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                content.drawForm(canvas.getXFormObject());
            }
            document.setDocumentId(0L); // By default the clock, which would make equal runs give different files.
            document.save(out);
        }
    }

    private static void writePng(JFreeChart chart, OutputStream out) throws IOException {
        BufferedImage image =
                new BufferedImage(PNG_SCALE * Style.WIDTH, PNG_SCALE * Style.HEIGHT, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.scale(PNG_SCALE, PNG_SCALE);
        paint(chart, canvas);
        canvas.dispose();
        ChartUtils.writeBufferedImageAsPNG(out, image);
    }

    private static void paint(JFreeChart chart, Graphics2D canvas) {
        chart.setTextAntiAlias(true);
        chart.getRenderingHints().put(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        chart.draw(canvas, new Rectangle2D.Double(0, 0, Style.WIDTH, Style.HEIGHT));
    }
}
