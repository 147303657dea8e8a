package dev.onsager.cli.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.stream.IntStream;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.TickType;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.title.LegendTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;

/** The look that all charts share: no title, black on white, and type that stays legible in a paper's column. */
final class Style {
    /** A chart's size, in points. */
    static final int WIDTH = 420;

    static final int HEIGHT = 300;

    static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
    static final Color INK = new Color(0x1a1a1a);
    static final Color GREY = new Color(0x8a8a8a);
    static final Color FAILED = new Color(0xd55e00);
    static final Stroke THIN = new BasicStroke(0.8f);
    static final Stroke SOLID = new BasicStroke(1.5f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
    static final Stroke DASHED =
            new BasicStroke(1.2f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {5, 3}, 0);

    /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static final List<Color> SERIES = IntStream.of(0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0x1a1a1a)
            .mapToObj(Color::new)
            .toList();

    static final Color BLUE = SERIES.getFirst();

    private static final int LONGEST_LABEL = 40;

    private Style() {}

    /** The colour of one of several series: those above while they last, and otherwise evenly spaced ones. */
    static Color series(int index, int count) {
        return count <= SERIES.size()
                ? SERIES.get(index)
                : Color.getHSBColor(0.85f * index / count, 0.85f, index % 2 == 0 ? 0.6f : 0.9f);
    }

    static Shape dot(double radius) {
        return new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius);
    }

    static Shape cross(double radius) {
        Path2D cross = new Path2D.Double();
        for (int side = -1; side <= 1; side += 2) {
            cross.moveTo(-radius, side * radius);
            cross.lineTo(radius, -side * radius);
        }
        return SOLID.createStrokedShape(cross);
    }

    /** Users' text on one line that fits a chart, without the characters that XML forbids. */
    static String label(String text) {
        String line = text.replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]", "\uFFFD");
        return line.codePointCount(0, line.length()) <= LONGEST_LABEL
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_LABEL - 1)) + "…";
    }

    static XYPlot plot(String xLabel, List<Scale.Tick> x, String yLabel, List<Scale.Tick> y) {
        XYPlot plot = new XYPlot(null, axis(xLabel, x), axis(yLabel, y), null);
        plot.setBackgroundPaint(Color.WHITE);
        plot.setOutlinePaint(INK);
        plot.setOutlineStroke(THIN);
        plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
        plot.setInsets(new RectangleInsets(8, 4, 2, 18));
        plot.setDomainGridlinesVisible(false);
        plot.setRangeGridlinesVisible(false);
        return plot;
    }

    static JFreeChart chart(XYPlot plot, List<LegendItem> keys) {
        JFreeChart chart = new JFreeChart(null, FONT, plot, false);
        chart.setBackgroundPaint(Color.WHITE);
        if (!keys.isEmpty()) {
            LegendItemCollection items = new LegendItemCollection();
            keys.forEach(items::add);
            LegendTitle legend = new LegendTitle(() -> items);
            legend.setItemFont(FONT);
            legend.setItemPaint(INK);
            legend.setItemLabelPadding(new RectangleInsets(2, 3, 0, 12));
            legend.setPosition(RectangleEdge.TOP);
            chart.addLegend(legend);
        }
        return chart;
    }

    static NumberAxis axis(String label, List<Scale.Tick> ticks) {
        NumberAxis axis = new UnitAxis(label(label), ticks);
        axis.setRange(0, 1);
        axis.setLabelFont(FONT.deriveFont(13f));
        axis.setTickLabelFont(FONT);
        axis.setLabelPaint(INK);
        axis.setTickLabelPaint(INK);
        axis.setAxisLineVisible(false);
        axis.setTickMarkPaint(INK);
        axis.setTickMarkStroke(THIN);
        axis.setTickMarkOutsideLength(4);
        axis.setMinorTickMarksVisible(true);
        axis.setMinorTickMarkOutsideLength(2);
        axis.setTickLabelInsets(new RectangleInsets(5, 7, 2, 7));
        return axis;
    }

    /** The unit interval, labelled with a scale's values. */
    private static final class UnitAxis extends NumberAxis {
        private final List<Scale.Tick> ticks;

        UnitAxis(String label, List<Scale.Tick> ticks) {
            super(label);
            this.ticks = ticks;
        }

        @Override
        public List<NumberTick> refreshTicks(Graphics2D g, AxisState state, Rectangle2D area, RectangleEdge edge) {
            TextAnchor anchor = RectangleEdge.isTopOrBottom(edge)
                    ? TextAnchor.TOP_CENTER
                    : edge.equals(RectangleEdge.LEFT) ? TextAnchor.CENTER_RIGHT : TextAnchor.CENTER_LEFT;
            return ticks.stream()
                    .map(tick -> new NumberTick(
                            tick.label().isEmpty() ? TickType.MINOR : TickType.MAJOR,
                            tick.position(),
                            tick.label(),
                            anchor,
                            anchor,
                            0))
                    .toList();
        }
    }
}
