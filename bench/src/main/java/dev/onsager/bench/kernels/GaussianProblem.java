package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Contestant.NOTHING;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** A vector of standard normals, against the JDK's ziggurat on its fastest generators, one for each thread. */
final class GaussianProblem {
    /** Shorter vectors are filled faster by one thread. */
    private static final int SHARED_FROM = 1 << 13;

    private static final RandomGeneratorFactory<RandomGenerator> XOROSHIRO =
            RandomGeneratorFactory.of("Xoroshiro128PlusPlus");

    private GaussianProblem() {}

    @FunctionalInterface
    private interface Fill {
        void run(MemorySegment out, int from, int to, long seed);
    }

    static Problem build(Lab lab, int n) {
        Matrix out = lab.matrix(n, 1);
        // Different generators share only their law, so the answer is the mean square of the last entries.
        int checked = Math.min(n, 1 << 16);
        Matrix tail = out.block(n - checked, 0, checked, 1);
        Contestant.Answer meanSquare =
                (_, _) -> Arrays.stream(tail.toArray()).map(x -> x * x).sum() / checked;
        RandomStream stream = new RandomStream(1, 0, 0);
        List<Contestant> contestants = List.of(
                Contestant.ours("", NOTHING, _ -> stream.normals(lab.workers(), out.segment()), meanSquare),
                peer(lab, "SplittableRandom", GaussianProblem::splittable, out, meanSquare),
                peer(lab, "Xoroshiro128PlusPlus", GaussianProblem::xoroshiro, out, meanSquare));
        // Six standard deviations of the difference of two such means.
        double tolerance = 6 * Math.sqrt(4.0 / checked);
        Limit limit = Limit.reading(lab, out.segment(), 1);
        return new Problem(contestants, Problem.batchFor(n), new Shape(1, 1), tolerance, Lab.spoiling(out), limit);
    }

    private static Contestant peer(Lab lab, String route, Fill fill, Matrix out, Contestant.Answer answer) {
        long n = out.rows();
        long[] calls = {0}; // A repeated seed would let the branch predictor learn the ziggurat's rejections.
        IntConsumer call = _ -> {
            Workers workers = lab.workers();
            int parts = n < SHARED_FROM ? 1 : workers.threads();
            long seed = calls[0]++ * parts;
            workers.run(
                    parts,
                    (k, _) -> fill.run(out.segment(), (int) (n * k / parts), (int) (n * (k + 1) / parts), seed + k));
        };
        // It counts with the native peers: it sets the target, and runs on any number of threads.
        return new Contestant(Contestant.Kind.NATIVE, "JDK", route, NOTHING, call, answer);
    }

    // Each generator has a loop of its own, so that its calls are inlined.
    private static void splittable(MemorySegment out, int from, int to, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = from; i < to; i++) {
            out.setAtIndex(JAVA_DOUBLE, i, random.nextGaussian());
        }
    }

    private static void xoroshiro(MemorySegment out, int from, int to, long seed) {
        RandomGenerator random = XOROSHIRO.create(seed);
        for (int i = from; i < to; i++) {
            out.setAtIndex(JAVA_DOUBLE, i, random.nextGaussian());
        }
    }
}
