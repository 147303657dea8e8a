package dev.onsager.kernels;

/**
 * A⁺ for a symmetric A, by the fastest route that is sure of the rank: Cholesky if A is definite, pivoted Cholesky if
 * it is semidefinite with a wide gap above the noise, and otherwise its eigenvalues.
 */
final class SymmetricPseudoinverse {
    private final GemmJob gemm;
    private final CholeskyJob cholesky;
    private final PivotedCholesky pivoted;
    private final SymmetricEigenJob eigen;
    private final RightDivision division;
    private final WorkMatrix workMemory, factorMemory, gramMemory;
    private final Tile left = new Tile(), right = new Tile();

    SymmetricPseudoinverse(Workers workers, PivotedCholesky pivoted, RightDivision division) {
        this.pivoted = pivoted;
        this.division = division;
        gemm = workers.state(GemmJob.OF_WORKERS);
        cholesky = workers.state(CholeskyJob.OF_WORKERS);
        eigen = workers.state(SymmetricEigenJob.OF_WORKERS);
        workMemory = new WorkMatrix(workers);
        factorMemory = new WorkMatrix(workers);
        gramMemory = new WorkMatrix(workers);
    }

    static boolean isSymmetric(Tile a, int size) {
        for (int j = 0; j < size; j++) {
            for (int i = j + 1; i < size; i++) {
                if (a.get(i, j) != a.get(j, i)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Writes A⁺ to {@code out}, and returns the rank. A is a {@link ScaledCopy}, and is lost. */
    int invert(Tile a, int size, Cutoff cutoff, Tile out) {
        int rank = invertDefinite(a, size, cutoff, out) ? size : invertSemidefinite(a, size, cutoff, out);
        rank = rank == PivotedCholesky.UNCLEAR ? invertByEigenvalues(a, size, cutoff, out) : rank;
        mirror(out, size);
        return rank;
    }

    /** With A = RᵀR and Y = R⁻¹, the inverse is Y·Yᵀ. */
    private boolean invertDefinite(Tile a, int size, Cutoff cutoff, Tile out) {
        Tile l = workMemory.tile(size, size);
        Blocks.copy(a, l, Blocks.padded(size), size);
        if (!cholesky.factorIfDefinite(l, size)) {
            return false;
        }
        Tile y = factorMemory.tile(size, size);
        division.invert(l.transpose(), size, y);
        if (!cutoff.keepsAll(BlockLoops.squaredNorm(y, Blocks.padded(size), size))) {
            return false;
        }
        // Y is triangular, so each band of the result needs only its columns from there on.
        for (int top = 0, band = 96; top < size; top += band) {
            int bottom = Math.min(size, top + band);
            gemm.multiply(
                    1,
                    left.at(y, top, top),
                    right.at(y, 0, top).transpose(),
                    0,
                    l.at(out, top, 0),
                    bottom - top,
                    bottom,
                    size - top,
                    GemmJob.Part.ALL);
        }
        return true;
    }

    /** With A = L·Lᵀ and Y = L·(LᵀL)⁻¹, the pseudoinverse is Y·Yᵀ. The condition number of LᵀL is that of A. */
    private int invertSemidefinite(Tile a, int size, Cutoff cutoff, Tile out) {
        int padded = Blocks.padded(size);
        Tile rest = workMemory.tile(size, padded);
        Blocks.copy(a, rest, padded, padded);
        int rank = pivoted.findRank(rest, size);
        if (rank == PivotedCholesky.UNCLEAR) {
            return rank;
        }
        pivoted.finishRemainder();
        Tile l = pivoted.factor, gram = gramMemory.tile(rank, rank), y = factorMemory.tile(size, rank);
        gemm.multiply(1, left.at(l, 0, 0).transpose(), l, 0, gram, rank, rank, size, GemmJob.Part.LOWER);
        if (!cutoff.isNoise(BlockLoops.squaredNorm(rest, padded, size), cutoff.squaredNorm / trace(gram, rank))
                || !cholesky.factorIfDefinite(gram, rank)) {
            return PivotedCholesky.UNCLEAR;
        }
        Tile inverse = workMemory.tile(rank, rank);
        division.invert(gram.transpose(), rank, inverse);
        gemm.multiply(
                1,
                inverse,
                right.at(inverse, 0, 0).transpose(),
                0,
                gram.transpose(),
                rank,
                rank,
                rank,
                GemmJob.Part.ALL);
        if (!cutoff.keepsAll(trace(gram, rank))) {
            return PivotedCholesky.UNCLEAR;
        }
        gemm.multiply(1, l, gram, 0, y, padded, rank, rank, GemmJob.Part.ALL);
        gemm.multiply(1, y, right.at(y, 0, 0).transpose(), 0, out, size, size, rank, GemmJob.Part.LOWER);
        return rank;
    }

    private int invertByEigenvalues(Tile a, int size, Cutoff cutoff, Tile out) {
        eigen.decompose(a, size);
        double[] values = eigen.values;
        double least = cutoff.share * Math.max(-values[0], values[size - 1]);
        Tile divided = factorMemory.tile(size, size);
        int rank = 0, padded = Blocks.padded(size);
        for (int j = 0; j < size; j++) {
            if (Math.abs(values[j]) > least) {
                Blocks.scale(1 / values[j], a, j, divided, rank, padded);
                Blocks.scale(1, a, j, a, rank++, padded);
            }
        }
        gemm.multiply(1, divided, right.at(a, 0, 0).transpose(), 0, out, size, size, rank, GemmJob.Part.LOWER);
        return rank;
    }

    private static double trace(Tile a, int size) {
        double sum = 0;
        for (int i = 0; i < size; i++) {
            sum += a.get(i, i);
        }
        return sum;
    }

    /** Copies the lower triangle to the upper one, in bands that stay in the cache. */
    void mirror(Tile a, int size) {
        for (int first = 0, band = 16; first < size; first += band) {
            int width = Math.min(band, size - first), below = first + width;
            Blocks.copyLower(left.at(a, first, first), right.at(a, first, first).transpose(), width);
            Blocks.copy(left.at(a, below, first), right.at(a, first, below).transpose(), size - below, width);
        }
    }
}
