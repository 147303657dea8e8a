package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Contestant.NOTHING;
import static dev.onsager.bench.kernels.Routine.Slot.INFO;
import static dev.onsager.bench.kernels.Routine.Slot.WORK;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Svd;
import dev.onsager.kernels.SymmetricEigen;
import dev.onsager.kernels.Triangle;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Eigenvectors against dsyevd, and singular vectors against dgesdd, of Gaussian matrices. The values are compared. */
final class SpectrumProblems {
    private SpectrumProblems() {}

    static Problem eigen(Lab lab, int n) {
        Matrix source = lab.gaussian(n, n), a = lab.matrix(n, n), values = lab.matrix(n, 1);
        for (int j = 0; j < n; j++) {
            for (int i = 0; i < j; i++) {
                source.set(i, j, source.get(j, i));
            }
        }
        List<Contestant> contestants = new ArrayList<>();
        contestants.add(Contestant.ours(
                "",
                NOTHING,
                _ -> SymmetricEigen.decompose(lab.workers(), source, Triangle.LOWER, values.segment(), a),
                values::get));
        int integers = 3 + 5 * n;
        MemorySegment scratch = lab.allocate(JAVA_INT, integers);
        for (Blas blas : lab.with("dsyevd")) {
            for (String uplo : List.of("L", "U")) {
                Routine decompose =
                        lab.routine(blas, "dsyevd", "V", uplo, n, a, values.segment(), WORK, scratch, integers, INFO);
                contestants.add(Contestant.of(blas, "dsyevd " + uplo, Lab.copying(source, a), values::get, decompose));
            }
        }
        // The reduction, the merges at their dearest, and the way back.
        return problem(lab, contestants, values, (4.0 / 3 + 4.0 / 3 + 2) * n * n * n);
    }

    static Problem svd(Lab lab, Shape shape) {
        int m = shape.rows(), n = shape.columns();
        Matrix source = lab.gaussian(m, n),
                a = lab.matrix(m, n),
                u = lab.matrix(m, n),
                v = lab.matrix(n, n),
                values = lab.matrix(n, 1);
        List<Contestant> contestants = new ArrayList<>();
        contestants.add(Contestant.ours(
                "", NOTHING, _ -> Svd.decompose(lab.workers(), source, u, values.segment(), v), values::get));
        MemorySegment scratch = lab.allocate(JAVA_INT, 8L * n);
        for (Blas blas : lab.with("dgesdd")) {
            Routine decompose = lab.routine(blas, "dgesdd", "S", m, n, a, values.segment(), u, v, WORK, scratch, INFO);
            contestants.add(Contestant.of(blas, "dgesdd", Lab.copying(source, a), values::get, decompose));
        }
        return problem(lab, contestants, values, (8.0 * m + 4.0 * n / 3) * n * n);
    }

    private static Problem problem(Lab lab, List<Contestant> contestants, Matrix values, double flops) {
        int n = (int) values.rows();
        return new Problem(
                contestants,
                1,
                new Shape(n, 1),
                Problem.roundingBound(n, 1),
                Lab.spoiling(values),
                Limit.computing(lab, flops));
    }
}
