package dev.onsager.engine.rows;

import dev.onsager.kernels.Strip;
import java.util.Arrays;

/** The promised sum, sum of squares and extremes of a column. Asking for one runs the sweep if it has not run yet. */
public final class Statistics extends RowOperation {
    private final Rows rows;
    private final Column[] column;
    private final long sweep;

    /** For each part of the rows, as {@link Strip#addStatistics} fills it in. */
    private final double[][] parts;

    private boolean merged;

    Statistics(Rows rows, Column column, int partCount, long sweep) {
        super(NONE);
        this.rows = rows;
        this.column = new Column[] {column};
        this.sweep = sweep;
        parts = new double[partCount][];
        Arrays.setAll(parts, _ -> new double[] {0, 0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY});
    }

    public double count() {
        return (double) rows.length();
    }

    public double mean() {
        return total()[0] / count();
    }

    public double meanSquare() {
        return total()[1] / count();
    }

    public double least() {
        return total()[2];
    }

    public double greatest() {
        return total()[3];
    }

    public double largestMagnitude() {
        return Math.max(-least(), greatest());
    }

    @Override
    int run(Block block) {
        block.point(block.in, column).column(0).addStatistics(block.scratch, block.count, parts[block.part]);
        return 0;
    }

    private double[] total() {
        double[] total = parts[0];
        if (!merged) {
            if (rows.sweeps() == sweep) {
                rows.flush();
            }
            for (int part = 1; part < parts.length; part++) {
                total[0] += parts[part][0];
                total[1] += parts[part][1];
                total[2] = Math.min(total[2], parts[part][2]);
                total[3] = Math.max(total[3], parts[part][3]);
            }
            merged = true;
        }
        return total;
    }
}
