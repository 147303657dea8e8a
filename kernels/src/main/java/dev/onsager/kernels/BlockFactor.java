package dev.onsager.kernels;

/**
 * The coordinates [C; T] of a block of columns X, from their inner products alone: C = R⁻ᵀWᵀX, and T is the Cholesky
 * factor of XᵀX − CᵀC. This is block Gram–Schmidt with the Pythagorean inner product (Carson, Lund and Rozložník,
 * 2021).
 */
final class BlockFactor {
    private final Triangular solver;
    private final WorkMatrix memory;
    private final Tiles tiles = new Tiles();

    /** The block's columns, its square bottom, and a spare column. */
    final Tile all = new Tile();

    private final Tile square = new Tile(), column = new Tile(), spare = new Tile();
    private final Strip strip = new Strip();
    private double[] projected = {}, norms = {}, rowSums = {};
    private int top, width;

    BlockFactor(Workers workers) {
        solver = Triangular.of(workers);
        memory = new WorkMatrix(workers);
    }

    /**
     * Makes room for a block after {@code first} columns. The caller then writes its inner products into {@link #all}.
     */
    void shape(int first, int count) {
        top = first;
        width = count;
        all.at(memory.atLeast((long) top + width, width + 1L), 0, 0);
        square.at(all, top, 0);
        spare.at(all, 0, width);
        projected = HeapVectors.atLeast(projected, (long) width * width);
        norms = HeapVectors.atLeast(norms, width);
        rowSums = HeapVectors.atLeast(rowSums, width);
    }

    Strip column(int j) {
        return all.strip(0, j, strip);
    }

    /** Turns the inner products with W into C. */
    void solve(RaggedColumns r) {
        solver.solve(r, top, Triangle.UPPER, true, all, width);
    }

    /** Takes CᵀC out of XᵀX. */
    void project() {
        tiles.beginDots(width * width);
        tiles.addUpperDots(all, top, width, 0, width);
        tiles.endDots(width * width, projected);
        for (int j = 0; j < width; j++) {
            norms[j] = Math.sqrt(square.get(j, j));
            rowSums[j] = 0;
            for (int i = 0; i <= j; i++) {
                square.set(i, j, square.get(i, j) - projected[i + j * width]);
            }
        }
    }

    double norm(int j) {
        return norms[j];
    }

    /** The squared length of a column's projection on the columns before the block. */
    double projectedSquare(int j) {
        return projected[j + j * width];
    }

    /**
     * Computes column j of T above the diagonal, and returns the square of its pivot, which rounding may make negative.
     */
    double border(int j) {
        return Cholesky.border(solver, square, j, Triangle.UPPER, column.at(square, 0, j), square.get(j, j));
    }

    /** An infinite pivot keeps a column out of the later ones' projections. */
    void setPivot(int j, double pivot) {
        square.set(j, j, pivot);
    }

    /** The sum of the magnitudes in column j of T⁻¹, for X scaled to unit norms. Errors in XᵀX grow by its square. */
    double magnification(int j) {
        for (int i = 0; i <= j; i++) {
            spare.set(i, 0, i == j ? 1 : 0);
        }
        solver.solve(square, j + 1, Triangle.UPPER, false, spare, 1);
        double sum = 0;
        for (int i = 0; i <= j; i++) {
            double entry = Math.abs(spare.get(i, 0)) * norms[i];
            rowSums[i] += entry;
            sum += entry;
        }
        return sum;
    }

    /** The same for the largest row, over the columns asked for so far. */
    double largestRowSum() {
        double largest = 0;
        for (int i = 0; i < width; i++) {
            largest = Math.max(largest, rowSums[i]);
        }
        return largest;
    }
}
