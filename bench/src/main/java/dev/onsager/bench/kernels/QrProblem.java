package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Routine.Slot.INFO;
import static dev.onsager.bench.kernels.Routine.Slot.WORK;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.onsager.kernels.GramSchmidt;
import dev.onsager.kernels.Matrix;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * QR with an explicit Q, against Cholesky-QR and LAPACK's four Householder routes. The signs of Q's columns are free.
 */
final class QrProblem {
    private final Lab lab;
    private final int m;
    private final int n;
    private final int panel;
    private final double condition;
    private final Matrix source;
    private final Matrix a;
    private final Matrix q;
    private final Runnable restore;

    QrProblem(Lab lab, Shape shape, double condition) {
        this.lab = lab;
        this.condition = condition;
        m = shape.rows();
        n = shape.columns();
        panel = Math.min(n, 32);
        // A tall Gaussian matrix is nearly orthogonal, so the middle factor sets the condition number.
        a = lab.gaussian(m, n);
        source = lab.compose(a, k -> Math.pow(condition, -k / (n - 1.0)), lab.orthonormal(n, n));
        q = lab.matrix(m, n);
        restore = Lab.copying(source, a);
    }

    Problem build() {
        Matrix r = lab.matrix(n, n);
        List<Contestant> contestants = new ArrayList<>();
        contestants.add(Contestant.ours("", restore, _ -> GramSchmidt.qr(lab.workers(), a, r), magnitudes(a)));
        for (Blas blas : lab.with("dgeqrf")) {
            contestants.addAll(List.of(classic(blas), recursive(blas), automatic(blas), byRowBlocks(blas)));
        }
        lab.with("dpotrf").forEach(blas -> contestants.add(byCholesky(blas)));
        contestants.addAll(JvmPeers.qr(source));
        // Rounding errors in sums of m terms add up like a random walk.
        double tolerance = Problem.roundingBound(n + Math.sqrt(m), condition);
        Limit limit = Limit.computing(lab, 2.0 * m * n * n);
        return new Problem(contestants, 1, new Shape(m, n), tolerance, Lab.spoiling(q), limit);
    }

    /**
     * One round leaves Q orthonormal to ε times the squared condition number, so it is enough only near 1. Two serve up
     * to 10⁸. Beyond that a shifted round comes first (Fukaya, Kannan, Nakatsukasa, Yamamoto and Yanagisawa, 2020).
     */
    private Contestant byCholesky(Blas blas) {
        Matrix r = lab.matrix(n, n);
        Routine gram = lab.routine(blas, "dsyrk", "U", "T", n, m, 1.0, a, 0.0, r);
        Routine factor = lab.routine(blas, "dpotrf", "U", n, r, INFO);
        Routine solve = lab.routine(blas, "dtrsm", "R", "U", "N", "N", m, n, 1.0, r, a);
        Runnable shift = () -> {
            double trace = IntStream.range(0, n).mapToDouble(j -> r.get(j, j)).sum();
            IntStream.range(0, n).forEach(j -> r.set(j, j, r.get(j, j) + Math.sqrt(m) * Math.ulp(1.0) * trace));
        };
        List<Runnable> steps = new ArrayList<>(condition > 1e7 ? List.of(gram, shift, factor, solve) : List.of());
        for (int round = 0; round < (condition > 2 ? 2 : 1); round++) {
            steps.addAll(List.of(gram, factor, solve));
        }
        return Contestant.of(blas, "Cholesky-QR", restore, magnitudes(a), steps.toArray(Runnable[]::new));
    }

    private Contestant classic(Blas blas) {
        MemorySegment tau = lab.vector(n);
        Routine factor = lab.routine(blas, "dgeqrf", m, n, a, tau, WORK, INFO);
        Routine form = lab.routine(blas, "dorgqr", m, n, n, a, tau, WORK, INFO);
        return Contestant.of(blas, "dgeqrf+dorgqr", restore, magnitudes(a), factor, form);
    }

    private Contestant recursive(Blas blas) {
        Matrix t = lab.matrix(panel, n);
        MemorySegment work = lab.vector((long) panel * n);
        Routine factor = lab.routine(blas, "dgeqrt", m, n, panel, a, t, work, INFO);
        Routine apply = lab.routine(blas, "dgemqrt", "L", "N", m, n, n, panel, a, t, q, work, INFO);
        return Contestant.of(blas, "dgeqrt+dgemqrt", restore, magnitudes(q), factor, this::identity, apply);
    }

    private Contestant automatic(Blas blas) {
        MemorySegment query = lab.vector(8);
        lab.routine(blas, "dgeqr", m, n, a, query, -1, lab.vector(8), -1, INFO).run();
        int size = (int) query.get(JAVA_DOUBLE, 0);
        MemorySegment t = lab.vector(size);
        Routine factor = lab.routine(blas, "dgeqr", m, n, a, t, size, WORK, INFO);
        // The size of dgemqr's workspace depends on the block sizes that dgeqr leaves in T.
        restore.run();
        factor.run();
        Routine apply = lab.routine(blas, "dgemqr", "L", "N", m, n, n, a, t, size, q, WORK, INFO);
        return Contestant.of(blas, "dgeqr+dgemqr", restore, magnitudes(q), factor, this::identity, apply);
    }

    private Contestant byRowBlocks(Blas blas) {
        int height = Math.max(8 * n, (1 << 16) / n); // Half a megabyte, to stay in the second-level cache.
        Matrix t = lab.matrix(panel, (long) n * Math.ceilDiv(m - n, height - n));
        Routine factor = lab.routine(blas, "dlatsqr", m, n, height, panel, a, t, WORK, INFO);
        Routine form = lab.routine(blas, "dorgtsqr_row", m, n, height, panel, a, t, WORK, INFO);
        return Contestant.of(blas, "dlatsqr+dorgtsqr_row", restore, magnitudes(a), factor, form);
    }

    private void identity() {
        q.segment().fill((byte) 0);
        for (int j = 0; j < n; j++) {
            q.set(j, j, 1);
        }
    }

    private static Contestant.Answer magnitudes(Matrix matrix) {
        return (i, j) -> Math.abs(matrix.get(i, j));
    }
}
