package dev.onsager.bench.kernels;

import dev.onsager.kernels.GramSchmidt;
import dev.onsager.kernels.Matrix;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The last column of a QR factorisation, against Gram–Schmidt by dgemv, twice where the column is near the span. */
final class AppendProblem {
    private AppendProblem() {}

    static Problem build(Lab lab, Shape shape, boolean nearSpan) {
        int m = shape.rows();
        int done = shape.columns() - 1;
        Matrix a = lab.gaussian(m, done + 1L);
        Matrix r = lab.matrix(done + 1L, done + 1L);
        GramSchmidt.qr(lab.workers(), a, r);
        Matrix basis = a.block(0, 0, m, done);
        Matrix last = a.block(0, done, m, 1);
        Matrix source = lab.gaussian(m, 1);
        // A converging method's operands lie close to the span of earlier ones, and need the second pass.
        double condition = nearSpan ? 1e6 : 1;
        for (int i = 0; nearSpan && i < m; i++) {
            source.set(i, 0, source.get(i, 0) + condition * Math.sqrt(m) * basis.get(i, done - 1));
        }
        Runnable restore = Lab.copying(source, last);

        List<Contestant> contestants = new ArrayList<>();
        contestants.add(Contestant.ours("", restore, _ -> GramSchmidt.append(lab.workers(), a, done, r), last::get));
        MemorySegment v = last.segment();
        MemorySegment along = lab.vector(done);
        Matrix factor = lab.matrix(1, 1);
        MemorySegment cell = factor.segment();
        for (Blas blas : lab.with("dgemv")) {
            Routine project = lab.routine(blas, "dgemv", "T", m, done, 1.0, basis, v, 1, 0.0, along, 1);
            Routine subtract = lab.routine(blas, "dgemv", "N", m, done, -1.0, basis, along, 1, 1.0, v, 1);
            // vᵀv as a product, since dnrm2 guards against overflow and is several times slower.
            Routine square = lab.routine(blas, "dgemv", "T", m, 1, 1.0, last, v, 1, 0.0, cell, 1);
            Runnable invert = () -> factor.set(0, 0, 1 / Math.sqrt(factor.get(0, 0)));
            Routine scale = lab.routine(blas, "dscal", m, cell, v, 1);
            contestants.add(
                    nearSpan
                            ? Contestant.of(
                                    blas, "dgemv", restore, last::get, project, subtract, project, subtract, square,
                                    invert, scale)
                            : Contestant.of(
                                    blas, "dgemv", restore, last::get, project, subtract, square, invert, scale));
        }
        contestants.addAll(JvmPeers.append(basis, source));
        double tolerance = Problem.roundingBound(done + Math.sqrt(m), condition);
        Limit limit = Limit.reading(lab, a.segment(), 2);
        return new Problem(contestants, 1, new Shape(m, 1), tolerance, Contestant.NOTHING, limit);
    }
}
