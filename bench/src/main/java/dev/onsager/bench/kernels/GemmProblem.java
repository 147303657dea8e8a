package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Contestant.NOTHING;

import dev.onsager.kernels.Gemm;
import dev.onsager.kernels.Matrix;
import java.util.ArrayList;
import java.util.List;

/** An m × n matrix times an n × n one, or its transpose times an m × n one, against dgemm. */
final class GemmProblem {
    private GemmProblem() {}

    static Problem build(Lab lab, Shape shape, boolean transposed) {
        int n = shape.columns(), rows = transposed ? n : shape.rows(), depth = transposed ? shape.rows() : n;
        Matrix a = lab.gaussian(shape.rows(), n), b = lab.gaussian(depth, n), c = lab.matrix(rows, n);
        List<Contestant> contestants = new ArrayList<>();
        contestants.add(Contestant.ours(
                "", NOTHING, _ -> Gemm.multiply(lab.workers(), 1, a, transposed, b, false, 0, c), c::get));
        for (Blas blas : lab.with("dgemm")) {
            Routine multiply =
                    lab.routine(blas, "dgemm", transposed ? "T" : "N", "N", rows, n, depth, 1.0, a, b, 0.0, c);
            contestants.add(Contestant.of(blas, "dgemm", NOTHING, c::get, multiply));
        }
        return new Problem(
                contestants,
                Problem.batchFor(shape.entries() * n),
                new Shape(rows, n),
                Problem.roundingBound(depth, 1),
                Lab.spoiling(c),
                Limit.computing(lab, 2.0 * rows * n * depth));
    }
}
