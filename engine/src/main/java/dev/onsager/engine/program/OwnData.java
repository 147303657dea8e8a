package dev.onsager.engine.program;

import dev.onsager.engine.graph.Graph;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Panel;

/** Checks on the matrices and vectors that a caller supplies. */
final class OwnData {
    /**
     * A product such as XᵀX in single precision is asymmetric by 6·10⁻⁸ of an entry and its typical neighbour, times
     * the root of the number of terms. This allows a million terms.
     */
    private static final double SYMMETRY_TOLERANCE = 1e-4;

    private static final int BLOCK = 1 << 20;

    private OwnData() {}

    static double meanSquare(Graph graph, String name, Matrix entries) {
        if (!entries.segment().isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}))) {
            throw graph.mistake(name + " is in a confined arena; use a shared one, so that all threads can read it");
        }
        double[] sum = {0};
        Panel block = new Panel();
        for (long column = 0; column < entries.columns(); column++) {
            for (long row = 0; row < entries.rows(); row += BLOCK) {
                Cancellation.check();
                block.clear().add(entries.column(column), row);
                block.addDots(block, (int) Math.min(BLOCK, entries.rows() - row), sum, 0, 0);
            }
            for (long row = 0; !Double.isFinite(sum[0]); row++) {
                if (row == entries.rows() || !Double.isFinite(entries.get(row, column))) {
                    throw graph.mistake(
                            row == entries.rows()
                                    ? name + " has entries too large to square"
                                    : name + " holds " + entries.get(row, column) + " at (" + row + ", " + column
                                            + ")");
                }
            }
        }
        return sum[0] / entries.rows() / entries.columns();
    }

    static void requireSymmetric(Graph graph, String name, Matrix entries) {
        if (entries.rows() != entries.columns()) {
            throw graph.mistake(name + " is " + entries.rows() + " × " + entries.columns()
                    + ", but goe needs a square matrix; use gaussian for a rectangular one");
        }
        double typical = Math.sqrt(meanSquare(graph, name, entries));
        for (long j = 0; j < entries.columns(); j++) {
            Cancellation.check();
            for (long i = 0; i < j; i++) {
                double entry = entries.get(i, j);
                if (Math.abs(entry - entries.get(j, i)) > SYMMETRY_TOLERANCE * (typical + Math.abs(entry))) {
                    throw graph.mistake(name + " is not symmetric: entries (" + i + ", " + j + ") and (" + j + ", " + i
                            + ") differ; use gaussian for a matrix without symmetry");
                }
            }
        }
    }
}
