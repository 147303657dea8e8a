package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Routine.Slot.INFO;
import static dev.onsager.bench.kernels.Routine.Slot.WORK;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Pseudoinverse;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The pseudoinverse, against dsyevd for a square matrix, which is symmetric, and dgesdd for a tall one. Peers then
 * multiply only the vectors that they keep.
 */
final class PinvProblem {
    private static final double CLEAR_CONDITION = 100;
    private static final double GRADED_CONDITION = 1e20;

    private final Lab lab;
    private final int m;
    private final int n;
    private final int rank;
    private final boolean graded;
    private final double cutoff;
    private final Matrix source;
    private final Matrix a;
    private final Matrix out;
    private final MemorySegment values;

    PinvProblem(Lab lab, Shape shape, String spectrum) {
        this.lab = lab;
        m = shape.rows();
        n = shape.columns();
        graded = spectrum.equals("graded");
        // A graded spectrum is cut at about 10⁻¹².
        rank = spectrum.equals("full-rank") ? n : graded ? n * 3 / 5 : n / 2;
        // In a graded spectrum the cutoff lies between two neighbours, so that all contestants keep the same ones.
        cutoff = graded ? Math.sqrt(singularValue(rank - 1) * singularValue(rank)) : m * Math.ulp(1.0);
        Matrix v = lab.orthonormal(n, n);
        source = lab.compose(m == n ? v : lab.orthonormal(m, n), this::singularValue, v);
        for (int j = 0; m == n && j < n; j++) {
            for (int i = 0; i < j; i++) {
                source.set(i, j, source.get(j, i));
            }
        }
        a = lab.matrix(m, n);
        out = lab.matrix(n, m);
        values = lab.vector(n);
    }

    private double singularValue(int k) {
        if (graded) {
            return Math.pow(GRADED_CONDITION, -k / (double) n);
        }
        return k < rank ? Math.pow(CLEAR_CONDITION, -k / (double) rank) : 0;
    }

    Problem build() {
        List<Contestant> contestants = new ArrayList<>();
        contestants.add(Contestant.ours(
                "", Contestant.NOTHING, _ -> Pseudoinverse.compute(lab.workers(), source, out, cutoff), out::get));
        for (Blas blas : lab.with("dgesdd")) {
            if (m == n) {
                contestants.addAll(List.of(byEigenvalues(blas, "L"), byEigenvalues(blas, "U")));
            } else {
                contestants.add(bySingularValues(blas));
            }
        }
        contestants.addAll(JvmPeers.pinv(source, cutoff, rank == n));
        double tolerance = Problem.roundingBound(m, 1 / singularValue(rank - 1));
        // Nominal: a QR factorisation, the inverse of R, and their product.
        Limit limit = Limit.computing(lab, (3.0 * m + n / 3.0) * n * n);
        return new Problem(contestants, 1, new Shape(n, m), tolerance, Lab.spoiling(out), limit);
    }

    private Contestant byEigenvalues(Blas blas, String uplo) {
        int integers = 3 + 5 * n;
        MemorySegment scratch = lab.allocate(JAVA_INT, integers);
        Routine decompose = lab.routine(blas, "dsyevd", "V", uplo, n, a, values, WORK, scratch, integers, INFO);
        // The eigenvalues ascend, and those that count are positive.
        Matrix kept = a.block(0, n - rank, n, rank);
        Matrix scaled = lab.matrix(n, rank);
        Runnable divide = () -> divideColumns(kept, n - rank, scaled);
        Routine multiply = lab.routine(blas, "dgemm", "N", "T", n, n, rank, 1.0, scaled, kept, 0.0, out);
        return Contestant.of(blas, "dsyevd " + uplo, Lab.copying(source, a), out::get, decompose, divide, multiply);
    }

    private Contestant bySingularValues(Blas blas) {
        Matrix u = lab.matrix(m, n);
        Matrix vt = lab.matrix(n, n);
        MemorySegment scratch = lab.allocate(JAVA_INT, 8L * n);
        Routine decompose = lab.routine(blas, "dgesdd", "S", m, n, a, values, u, vt, WORK, scratch, INFO);
        Matrix kept = u.block(0, 0, m, rank);
        Runnable divide = () -> divideColumns(kept, 0, kept);
        Routine multiply = lab.routine(blas, "dgemm", "T", "T", n, m, rank, 1.0, vt, kept, 0.0, out);
        return Contestant.of(blas, "dgesdd", Lab.copying(source, a), out::get, decompose, divide, multiply);
    }

    private void divideColumns(Matrix from, int firstValue, Matrix to) {
        MemorySegment in = from.segment();
        MemorySegment result = to.segment();
        for (int j = 0; j < rank; j++) {
            double factor = 1 / values.getAtIndex(JAVA_DOUBLE, firstValue + (long) j);
            for (int i = j * m; i < (j + 1) * m; i++) {
                result.setAtIndex(JAVA_DOUBLE, i, factor * in.getAtIndex(JAVA_DOUBLE, i));
            }
        }
    }
}
