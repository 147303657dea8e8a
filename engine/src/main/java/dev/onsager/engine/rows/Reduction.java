package dev.onsager.engine.rows;

/** Promised sums over the rows. The parts of the rows are merged in order, so threads change no bit. */
abstract class Reduction extends RowOperation {
    /** The numbers that each reduction has among a part's sums. */
    static final int WIDTH = 4;

    final Rows rows;
    /** Where those start. */
    int at;

    boolean merged;

    private final double[] total;

    Reduction(Rows rows, double... start) {
        this.rows = rows;
        total = start;
    }

    /** Runs the pass if it has not run yet. */
    final double total(int index) {
        if (!merged) {
            rows.flush();
        }
        return total[index];
    }

    final void start(double[] sums) {
        System.arraycopy(total, 0, sums, at, total.length);
    }

    final void merge(double[] sums) {
        for (int i = 0; i < total.length; i++) {
            total[i] = merge(i, total[i], sums[at + i]);
        }
    }

    double merge(int index, double earlier, double part) {
        return earlier + part;
    }
}
