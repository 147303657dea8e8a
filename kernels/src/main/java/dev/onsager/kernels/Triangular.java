package dev.onsager.kernels;

import java.util.Arrays;
import java.util.function.Function;

/** Solves triangular systems by substitution, on the calling thread. */
public final class Triangular {
    private static final Function<Workers, Triangular> STATE = Triangular::new;
    private static final int GROUP = 4;

    private final Panel factor = new Panel();
    private final Panel solved = new Panel();
    private final double[] numbers = new double[GROUP * GROUP];
    private final WorkMatrix vector;

    private Triangular(Workers workers) {
        vector = new WorkMatrix(workers);
    }

    /**
     * Overwrites B with T⁻¹B, or with T⁻ᵀB.
     *
     * @param workers supplies scratch memory
     * @param t the square matrix that holds T
     * @param triangle the half that T fills
     * @param transposed whether to solve with Tᵀ
     * @param b the right-hand sides, one a column
     * @throws PivotException if a diagonal entry is 0, infinite or NaN; B is then unchanged
     */
    public static void solve(Workers workers, Matrix t, Triangle triangle, boolean transposed, Matrix b) {
        Checks.shape("t", t, b.rows(), b.rows());
        Checks.disjoint("b", b.segment(), "t", t.segment());
        synchronized (workers) {
            of(workers).solveLeading(t, Math.toIntExact(t.rows()), triangle, transposed, b, b.columns());
        }
    }

    static Triangular of(Workers workers) {
        return workers.state(STATE);
    }

    Matrix vector(int length) {
        return vector.atLeast(length, 1);
    }

    /** Solves with the leading {@code size} rows and columns of t, for the first {@code count} columns of b. */
    void solveLeading(Matrix t, int size, Triangle triangle, boolean transposed, Matrix b, long count) {
        for (int i = 0; i < size; i++) {
            if (t.get(i, i) == 0 || !Double.isFinite(t.get(i, i))) {
                throw new PivotException(i, "the diagonal entry is " + t.get(i, i));
            }
        }
        boolean upper = triangle == Triangle.UPPER;
        boolean forward = upper == transposed;
        for (long column = 0; column < count; column += GROUP) {
            int width = (int) Math.min(GROUP, count - column);
            for (int step = 0; step < size; step += GROUP) {
                int height = Math.min(GROUP, size - step);
                int first = forward ? step : size - step - height;
                // T's columns are always read downward: as inner products for Tᵀ, as updates for T.
                int top = upper ? 0 : first + height;
                int rows = upper ? first : size - top;
                factor.of(t, top, first, first + height);
                solved.of(b, top, column, column + width);
                Arrays.fill(numbers, 0);
                if (transposed) {
                    factor.addDots(solved, rows, numbers, 0, GROUP);
                }
                for (int j = 0; j < width; j++) {
                    solveDiagonalBlock(t, first, height, forward, transposed, b, column + j, j * GROUP);
                }
                if (!transposed) {
                    factor.addCombinations(numbers, 0, GROUP, solved, rows);
                }
            }
        }
    }

    /** Takes the known terms from {@code numbers}, and leaves the negated solution there. */
    private void solveDiagonalBlock(
            Matrix t, int first, int height, boolean forward, boolean transposed, Matrix b, long column, int at) {
        for (int step = 0; step < height; step++) {
            int i = forward ? step : height - 1 - step;
            double rest = b.get(first + i, column) - numbers[at + i];
            for (int k = forward ? 0 : i + 1; k < (forward ? i : height); k++) {
                rest += (transposed ? t.get(first + k, first + i) : t.get(first + i, first + k)) * numbers[at + k];
            }
            numbers[at + i] = -rest / t.get(first + i, first + i);
            b.set(first + i, column, -numbers[at + i]);
        }
    }
}
