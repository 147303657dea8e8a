package dev.onsager.kernels;

/**
 * Computes M⁺ for M = A or Aᵀ, whichever is tall, by the fastest route that is sure of the rank. Independent columns
 * need one QR factorisation, dependent ones with a wide gap above the noise need two, and all others the singular
 * values. The routes give (M⁺)ᵀ, which has M's shape.
 */
final class PseudoinverseJob {
    private final Workers workers;
    private final GemmJob gemm;
    private final SvdJob svd;
    private final ScaledCopy copy;
    private final PivotedCholesky pivoted;
    private final RightDivision division;
    private final SymmetricPseudoinverse symmetric;
    private final Cutoff cutoff = new Cutoff();
    private final WorkMatrix squareMemory, triangleMemory, basisMemory, restMemory;
    private final Tile result = new Tile(), view = new Tile();
    private int rows, columns;

    PseudoinverseJob(Workers workers) {
        this.workers = workers;
        gemm = workers.state(GemmJob.OF_WORKERS);
        svd = workers.state(SvdJob.OF_WORKERS);
        copy = new ScaledCopy(workers);
        pivoted = new PivotedCholesky(workers);
        division = new RightDivision(workers);
        symmetric = new SymmetricPseudoinverse(workers, pivoted, division);
        squareMemory = new WorkMatrix(workers);
        triangleMemory = new WorkMatrix(workers);
        basisMemory = new WorkMatrix(workers);
        restMemory = new WorkMatrix(workers);
    }

    long compute(Matrix a, Matrix out, double share, double noiseShare) {
        Tile m = copy.tall(a);
        rows = (int) Math.max(a.rows(), a.columns());
        columns = (int) Math.min(a.rows(), a.columns());
        cutoff.share = share;
        cutoff.noiseShare = noiseShare;
        cutoff.squaredNorm = copy.squaredNorm;
        result.at(out, 0, 0);
        int rank;
        if (copy.squaredNorm == 0) {
            Blocks.zero(result, (int) out.rows(), (int) out.columns());
            rank = 0;
        } else if (rows == columns && SymmetricPseudoinverse.isSymmetric(m, rows)) {
            rank = symmetric.invert(m, rows, cutoff, result);
        } else {
            rank = invert(m, a.rows() < a.columns() ? result : result.transpose());
        }
        for (long j = 0; copy.factor != 1 && j < out.columns(); j++) {
            for (long i = 0; i < out.rows(); i++) {
                out.set(i, j, copy.factor * out.get(i, j));
                if (!Double.isFinite(out.get(i, j))) {
                    throw new ArithmeticException("the pseudoinverse overflows");
                }
            }
        }
        return rank;
    }

    private int invert(Tile m, Tile out) {
        int padded = Blocks.padded(columns);
        Tile gram = squareMemory.tile(columns, padded);
        Blocks.zero(gram, padded, padded);
        gemm.multiply(1, view.at(m, 0, 0).transpose(), m, 0, gram, columns, columns, rows, GemmJob.Part.LOWER);
        symmetric.mirror(gram, columns);
        int rank = pivoted.findRank(gram, columns);
        if (rank != PivotedCholesky.UNCLEAR && rank < columns && invertDependent(m, rank, out)) {
            return rank;
        }
        // M = QR, so (M⁺)ᵀ = Q·(R⁺)ᵀ.
        Tile r = triangleMemory.tile(columns, padded), inverse = squareMemory.tile(columns, columns);
        Blocks.zero(r, padded, padded);
        GramSchmidt.qr(workers, m, rows, columns, r);
        rank = invertTriangle(r, columns, inverse) ? columns : invertBySingularValues(r, inverse);
        gemm.multiply(1, m, inverse.transpose(), 0, out, rows, columns, columns, GemmJob.Part.ALL);
        return rank;
    }

    /** The chosen columns have a basis Q, in which M = Q·Bᵀ up to noise. With B = P·T, (M⁺)ᵀ = Q·T⁻¹·Pᵀ. */
    private boolean invertDependent(Tile m, int rank, Tile out) {
        int height = Blocks.padded(rows);
        Tile q = basisMemory.tile(rows, rank),
                t = triangleMemory.tile(rank, rank),
                b = squareMemory.tile(columns, rank);
        for (int k = 0; k < rank; k++) {
            Blocks.scale(1, m, pivoted.pivots[k], q, k, height);
        }
        GramSchmidt.qr(workers, q, rows, rank, t);
        gemm.multiply(1, view.at(m, 0, 0).transpose(), q, 0, b, Blocks.padded(columns), rank, rows, GemmJob.Part.ALL);
        Tile rest = restMemory.tile(rows, columns);
        Blocks.copy(m, rest, height, columns);
        gemm.multiply(-1, q, view.at(b, 0, 0).transpose(), 1, rest, rows, columns, rank, GemmJob.Part.ALL);
        GramSchmidt.qr(workers, b, columns, rank, t);
        if (!cutoff.isNoise(BlockLoops.squaredNorm(rest, height, columns), t.get(0, 0)) || !hasPivots(t, rank)) {
            return false;
        }
        division.divide(q, rows, t, rank);
        if (!cutoff.keepsAll(Math.sqrt(BlockLoops.squaredNorm(q, height, rank)))) {
            return false;
        }
        gemm.multiply(1, q, b.transpose(), 0, out, rows, columns, rank, GemmJob.Part.ALL);
        return true;
    }

    private boolean invertTriangle(Tile r, int size, Tile inverse) {
        if (!hasPivots(r, size)) {
            return false;
        }
        division.invert(r, size, inverse);
        return cutoff.keepsAll(Math.sqrt(BlockLoops.squaredNorm(inverse, Blocks.padded(size), size)));
    }

    private boolean hasPivots(Tile t, int size) {
        boolean all = true;
        for (int i = 0; i < size; i++) {
            all &= cutoff.keepsAll(1 / t.get(i, i));
        }
        return all;
    }

    private int invertBySingularValues(Tile r, Tile inverse) {
        Tile v = svd.decompose(r, columns, columns);
        int rank = 0;
        for (; rank < columns && svd.values[rank] > cutoff.share * svd.values[0]; rank++) {
            Blocks.scale(1 / svd.values[rank], v, rank, v, rank, columns);
        }
        gemm.multiply(1, v, view.at(r, 0, 0).transpose(), 0, inverse, columns, columns, rank, GemmJob.Part.ALL);
        return rank;
    }
}
