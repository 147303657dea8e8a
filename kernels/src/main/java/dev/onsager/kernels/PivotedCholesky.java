package dev.onsager.kernels;

/** Finds the rank of a semidefinite matrix by Cholesky with diagonal pivoting, where a wide gap makes it clear. */
final class PivotedCholesky {
    static final int UNCLEAR = -1;

    /** The least pivot that counts, and the greatest that is noise for each row, as shares of the first. */
    private static final double CLEAR = 1e-9, NOISE = 4 * Math.ulp(1.0);

    /** L with A = L·Lᵀ, in A's own order of rows. */
    final Tile factor = new Tile();

    /** The column of A at each step. */
    int[] pivots = {};

    private final UpdatedMatrix updated;
    private final WorkMatrix memory;
    private final Tile column = new Tile();
    private double[] remainders = {};

    PivotedCholesky(Workers workers) {
        updated = new UpdatedMatrix(workers);
        memory = new WorkMatrix(workers);
    }

    /** Returns the rank, or {@link #UNCLEAR}. Both triangles must be filled, and padded as a {@link ScaledCopy} is. */
    int findRank(Tile a, int size) {
        pivots = pivots.length < size ? new int[size] : pivots;
        remainders = HeapVectors.atLeast(remainders, size);
        factor.at(memory.tile(size, size), 0, 0);
        updated.begin(a, size, size);
        int pivot = 0;
        for (int i = 0; i < size; i++) {
            remainders[i] = a.get(i, i);
            pivot = remainders[i] > remainders[pivot] ? i : pivot;
        }
        double largest = remainders[pivot];
        for (int rank = 0; rank < size; rank++) {
            if (!(remainders[pivot] > CLEAR * largest)) {
                return rank > 0 && remainders[pivot] <= NOISE * size * largest ? rank : UNCLEAR;
            }
            pivots[rank] = pivot;
            updated.copyColumn(pivot, 0, column.at(factor, 0, rank));
            Blocks.scale(1 / Math.sqrt(column.get(pivot, 0)), column, 0, column, 0, Blocks.padded(size));
            updated.subtract(column, 0, column, 0);
            updated.catchUpIfFull(0, 0, GemmJob.Part.ALL);
            pivot = subtractSquares(size);
        }
        return size;
    }

    /** Leaves A − L·Lᵀ in A. */
    void finishRemainder() {
        updated.catchUp(0, 0, GemmJob.Part.ALL);
    }

    /** Returns the place of the largest remainder. */
    private int subtractSquares(int size) {
        int best = 0;
        double largest = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < size; i++) {
            double entry = column.get(i, 0), remainder = remainders[i] - entry * entry;
            remainders[i] = remainder;
            if (remainder > largest) {
                largest = remainder;
                best = i;
            }
        }
        return best;
    }
}
