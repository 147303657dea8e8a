package dev.onsager.engine.rows;

/** The promised sum, sum of squares and extremes of a column. */
public final class Statistics extends Reduction {
    private static final int SUM = 0, SQUARES = 1, LEAST = 2, GREATEST = 3;

    private final Column column;

    Statistics(Column column) {
        super(column.rows(), 0, 0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
        this.column = column;
    }

    public double count() {
        return (double) rows.length();
    }

    public double mean() {
        return total(SUM) / count();
    }

    public double meanSquare() {
        return total(SQUARES) / count();
    }

    public double least() {
        return total(LEAST);
    }

    public double greatest() {
        return total(GREATEST);
    }

    @Override
    int run(Block block) {
        block.strip(column).addStatistics(block.scratch, block.count, block.sums, at);
        return 0;
    }

    @Override
    double merge(int index, double earlier, double part) {
        return index == LEAST ? Math.min(earlier, part) : index == GREATEST ? Math.max(earlier, part) : earlier + part;
    }
}
