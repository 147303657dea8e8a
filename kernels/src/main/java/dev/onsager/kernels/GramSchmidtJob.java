package dev.onsager.kernels;

import java.util.Arrays;

/**
 * Orthonormalises one block X of columns after another against the finished columns Q. A round measures [Q X]ᵀX, takes
 * the Cholesky factor T of what is left after projecting on Q (block Gram–Schmidt with the Pythagorean inner product;
 * Carson, Lund and Rozložník, 2021), and replaces X by (X − QC)T⁻¹. The same pass over memory measures the next round.
 * Rounds end once the factor was well conditioned.
 *
 * <p>A column whose pivot is lost in rounding is only projected in that round, and left out of the later columns'
 * projections. What remains of it is well determined in the next round, or negligible.
 */
final class GramSchmidtJob {
    private static final double EPSILON = Math.ulp(1.0);

    /** A Gram matrix resolves a column only while the triangular solve magnifies it by far less than 1/√ε. */
    private static final double MAX_MAGNIFICATION = 1e6;

    /** A round loses orthogonality of ε‖T⁻¹‖², so it may be the last while that square is this small. */
    private static final double FINAL_MAGNIFICATION_SQUARED = 10;

    /** Squared norms outside this range may have lost digits to underflow, or have overflowed. */
    private static final double TINY = 0x1p-800, HUGE = 0x1p800;

    private final BlockPass pass;
    private final Columns columns = new Columns();

    private int done;
    private int width;
    private int height;

    /** Column-major, {@code height} × {@code width}: the new columns of R so far, and this round's [C; T]. */
    private double[] total = {}, factor = {};

    /** T⁻¹ for X scaled to unit norms, {@code width} × {@code width}. */
    private double[] inverse = {};

    private double[] inversePivots = {}, norms = {}, originalNorms = {}, rowSums = {};

    /** For a column that stands in for a dependent one: what is left of the basis vector that it started as. */
    private double[] substituteWeights = {};

    private int[] substitutions = {};

    GramSchmidtJob(Workers workers) {
        pass = new BlockPass(workers);
    }

    void append(Matrix a, int first, int end, Matrix r) {
        // Wide blocks save passes over a tall matrix; narrow ones save coefficient algebra on a square one.
        int block = a.rows() >= 64L * end ? 128 : Math.clamp(end / 128 * 4L, 8, 32);
        for (done = first; done < end; done += width) {
            width = Math.min(block, end - done);
            height = done + width;
            orthonormalise(a);
            for (int j = 0; j < width; j++) {
                Strip column = columns.start(r, done + j);
                column.fill((int) r.rows(), 0);
                column.copyFrom(total, j * height, height);
            }
        }
    }

    private void orthonormalise(Matrix a) {
        reset();
        double[] gram = pass.measure(a, done, width);
        if (rescale(a, gram)) {
            gram = pass.measure(a, done, width);
        }
        for (int j = 0; j < width; j++) {
            originalNorms[j] = Math.sqrt(gram[diagonal(j)]) * total[diagonal(j)];
        }
        // Every few rounds settle one more column at the least; a substitute may have to try each basis vector.
        for (long round = 0; round < 8L * width * (height + 1); round++) {
            boolean settled = factor(gram);
            if (substitute(a)) {
                gram = pass.measure(a, done, width);
                continue;
            }
            accumulate();
            gram = pass.transform(factor, !settled);
            if (settled) {
                return;
            }
        }
        throw new PivotException(done, "the earlier columns are not orthonormal");
    }

    private void reset() {
        int size = Math.multiplyExact(height, width);
        total = HeapVectors.atLeast(total, size);
        factor = HeapVectors.atLeast(factor, size);
        inverse = HeapVectors.atLeast(inverse, size);
        rowSums = HeapVectors.atLeast(rowSums, height);
        if (norms.length < width) {
            norms = new double[width];
            originalNorms = new double[width];
            inversePivots = new double[width];
            substituteWeights = new double[width];
            substitutions = new int[width];
        }
        Arrays.fill(total, 0, size, 0);
        for (int j = 0; j < width; j++) {
            total[diagonal(j)] = 1;
            substituteWeights[j] = 0;
            substitutions[j] = 0;
        }
    }

