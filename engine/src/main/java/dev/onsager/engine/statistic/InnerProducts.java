package dev.onsager.engine.statistic;

import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.Gemm;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Strip;
import java.lang.foreign.MemorySegment;

/** The mean of xₛ·xₜ for each t and each s ≤ t. The vectors are kept, and multiplied once they are all there. */
public final class InnerProducts implements Recorder {
    /** Going by bands of columns leaves out most of the lower triangle. */
    private static final int BAND = 48;

    /** Sums over so many rows at a time stay in the cache for all bands, and lose fewer digits than one long sum. */
    private static final int ROWS = 1 << 12;

    private final Rows rows;
    private final Workspace workspace;
    private final Matrix vectors;

    InnerProducts(int steps, Rows rows, Workspace workspace) {
        this.rows = rows;
        this.workspace = workspace;
        // An odd number of cache lines keeps the columns in different cache sets.
        long stride = (Math.ceilDiv(rows.length(), 8) | 1) * 8;
        vectors = Matrix.of(workspace.allocate(steps * stride * Double.BYTES, 64), rows.length(), steps, stride);
    }

    /** A whole symmetric matrix, from the numbers of its first steps. */
    public static double[][] unpack(double[] numbers) {
        int steps = (int) Math.sqrt(2.0 * numbers.length);
        double[][] matrix = new double[steps][steps];
        for (int t = 0, next = 0; t < steps; t++) {
            for (int s = 0; s <= t; s++) {
                matrix[s][t] = numbers[next];
                matrix[t][s] = numbers[next++];
            }
        }
        return matrix;
    }

    @Override
    public void add(int step, Column vector) {
        MemorySegment kept = vectors.column(step);
        rows.visit(
                vector,
                (_, first, entries, count) -> new Strip().at(kept, first).copyFrom(entries, count));
    }

    @Override
    public double[] numbers() {
        rows.flush();
        int steps = (int) vectors.columns();
        Matrix sums = Matrix.of(workspace.allocate((long) steps * steps * Double.BYTES, 64), steps, steps, steps);
        for (long first = 0; first < rows.length(); first += ROWS) {
            long height = Math.min(ROWS, rows.length() - first);
            for (int left = 0; left < steps; left += BAND) {
                int width = Math.min(BAND, steps - left), right = left + width;
                Gemm.multiply(
                        workspace.workers(),
                        1,
                        vectors.block(first, left, height, width),
                        true,
                        vectors.block(first, 0, height, right),
                        false,
                        first == 0 ? 0 : 1,
                        sums.block(left, 0, width, right));
            }
        }
        double[] numbers = new double[Recorder.size(Operation.Track.Kind.CORRELATION, steps)];
        for (int t = 0, next = 0; t < steps; t++) {
            for (int s = 0; s <= t; s++) {
                numbers[next++] = sums.get(t, s) / (double) rows.length();
            }
        }
        return numbers;
    }
}
