package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Routine.Slot.INFO;

import dev.onsager.bench.kernels.Contestant.Answer;
import dev.onsager.kernels.Cholesky;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Triangle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cholesky in place, against dpotrf. A batch factors several copies, so that restoring them is never timed. */
final class CholeskyProblem {
    /** All copies together fit in the first-level cache. */
    private static final int BATCH_ENTRIES = 2048;

    private CholeskyProblem() {}

    static Problem build(Lab lab, int n) {
        Matrix source = lab.symmetric(n);
        for (int i = 0; i < n; i++) {
            source.set(i, i, 4.0 * n);
        }
        Matrix[] copies = new Matrix[Math.max(1, BATCH_ENTRIES / n / n)];
        Arrays.setAll(copies, _ -> lab.matrix(n, n));
        Runnable restore = () -> {
            for (Matrix copy : copies) {
                copy.segment().copyFrom(source.segment());
            }
        };

        List<Contestant> contestants = new ArrayList<>();
        Answer entries = copies[copies.length - 1]::get;
        for (Triangle triangle : Triangle.values()) {
            String uplo = triangle.name().substring(0, 1);
            Answer answer = mirrored(triangle == Triangle.LOWER ? entries : entries.transposed());
            contestants.add(
                    Contestant.ours(uplo, restore, i -> Cholesky.factor(lab.workers(), copies[i], triangle), answer));
            for (Blas blas : lab.with("dpotrf")) {
                Routine[] calls = new Routine[copies.length];
                Arrays.setAll(calls, i -> lab.routine(blas, "dpotrf", uplo, n, copies[i], INFO));
                contestants.add(new Contestant(
                        Contestant.Kind.NATIVE, blas.name(), "dpotrf " + uplo, restore, i -> calls[i].run(), answer));
            }
        }
        contestants.addAll(JvmPeers.cholesky(source, copies.length));
        Limit limit = Limit.computing(lab, Math.pow(n, 3) / 3);
        return new Problem(
                contestants, copies.length, new Shape(n, n), Problem.roundingBound(n, 1), Contestant.NOTHING, limit);
    }

    /** Reads only the lower triangle. */
    static Answer mirrored(Answer lower) {
        return (i, j) -> lower.get(Math.max(i, j), Math.min(i, j));
    }
}
