package dev.onsager.cli.report;

import dev.onsager.cli.format.Text;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItem;
import org.jfree.chart.annotations.XYShapeAnnotation;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.title.PaintScaleLegend;
import org.jfree.chart.ui.RectangleEdge;

/**
 * Values on a grid, as coloured cells. Cells of one colour share a path, which keeps vector files small.
 *
 * @param values indexed [row][column]; NaN where a run failed
 * @param colours the scale of the colour bar
 * @param matrix whether rows run downwards
 */
record HeatMap(Side columns, Side rows, String label, double[][] values, Scale colours, boolean matrix)
        implements Drawing {
    /**
     * One direction of the grid.
     *
     * @param edges the positions of the cells' borders, from 0 to 1
     */
    record Side(String label, double[] edges, List<Scale.Tick> ticks) {
        /** A cell below this share of the mean width would be overlooked. */
        private static final double NARROW = 0.25;

        private static final int MOST_LABELS = 7;

        /** A parameter's values in rising order, with half a cell beyond each end. If they are very uneven, all cells are alike. */
        static Side of(String label, double[] centres) {
            Scale tight = Scale.of(centres, Scale.isGeometric(centres));
            int count = centres.length, last = count - 1;
            if (last == 0) {
                return on(tight, label, centres);
            }
            double halfWidth = (tight.high() - tight.low()) / 2;
            double low = tight.low() - halfWidth * tight.position(centres[1]);
            double high = tight.high() + halfWidth * (1 - tight.position(centres[last - 1]));
            boolean whole = Arrays.stream(centres).allMatch(centre -> centre == Math.rint(centre));
            Side side = on(new Scale(low, high, tight.log(), whole), label, centres);
            if (IntStream.range(0, count).allMatch(i -> side.edges[i + 1] - side.edges[i] >= NARROW / count)) {
                return side;
            }
            return new Side(
                    label,
                    IntStream.rangeClosed(0, count)
                            .mapToDouble(i -> (double) i / count)
                            .toArray(),
                    IntStream.range(0, count)
                            .mapToObj(i -> new Scale.Tick(
                                    (i + 0.5) / count,
                                    i % Math.ceilDiv(count, MOST_LABELS) == 0 ? Text.label(centres[i]) : ""))
                            .toList());
        }

        private static Side on(Scale scale, String label, double[] centres) {
            double[] edges = new double[centres.length + 1];
            Arrays.setAll(
                    edges,
                    i -> i == 0
                            ? 0
                            : i == centres.length
                                    ? 1
                                    : (scale.position(centres[i - 1]) + scale.position(centres[i])) / 2);
            return new Side(label, edges, scale.ticks());
        }
    }

    /** A larger matrix is thinned to this many rows and columns. */
    private static final int MOST_STEPS = 60;

    private static final int SHADES = 128;
    private static final int FAILED = -1;
    private static final Color FAILED_COLOUR = new Color(0xc8c8c8);

    /** The steps of a matrix that are drawn: evenly spaced, and ending with the last. */
    static int[] shownSteps(int steps) {
        int stride = Math.ceilDiv(steps, MOST_STEPS);
        return IntStream.range(0, steps)
                .filter(t -> (steps - 1 - t) % stride == 0)
                .toArray();
    }

    /** A matrix over two steps s and t, of which {@code values} has the {@link #shownSteps}. */
    static HeatMap bySteps(String step, int steps, String label, double[][] values, Scale colours) {
        double[] centres =
                Arrays.stream(shownSteps(steps)).mapToDouble(t -> t + 1).toArray();
        Scale scale = Scale.steps(steps);
        return new HeatMap(
                Side.on(scale, step + " t", centres),
                Side.on(scale, step + " s", centres),
                label,
                values,
                colours,
                true);
    }

    /** A scale for all the values: logarithmic if they span decades, and centred on zero if they have both signs. */
    static Scale coloursFor(double[][]... grids) {
        double[] all = Arrays.stream(grids)
                .flatMap(Arrays::stream)
                .flatMapToDouble(Arrays::stream)
                .toArray();
        double ceiling = Scale.ceiling(all);
        all = Arrays.stream(all).filter(value -> Math.abs(value) <= ceiling).toArray();
        Scale scale = Scale.of(all, Scale.spansDecades(all));
        double size = Math.max(-scale.low(), scale.high());
        return hasBothSigns(scale) ? new Scale(-size, size, false, false) : scale;
    }

    @Override
    public String remark() {
        double[] all = Arrays.stream(values).flatMapToDouble(Arrays::stream).toArray();
        return (colours.log() && contains(0) ? " Values of exactly 0 have the darkest colour." : "")
                + colours.remarkOnBeyond(all);
    }

    @Override
    public JFreeChart draw() {
        Palette palette = hasBothSigns(colours) ? Palette.SIGNED : Palette.RISING;
        XYPlot plot = Style.plot(columns.label(), columns.ticks(), rows.label(), rows.ticks());
        plot.getRangeAxis().setInverted(matrix);
        cellsByShade().forEach((shade, cells) -> {
            Color colour = shade == FAILED ? FAILED_COLOUR : palette.getPaint((double) shade / SHADES);
            // The outline closes the hairline gaps that viewers leave between cells.
            plot.addAnnotation(new XYShapeAnnotation(cells, new BasicStroke(0.5f), colour, colour));
        });
        JFreeChart chart =
                Style.chart(plot, contains(Double.NaN) ? List.of(new LegendItem("failed", FAILED_COLOUR)) : List.of());
        PaintScaleLegend bar = new PaintScaleLegend(palette, Style.axis(label, colours.ticks()));
        bar.setPosition(RectangleEdge.RIGHT);
        bar.setAxisLocation(AxisLocation.BOTTOM_OR_RIGHT);
        bar.setStripWidth(12);
        bar.setSubdivisionCount(SHADES);
        bar.setMargin(8, 0, 45, 8);
        chart.addSubtitle(bar);
        return chart;
    }

    private Map<Integer, Path2D> cellsByShade() {
        Map<Integer, Path2D> cells = new TreeMap<>();
        for (int i = 0; i < values.length; i++) {
            int[] shades = Arrays.stream(values[i])
                    .mapToInt(v -> Double.isNaN(v) ? FAILED : (int) Math.round(SHADES * colours.position(v)))
                    .toArray();
            int start = 0;
            for (int j = 1; j <= shades.length; j++) {
                if (j == shades.length || shades[j] != shades[start]) {
                    Rectangle2D run = new Rectangle2D.Double();
                    run.setFrameFromDiagonal(columns.edges[start], rows.edges[i], columns.edges[j], rows.edges[i + 1]);
                    cells.computeIfAbsent(shades[start], _ -> new Path2D.Double())
                            .append(run, false);
                    start = j;
                }
            }
        }
        return cells;
    }

    private boolean contains(double value) {
        return Arrays.stream(values).flatMapToDouble(Arrays::stream).anyMatch(v -> Double.compare(v, value) == 0);
    }

    private static boolean hasBothSigns(Scale scale) {
        return !scale.log() && scale.low() < 0 && scale.high() > 0;
    }
}
