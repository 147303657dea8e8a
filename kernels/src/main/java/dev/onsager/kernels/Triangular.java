package dev.onsager.kernels;

import java.util.Arrays;
import java.util.function.Function;

/** Solves triangular systems by blocked substitution, on the calling thread. */
public final class Triangular {
    private static final Function<Workers, Triangular> STATE = Triangular::create;

    /** The side of a block on the diagonal, and the most right-hand sides that share one reading of the matrix. */
    private static final int BLOCK = 8, SIDES = 16;

    /** The rows that are solved from the right together, so that they stay in the second-level cache. */
    private static final int SOLVED_ROWS = 256;

    /** A triangular matrix in which each {@link #BLOCK} columns from a multiple of that are evenly spaced. */
    interface Factor {
        Tile locate(int row, int column, Tile corner);
    }

    private final Tiles tiles = new Tiles();
    private final FinishedColumns finished = new FinishedColumns();
    private final Tile rowsOfX = new Tile();
    private final Tile matrix = new Tile(), sides = new Tile(), part = new Tile(), rest = new Tile();
    private final double[] diagonal = new double[BLOCK * BLOCK], numbers = new double[BLOCK * SIDES];

    /** For {@link #solveRight}: four inverse pivots, then the six entries above the diagonal, negated. */
    private final double[] corner = new double[10];

    Triangular() {}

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
        requirePivots(t, t.rows());
        synchronized (workers) {
            Triangular solver = of(workers);
            solver.solve(
                    solver.matrix.at(t, 0, 0),
                    Math.toIntExact(t.rows()),
                    triangle,
                    transposed,
                    solver.sides.at(b, 0, 0),
                    b.columns());
        }
    }

    private static Triangular create(Workers unused) {
        return new Triangular();
    }

    static Triangular of(Workers workers) {
        return workers.state(STATE);
    }

    static void requirePivots(Matrix t, long size) {
        for (long i = 0; i < size; i++) {
            if (t.get(i, i) == 0 || !Double.isFinite(t.get(i, i))) {
                throw new PivotException(i, "the diagonal entry is " + t.get(i, i));
            }
        }
    }

    /** Solves with the leading {@code size} rows and columns. An infinite pivot leaves its row and column out. */
    void solve(Factor t, int size, Triangle triangle, boolean transposed, Tile b, long count) {
        boolean upper = triangle == Triangle.UPPER, forward = upper == transposed;
        int lastBlock = (size - 1) & -BLOCK;
        for (long side = 0; side < count; side += SIDES) {
            int width = (int) Math.min(SIDES, count - side);
            for (int step = 0; step < size; step += BLOCK) {
                int first = forward ? step : lastBlock - step, height = Math.min(BLOCK, size - first);
                // T's columns are always read downward: as inner products for Tᵀ, as updates for T.
                int top = upper ? 0 : first + height, rows = upper ? first : size - top;
                if (transposed && rows > 0) {
                    tiles.beginDots(BLOCK * width);
                    tiles.addDots(t.locate(top, first, part), rows, height, rest.at(b, top, side), 0, width, 0, BLOCK);
                    tiles.endDots(BLOCK * width, numbers);
                } else {
                    Arrays.fill(numbers, 0, BLOCK * width, 0);
                }
                loadDiagonal(t.locate(first, first, part), height, upper, transposed);
                substitute(rest.at(b, first, side), height, width, forward);
                if (!transposed && rows > 0) {
                    Tiles.addProduct(
                            t.locate(top, first, part), rows, height, numbers, 0, BLOCK, rest.at(b, top, side), width);
                }
            }
        }
    }

    /**
     * Overwrites X with X·T⁻¹ for an upper triangular T, which may be a transposed tile. Multiplying by the inverse
     * instead would lose X at high condition. A pivot of 0 or infinity gives a zero column.
     */
    void solveRight(Tile x, int rows, int size, Tile t) {
        if (size == 1) {
            Blocks.scale(inverse(t.get(0, 0)), x, 0, x, 0, rows);
            return;
        }
        int whole = rows & -Lanes.COUNT;
        for (int top = 0, height; top < whole; top += height) {
            height = Math.max(Lanes.COUNT, Math.min(SOLVED_ROWS, whole - top) & -FinishedColumns.rowMultiple(size));
            solveRows(rowsOfX.at(x, top, 0), height, size, t);
        }
        solveLastRows(x, whole, rows, size, t);
    }

    private void solveRows(Tile x, int whole, int size, Tile t) {
        finished.begin(x, whole, size);
        for (int first = 0; first < size; first += 4) {
            int width = Math.min(4, size - first);
            part.at(x, 0, first);
            finished.subtractFromNext(rest.at(t, 0, first), 0, width);
            for (int j = 0, next = 4; j < width; j++) {
                corner[j] = inverse(rest.get((long) first + j, j));
                for (int i = 0; i < j; i++) {
                    corner[next++] = -rest.get((long) first + i, j);
                }
            }
            ProductLoops.solve4(part, whole * 8L, 0, width - 1, corner);
            finished.add(0);
        }
    }

    private static void solveLastRows(Tile x, int whole, int rows, int size, Tile t) {
        for (int row = whole; row < rows; row++) {
            for (int j = 0; j < size; j++) {
                double entry = x.get(row, j);
                for (int i = 0; i < j; i++) {
                    entry -= x.get(row, i) * t.get(i, j);
                }
                x.set(row, j, entry * inverse(t.get(j, j)));
            }
        }
    }

    private static double inverse(double pivot) {
        return pivot == 0 ? 0 : 1 / pivot;
    }

    /** Copies a block of the matrix that is solved with, T or Tᵀ, row by row. */
    private void loadDiagonal(Tile block, int height, boolean upper, boolean transposed) {
        for (int j = 0; j < height; j++) {
            for (int i = upper ? 0 : j; i < (upper ? j + 1 : height); i++) {
                diagonal[transposed ? j * BLOCK + i : i * BLOCK + j] = block.get(i, j);
            }
        }
    }

    /** Takes the known terms from {@code numbers}, and leaves the negated solution there. */
    private void substitute(Tile b, int height, int width, boolean forward) {
        for (int step = 0; step < height; step++) {
            int i = forward ? step : height - 1 - step;
            // The sides are independent, so their divisions overlap.
            for (int side = 0, at = 0; side < width; side++, at += BLOCK) {
                double entry = b.get(i, side) - numbers[at + i];
                for (int k = forward ? 0 : i + 1; k < (forward ? i : height); k++) {
                    entry += diagonal[i * BLOCK + k] * numbers[at + k];
                }
                entry /= diagonal[i * BLOCK + i];
                numbers[at + i] = -entry;
                b.set(i, side, entry);
            }
        }
    }
}
