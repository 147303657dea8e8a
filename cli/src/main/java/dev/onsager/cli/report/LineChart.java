package dev.onsager.cli.report;

import java.awt.Color;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Line2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoublePredicate;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItem;
import org.jfree.chart.plot.DatasetRenderingOrder;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.YIntervalSeries;
import org.jfree.data.xy.YIntervalSeriesCollection;

/** Lines with error bands and points with error bars, on shared axes. An empty label stays out of the legend. */
final class LineChart implements Drawing {
    private enum Mark {
        LINE,
        DASHES,
        POINTS,
        JOINED_POINTS,
        CROSSES,
        AREA,
        STEMS
    }

    private record Layer(Mark mark, String label, Color colour, Curve curve) {}

    /** Past this many, markers would cover one another, so they are thinned evenly. */
    private static final int MOST_MARKERS = 400;

    /** The height at which failed points are marked, as a share of the axis. */
    private static final double FAILURE_HEIGHT = 0.025;

    private final String xLabel;
    private final Scale x;
    private final String yLabel;
    private final List<Layer> layers = new ArrayList<>();
    private boolean alwaysLog, alwaysLinear;
    private boolean fromZero;

    LineChart(String xLabel, Scale x, String yLabel) {
        this.xLabel = xLabel;
        this.x = x;
        this.yLabel = yLabel;
    }

    LineChart line(String label, Color colour, Curve curve) {
        return add(Mark.LINE, label, colour, curve);
    }

    LineChart dashes(String label, Color colour, Curve curve) {
        return add(Mark.DASHES, label, colour, curve);
    }

    LineChart points(String label, Color colour, Curve curve) {
        return add(Mark.POINTS, label, colour, curve);
    }

    LineChart joinedPoints(String label, Color colour, Curve curve) {
        return add(Mark.JOINED_POINTS, label, colour, curve);
    }

    /** A line, with the area under it filled. */
    LineChart area(String label, Color colour, Curve curve) {
        return add(Mark.AREA, label, colour, curve);
    }

    /** Points on stems that rise from 0. */
    LineChart stems(String label, Color colour, Curve curve) {
        return add(Mark.STEMS, label, colour, curve);
    }

    /** Keeps the vertical scale linear, whatever the values. */
    LineChart linear() {
        alwaysLinear = true;
        return this;
    }

    /** Crosses along the bottom edge, where runs failed. */
    LineChart failures(double[] at) {
        return add(Mark.CROSSES, "failed", Style.FAILED, Curve.of(at, new double[at.length]));
    }

    /** Makes the vertical scale logarithmic and at least a decade high, so that a flat curve looks flat. */
    LineChart logarithmic() {
        alwaysLog = true;
        return this;
    }

    /** Starts a linear vertical scale at zero. */
    LineChart fromZero() {
        fromZero = true;
        return this;
    }

    @Override
    public String remark() {
        boolean zeros = Arrays.stream(values()).anyMatch(y -> y == 0);
        return (zeros && yScale().log() ? " Values of exactly 0 have no place on the logarithmic scale." : "")
                + yScale().remarkOnBeyond(values());
    }

    @Override
    public JFreeChart draw() {
        Scale y = yScale();
        XYPlot plot = Style.plot(xLabel, x.ticks(), yLabel, y.ticks());
        plot.setDatasetRenderingOrder(DatasetRenderingOrder.FORWARD);
        List<LegendItem> keys = new ArrayList<>();
        for (int i = 0; i < layers.size(); i++) {
            Layer layer = layers.get(i);
            plot.setDataset(i, positions(layer, y));
            plot.setRenderer(i, renderer(layer));
            if (!layer.label().isEmpty()) {
                keys.add(key(layer));
            }
        }
        return Style.chart(plot, keys);
    }

    private LineChart add(Mark mark, String label, Color colour, Curve curve) {
        if (!curve.isEmpty()) {
            layers.add(new Layer(mark, label, colour, curve));
        }
        return this;
    }

    private List<Curve> measured() {
        return layers.stream()
                .filter(layer -> layer.mark() != Mark.CROSSES)
                .map(Layer::curve)
                .toList();
    }

    private double[] values() {
        return measured().stream().flatMapToDouble(c -> Arrays.stream(c.y())).toArray();
    }