    /** Brings columns of extreme scale near 1 by a power of two, and tells whether there was one. */
    private boolean rescale(Matrix a, double[] gram) {
        boolean changed = false;
        for (int j = 0; j < width; j++) {
            if (gram[diagonal(j)] > TINY && gram[diagonal(j)] < HUGE) {
                continue;
            }
            double normaliser = columns.normaliser(a, done + j);
            columns.scale(a, done + j, normaliser);
            total[diagonal(j)] = 1 / normaliser;
            changed |= normaliser != 1;
        }
        return changed;
    }

    /** Fills {@code factor} from the measured products, and tells whether this round can be the last. */
    private boolean factor(double[] gram) {
        boolean allResolved = true;
        double largestColumnSum = 0;
        Arrays.fill(rowSums, 0, width, 0);
        for (int j = 0; j < width; j++) {
            int at = j * height;
            System.arraycopy(gram, at, factor, at, done);
            for (int i = 0; i < j; i++) {
                double known = HeapVectors.dot(factor, i * height, factor, at, done + i);
                factor[at + done + i] = (gram[at + done + i] - known) * inversePivots[i];
            }
            norms[j] = Math.sqrt(gram[diagonal(j)]);
            double square = gram[diagonal(j)] - HeapVectors.dot(factor, at, factor, at, done + j);
            if (!Double.isFinite(square)) {
                throw new PivotException(done + j, "an earlier column holds NaN or an infinity");
            }
            double pivot = Math.sqrt(square);
            double columnSum = invertColumn(j, pivot);
            boolean resolved = columnSum < MAX_MAGNIFICATION;
            factor[diagonal(j)] = resolved ? pivot : norms[j];
            inversePivots[j] = resolved ? 1 / pivot : 0;
            allResolved &= resolved;
            largestColumnSum = Math.max(largestColumnSum, columnSum);
        }
        double largestRowSum = 0;
        for (int i = 0; i < width; i++) {
            largestRowSum = Math.max(largestRowSum, rowSums[i]);
        }
        // ‖M‖₂² ≤ ‖M‖₁‖M‖∞.
        return allResolved && largestColumnSum * largestRowSum <= FINAL_MAGNIFICATION_SQUARED;
    }

    /** Computes column j of T⁻¹ for X scaled to unit norms, and returns the sum of its magnitudes. */
    private double invertColumn(int j, double pivot) {
        int at = j * width;
        Arrays.fill(inverse, at, at + j, 0);
        inverse[at + j] = norms[j] / pivot;
        for (int i = 0; i < j; i++) {
            if (inversePivots[i] != 0) {
                HeapVectors.addMultiple(-factor[j * height + done + i] / pivot, inverse, i * width, inverse, at, i + 1);
            }
        }
        double sum = 0;
        for (int i = 0; i <= j; i++) {
            sum += Math.abs(inverse[at + i]);
            rowSums[i] += Math.abs(inverse[at + i]);
        }
        return sum;
    }

    /** Replaces each column that no longer carries anything of A by a basis vector, and tells whether there was one. */
    private boolean substitute(Matrix a) {
        boolean changed = false;
        for (int j = 0; j < width; j++) {
            double weight = substituteWeights[j];
            for (int later = j; later < width; later++) {
                double entry = Math.abs(total[later * height + done + j]);
                weight = entry > 0 ? Math.max(weight, entry / originalNorms[later]) : weight;
            }
            if (norms[j] == 0 || norms[j] * weight <= 4 * EPSILON) {
                for (int later = j; later < width; later++) {
                    total[later * height + done + j] = 0;
                }
                a.column(done + j).fill((byte) 0);
                a.set((done + j + (long) substitutions[j]++) % a.rows(), done + j, 1);
                substituteWeights[j] = 1;
                changed = true;
            }
        }
        return changed;
    }

    /** With X = Q·C + X′·T, the columns of R in terms of X become columns in terms of X′. */
    private void accumulate() {
        for (int j = 0; j < width; j++) {
            int at = j * height;
            for (int i = 0; i <= j; i++) {
                double entry = total[at + done + i];
                if (entry != 0) {
                    total[at + done + i] = 0;
                    HeapVectors.addMultiple(entry, factor, i * height, total, at, done + i + 1);
                }
            }
            substituteWeights[j] *= factor[diagonal(j)];
        }
    }

    private int diagonal(int j) {
        return j * height + done + j;
    }
}
