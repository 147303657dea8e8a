package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Options;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Storage;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Pseudoinverse;
import dev.onsager.kernels.Workers;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

class StateEvolutionProperties extends Generated {
    private static final int PARTICLES = 40_000;

    @Property(tries = 30, seed = Runs.SEED)
    void omegaIsATriangularFactorOfSigma(@ForAll("any") Method method, @ForAll long seed) {
        Evolution evolution = Runs.ENGINE
                .prediction(method.onGoe(100), Runs.options(Storage.AUTO, seed))
                .evolution()
                .get("A");
        RealMatrix omega = Runs.matrix(evolution.omega());
        Runs.assertClose("ΩᵀΩ = Σ", omega.transposeMultiply(omega), Runs.matrix(evolution.sigma()), 1e-14);
        for (int t = 0; t < method.steps(); t++) {
            assertThat(omega.getEntry(t, t)).isNotNegative();
            assertThat(DoubleStream.of(omega.getColumn(t)).skip(t + 1L)).allMatch(entry -> entry == 0);
        }
    }

    /**
     * Samples the comparison process in plain Java, with derivatives carried forward, and compares E fₛfₜ with Σ and
     * E ∂fₜ/∂wₛ with b. The engine's own error is allowed for as that of plain sampling at its particles, which it must
     * beat. About 500 statistics at five standard errors: a correct engine fails one seed in 3,000.
     */
    @Property(tries = 15, seed = Runs.SEED)
    void sigmaAndBAgreeWithLemmaTwo(@ForAll("smooth") Method method, @ForAll long seed) {
        int particles = 1 << 18;
        Evolution evolution = Runs.ENGINE
                .prediction(method.onGoe(100), Options.DEFAULT.withSeed(seed).withParticles(particles))
                .evolution()
                .get("A");
        int steps = method.steps();
        double[][] omega = evolution.omega();
        double[][] b = evolution.b(steps);
        SplittableRandom random = new SplittableRandom(seed);
        List<double[][]> samples = Stream.generate(() -> operands(method, omega, b, random))
                .limit(PARTICLES)
                .toList();
        RealMatrix precision = MatrixUtils.inverse(Runs.matrix(evolution.sigma()));
        for (int step = 0; step < steps; step++) {
            for (int earlier = 0; earlier <= step; earlier++) {
                int t = step;
                int s = earlier;
                assertMean(
                        "Σ", samples, f -> f[s][steps] * f[t][steps], evolution.sigma()[s][t], 0);
                double engineVariance = precision.getEntry(s, s) * evolution.sigma()[t][t] / particles;
                assertMean("b", samples, f -> f[t][s], b[s][t], engineVariance);
            }
        }
    }

    @Property(tries = 100, seed = Runs.SEED)
    void thePseudoinverseMeetsPenrosesConditions(
            @ForAll @IntRange(min = 1, max = 40) int rows,
            @ForAll @IntRange(min = 1, max = 40) int columns,
            @ForAll @IntRange(min = 1, max = 40) int rank,
            @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        assertPenrose(Runs.gaussian(random, rows, rank).multiply(Runs.gaussian(random, rank, columns)));
    }

    @Property(tries = 20, seed = Runs.SEED)
    void soDoesThatOfASingularSigma(@ForAll("any") Method method) {
        assertPenrose(Runs.matrix(Runs.ENGINE
                .prediction(method.onGoe(100), Runs.options(Storage.AUTO, 1))
                .evolution()
                .get("A")
                .sigma()));
    }

    /** Σ is singular for all but the first steps, and a careless b then lets the iteration escape near step 100. */
    @Property(tries = 3, seed = Runs.SEED)
    void aConvergedTapIterationStaysConverged(@ForAll("storage") Storage storage) {
        Program program = Program.of(p -> {
            Operator a = p.goe("A", 2000);
            Expr m = p.ones(2000).times(0.5);
            for (int t = 0; t < 300; t++) {
                Expr change = m;
                m = Functions.tanh(a.debiased(m).times(1.3).plus(1.2));
                p.track("change", Functions.sqrt(Functions.mean(m.minus(change).pow(2))));
            }
        });
        double[] change = Runs.ENGINE
                .simulate(program, Options.DEFAULT.withStorage(storage))
                .track("change")
                .simulated();
        assertThat(DoubleStream.of(change).skip(100)).hasSize(200).allMatch(value -> value < 1e-6);
    }

    /** For one particle: row t holds ∂fₜ/∂wₛ for each s, and then fₜ. */
    private static double[][] operands(Method method, double[][] omega, double[][] b, SplittableRandom random) {
        int steps = method.steps();
        double[] z = new double[steps];
        double[][] f = new double[steps][steps + 1];
        double[][] y = new double[steps][steps + 1];
        for (int t = 0; t < steps; t++) {
            z[t] = random.nextGaussian();
            f[t][steps] = random.nextGaussian();
            y[t][t] = 1;
            y[t][steps] = omega[t][t] * z[t];
            for (int s = 0; s < t; s++) {
                y[t][steps] += omega[s][t] * z[s];
                double a = method.a(s, t);
                double lambda = method.lambda(s, t);
                for (int k = 0; k <= steps; k++) {
                    f[t][k] += a * y[s][k];
                    y[t][k] += b[s][t] * f[s][k] + lambda * y[s][k];
                }
            }
            double x = f[t][steps];
            double[] valueAndSlope = switch (method.shapes().get(t)) {
                case TANH -> new double[] {Math.tanh(x), Math.pow(Math.cosh(x), -2)};
                case SINE -> new double[] {Math.sin(x), Math.cos(x)};
                case SOFTPLUS -> new double[] {Math.log1p(Math.exp(x)), 1 / (1 + Math.exp(-x))};
                default -> new double[] {x, 1};
            };
            for (int k = 0; k < steps; k++) {
                f[t][k] *= valueAndSlope[1];
            }
            f[t][steps] = valueAndSlope[0];
        }
        return f;
    }

    private static void assertMean(
            String what,
            List<double[][]> samples,
            ToDoubleFunction<double[][]> value,
            double expected,
            double otherVariance) {
        double[] values = samples.stream().mapToDouble(value).toArray();
        double mean = DoubleStream.of(values).sum() / values.length;
        double variance =
                DoubleStream.of(values).map(x -> (x - mean) * (x - mean)).sum() / values.length / values.length;
        assertThat(mean).as(what).isCloseTo(expected, within(Runs.SIGMAS * Math.sqrt(variance + otherVariance)));
    }

    private static void assertPenrose(RealMatrix a) {
        RealMatrix x;
        try (Arena arena = Arena.ofConfined();
                Workers workers = Workers.of(1)) {
            Matrix out = Matrix.allocate(arena, a.getColumnDimension(), a.getRowDimension());
            Pseudoinverse.compute(workers, Matrix.copyOfRows(arena, a.getData()), out, 1e-10);
            x = Runs.matrix(out.toRows());
        }
        // LAPACK's 30ε, times the size and the condition number.
        double tolerance = 30
                * 0x1p-53
                * Math.max(a.getRowDimension(), a.getColumnDimension())
                * a.getFrobeniusNorm()
                * x.getFrobeniusNorm();
        Runs.assertClose("AXA = A", a.multiply(x).multiply(a), a, tolerance);
        Runs.assertClose("XAX = X", x.multiply(a).multiply(x), x, tolerance);
        Runs.assertClose("AX is symmetric", a.multiply(x).transpose(), a.multiply(x), tolerance);
        Runs.assertClose("XA is symmetric", x.multiply(a).transpose(), x.multiply(a), tolerance);
    }
}