    private Scale yScale() {
        double ceiling = alwaysLog || alwaysLinear ? Double.POSITIVE_INFINITY : Scale.ceiling(values());
        DoublePredicate shown = value -> Math.abs(value) <= ceiling;
        double[] values = Arrays.stream(values()).filter(shown).toArray();
        double[] extent =
                measured().stream().flatMapToDouble(Curve::extent).filter(shown).toArray();
        if (alwaysLinear || (!alwaysLog && !Scale.spansDecades(values))) {
            return Scale.of(fromZero ? Arrays.copyOf(extent, extent.length + 1) : extent, false)
                    .padded();
        }
        // An error bar that nearly reaches zero would stretch the scale over many empty decades.
        Scale tight = Scale.of(values, true);
        double low = Math.max(Scale.of(extent, true).low(), tight.low() - 0.5);
        double high = Math.max(Scale.of(extent, true).high(), low);
        double missing = Math.max(0, 1 - (high - low)) / 2;
        return new Scale(low - missing, high + missing, true, false).padded();
    }

    private YIntervalSeriesCollection positions(Layer layer, Scale y) {
        Curve curve = layer.curve();
        YIntervalSeriesCollection pieces = new YIntervalSeriesCollection();
        int stride = layer.mark() == Mark.POINTS ? Math.ceilDiv(curve.size(), MOST_MARKERS) : 1;
        YIntervalSeries piece = null;
        for (int i = (curve.size() - 1) % stride; i < curve.size(); i += stride) {
            double value = curve.y()[i];
            if (layer.mark() != Mark.CROSSES && !y.shows(value)) {
                piece = null;
                continue;
            }
            if (piece == null) {
                piece = new YIntervalSeries(i, false, true);
                pieces.addSeries(piece);
            }
            double at = x.position(curve.x()[i]);
            double error = Double.isFinite(curve.error()[i]) ? curve.error()[i] : 0;
            if (layer.mark() == Mark.CROSSES) {
                piece.add(at, FAILURE_HEIGHT, FAILURE_HEIGHT, FAILURE_HEIGHT);
            } else if (layer.mark() == Mark.AREA || layer.mark() == Mark.STEMS) {
                piece.add(at, y.position(value), y.position(0), y.position(value));
            } else {
                piece.add(at, y.position(value), y.position(value - error), y.position(value + error));
            }
        }
        return pieces;
    }

    private static XYLineAndShapeRenderer renderer(Layer layer) {
        XYLineAndShapeRenderer renderer;
        if (isLine(layer)) {
            DeviationRenderer bands = new DeviationRenderer(true, true) {
                @Override
                public boolean getItemShapeVisible(int series, int item) {
                    // A line through a single point would be invisible.
                    XYPlot plot = getPlot();
                    return plot.getDataset(plot.getIndexOf(this)).getItemCount(series) == 1;
                }
            };
            bands.setAlpha(0.18f);
            bands.setDefaultFillPaint(layer.colour());
            renderer = bands;
        } else {
            XYErrorRenderer bars = new XYErrorRenderer();
            bars.setDrawXError(false);
            bars.setDrawYError(layer.mark() == Mark.STEMS
                    || Arrays.stream(layer.curve().error()).anyMatch(error -> error > 0));
            bars.setCapLength(layer.curve().size() <= 40 && layer.mark() != Mark.STEMS ? 5 : 0);
            bars.setErrorStroke(stroke(layer));
            bars.setDefaultLinesVisible(layer.mark() == Mark.JOINED_POINTS);
            renderer = bars;
        }
        renderer.setDrawOutlines(false);
        renderer.setAutoPopulateSeriesPaint(false);
        renderer.setAutoPopulateSeriesShape(false);
        renderer.setAutoPopulateSeriesStroke(false);
        renderer.setDefaultPaint(layer.colour());
        renderer.setDefaultStroke(stroke(layer));
        renderer.setDefaultShape(marker(layer, layer.curve().size() <= 40 ? 2.8 : 1.5));
        return renderer;
    }

    private static LegendItem key(Layer layer) {
        String label = Style.label(layer.label());
        return isLine(layer)
                ? new LegendItem(label, null, null, null, new Line2D.Double(-9, 0, 9, 0), stroke(layer), layer.colour())
                : new LegendItem(label, null, null, null, marker(layer, 2.8), layer.colour());
    }

    private static boolean isLine(Layer layer) {
        return layer.mark() == Mark.LINE || layer.mark() == Mark.DASHES || layer.mark() == Mark.AREA;
    }

    private static Stroke stroke(Layer layer) {
        return switch (layer.mark()) {
            case LINE, STEMS -> Style.SOLID;
            case DASHES -> Style.DASHED;
            case POINTS, JOINED_POINTS, CROSSES, AREA -> Style.THIN;
        };
    }

    private static Shape marker(Layer layer, double radius) {
        if (isLine(layer)) {
            return Style.SOLID.createStrokedShape(new Line2D.Double(-3 * radius, 0, 3 * radius, 0));
        }
        return layer.mark() == Mark.CROSSES ? Style.cross(3) : Style.dot(radius);
    }
}
