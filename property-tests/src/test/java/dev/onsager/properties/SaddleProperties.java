package dev.onsager.properties;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.program.Resolvent;
import dev.onsager.engine.program.Saddle;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;

class SaddleProperties extends Generated {
    /** The solvers stop at a relative residual of 10⁻⁸, which these condition numbers magnify up to a hundredfold. */
    private static final double SOLVED = 1e-6;

    @Provide
    Arbitrary<Regression> regression() {
        return Regression.any();
    }

    @Property(tries = 40, seed = Runs.SEED)
    void solutionsAreOptimalOnTheRealMatrix(
            @ForAll("regression") Regression problem,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 4, max = 60) int d,
            @ForAll long seed) {
        Saved saved = Saved.simulating(
                p -> {
                    Regression.Data data = problem.draw(p, d);
                    Expr v = p.normal(d);
                    p.track("y", data.y());
                    for (int t = 0; t < 3; t++) {
                        p.track("centre", v);
                        v = problem.solve(data, v);
                        p.track("v", v);
                    }
                    // Every storage shows its matrix through products.
                    for (int j = 0; j < d; j++) {
                        Expr probe = p.normal(d);
                        p.track("probes", probe);
                        p.track("images", data.x().times(probe));
                    }
                },
                Runs.options(storage, seed));
        RealMatrix x = saved.get("images").multiply(MatrixUtils.inverse(saved.get("probes")));
        for (int t = 0; t < 3; t++) {
            RealVector v = saved.get("v").getColumnVector(t);
            double[] slopes = x.operate(v.toArray());
            Arrays.setAll(slopes, i -> problem.slope(slopes[i], saved.get("y").getEntry(i, 0)));
            RealVector gradient = x.preMultiply(new ArrayRealVector(slopes))
                    .add(v.subtract(saved.get("centre").getColumnVector(t)).mapMultiply(problem.ridge()));
            // v is optimal exactly if a proximal gradient step leaves it where it is.
            RealVector moved = v.subtract(gradient)
                    .map(value -> Math.signum(value) * Math.max(0, Math.abs(value) - problem.lasso()));
            assertThat(moved.getDistance(v) / Math.sqrt(d)).as("step %d", t + 1).isLessThan(SOLVED);
        }
    }

    /** A solve starts from the one before it. Here that is none, or a quite different problem. */
    @Property(tries = 12, seed = Runs.SEED)
    void theSolutionDoesNotDependOnTheStart(
            @ForAll("regression") Regression problem, @ForAll("regression") Regression other, @ForAll long seed) {
        Program program = Program.of(p -> {
            Regression.Data data = problem.draw(p, 50);
            Expr cold = problem.solve(data, data.signal().times(0.25));
            Expr far = new Regression(problem.loss(), problem.ratio(), other.ridge(), other.lasso())
                    .solve(data, p.normal(50).times(5));
            // The same centre, written so that it is not recognised as a repeat.
            Expr warm = problem.solve(data, data.signal().times(0.25).plus(Functions.soft(far, far.constant(1e9))));
            p.track("away", Functions.mean(cold.minus(far).pow(2)));
            p.track("gap", Functions.mean(cold.minus(warm).pow(2)));
        });
        Result result = Runs.ENGINE.simulate(program, Runs.options(Storage.STORED, seed));
        assertThat(result.track("away").simulated()[0]).isGreaterThan(0.1);
        assertThat(Math.sqrt(result.track("gap").simulated()[0]))
                .as("on the matrix")
                .isLessThan(SOLVED);
        // Moment matching makes a linear problem exact. Any other carries the sampling error of the particles.
        boolean linear = problem.loss() == Regression.Loss.SQUARE && problem.lasso() == 0;
        assertThat(Math.sqrt(result.track("gap").predicted().values()[0]))
                .as("on the particles")
                .isLessThan(
                        linear
                                ? SOLVED
                                : 1 / Math.sqrt((double) result.prediction().particles()));
    }

    /**
     * For one Huber and elastic-net step, the four moment equations involve only the two normal variables αξ − ε and
     * σθ + βζ, so quadrature checks them: α² = E(v − θ)², β² = δ·Eu², σ = δ·Eu′ and τ = Ev′.
     */
    @Property(tries = 10, seed = Runs.SEED)
    void oneStepSolvesTheFourMomentEquations(@ForAll("regression") Regression any, @ForAll long seed) {
        Regression problem = new Regression(Regression.Loss.HUBER, any.ratio(), any.ridge(), any.lasso());
        Program program = Program.of(p -> {
            Regression.Data data = problem.draw(p, 1000);
            p.track(
                    "mse",
                    Functions.mean(problem.solve(data, p.zeros(1000))
                            .minus(data.signal())
                            .pow(2)));
        });
        Prediction prediction = Runs.ENGINE.prediction(program, Options.DEFAULT.withSeed(seed));
        double mse = prediction.tracks().get("mse").values()[0];
        double tau = prediction.responses().getFirst().tau();
        double sigma = prediction.responses().getFirst().sigma();
        double betaSquared = prediction.evolution().get("X.T").sigma()[0][0];
        double residual = Math.sqrt(mse + Regression.NOISE * Regression.NOISE);
        double field = Math.sqrt(sigma * sigma + betaSquared);
        DoubleUnaryOperator u = z -> problem.slope(residual * z / (1 + tau), 0);
        DoubleUnaryOperator v =
                z -> Math.signum(z) * Math.max(0, Math.abs(field * z) - problem.lasso()) / (sigma + problem.ridge());
        // Stein's lemma gives the mean slopes, and E vθ = σ·Ev′.
        double slope = expectation(z -> z * v.applyAsDouble(z)) / field;
        // Half a percent is the precision promised for default options.
        assertThat(mse)
                .isCloseTo(
                        expectation(z -> Math.pow(v.applyAsDouble(z), 2)) - 2 * sigma * slope + 1,
                        withinPercentage(0.5));
        assertThat(betaSquared)
                .isCloseTo(problem.ratio() * expectation(z -> Math.pow(u.applyAsDouble(z), 2)), withinPercentage(0.5));
        assertThat(sigma)
                .isCloseTo(
                        problem.ratio() * expectation(z -> z * u.applyAsDouble(z)) / residual, withinPercentage(0.5));
        assertThat(tau).isCloseTo(slope, withinPercentage(0.5));
    }

    /**
     * The same equations over several steps. Since Xvₜ = gₜ + Σ Lᵘuₛ and Xᵀuₜ = kₜ + Σ Lᵛvₛ, the last two say that
     * E⟨uₛ, Xvₜ⟩ and E⟨Xᵀuₛ, vₜ⟩ both equal (LᵛKᵍ + KʰLᵘᵀ)ₛₜ. Each side's optimality condition supplies its product.
     */
    @Property(tries = 6, seed = Runs.SEED)
    void severalStepsSolveTheFourMomentEquations(
            @ForAll @DoubleRange(min = 0.5, max = 2) double ratio,
            @ForAll @DoubleRange(min = 0, max = 3) double kink,
            @ForAll long seed) {
        int steps = 3;
        int d = 100;
        int n = (int) (ratio * d);
        // ∇φ(x) = x + kink·max(x, 0) − history on both sides.
        Resolvent resolvent = (m, weight, history, out) -> {
            for (long i = 0; i < out.byteSize() / Double.BYTES; i++) {
                double right = m.getAtIndex(JAVA_DOUBLE, i) + history.getFirst().getAtIndex(JAVA_DOUBLE, i);
                out.setAtIndex(JAVA_DOUBLE, i, right / (1 + weight + (right > 0 ? kink : 0)));
            }
        };
        Program program = Program.of(p -> {
            Operator x = p.gaussian("X", n, d);
            List<Saddle> all = new ArrayList<>();
            List<Saddle> gradients = new ArrayList<>();
            Saddle last = new Saddle(p.normal(n), p.normal(d));
            for (int t = 0; t < steps; t++) {
                Saddle history = new Saddle(
                        Functions.tanh(last.u()).plus(p.normal(n)),
                        Functions.sin(last.v()).plus(p.normal(d)));
                last = x.saddle(resolvent, List.of(history.u()), resolvent, List.of(history.v()));
                all.add(last);
                gradients.add(new Saddle(gradient(last.u(), kink, history.u()), gradient(last.v(), kink, history.v())));
            }
            for (int k = 0; k < steps * steps; k++) {
                Saddle s = all.get(k / steps);
                Saddle t = all.get(k % steps);
                p.track("vv", Functions.mean(s.v().times(t.v())));
                p.track("uu", Functions.mean(s.u().times(t.u())).times((double) n / d));
                p.track(
                        "u·Xv",
                        Functions.mean(s.u().times(gradients.get(k % steps).u()))
                                .times((double) n / d));
                p.track(
                        "Xᵀu·v",
                        Functions.mean(gradients.get(k / steps).v().times(t.v()))
                                .negate());
            }
        });
        Prediction prediction = Runs.ENGINE.prediction(program, Options.DEFAULT.withSeed(seed));
        Function<String, RealMatrix> moments = name -> Runs.matrix(IntStream.range(0, steps)
                .mapToObj(s -> Arrays.copyOfRange(prediction.tracks().get(name).values(), s * steps, (s + 1) * steps))
                .toArray(double[][]::new));
        Evolution forward = prediction.evolution().get("X");
        Evolution back = prediction.evolution().get("X.T");
        RealMatrix kg = Runs.matrix(forward.sigma());
        RealMatrix kh = Runs.matrix(back.sigma());
        RealMatrix cross =
                Runs.matrix(back.b(steps)).transposeMultiply(kg).add(kh.multiply(Runs.matrix(forward.b(steps))));
        Runs.assertClose("(1)", moments.apply("vv"), kg, 0.005);
        Runs.assertClose("(2)", moments.apply("uu"), kh, 0.005);
        Runs.assertClose("(3)", moments.apply("Xᵀu·v"), cross, 0.005);
        Runs.assertClose("(4)", moments.apply("u·Xv"), cross, 0.005);
    }

    /**
     * Sixteen times the dimension should quarter the deviation. With 30 trials at each size, the F distribution puts
     * the chance that it fails to halve near 10⁻⁴.
     */
    @Property(tries = 3, seed = Runs.SEED)
    void theDeviationFromThePredictionShrinksWithTheDimension(
            @ForAll("regression") Regression problem, @ForAll long seed) {
        assertThat(deviation(problem, 320, seed)).isLessThan(deviation(problem, 20, seed) / 2);
    }

    private static double deviation(Regression problem, int d, long seed) {
        Program program = Program.of(p -> {
            Regression.Data data = problem.draw(p, d);
            Expr v = problem.solve(data, problem.solve(data, p.zeros(d)));
            p.track("mse", Functions.mean(v.minus(data.signal()).pow(2)));
        });
        Options options = Options.DEFAULT.withSeed(seed).withTrials(30);
        Prediction prediction = Runs.ENGINE.prediction(program, options);
        double predicted = prediction.tracks().get("mse").values()[0];
        return Math.sqrt(Runs.ENGINE.trials(Run.SIMULATE, program, prediction, 0, options).stream()
                .mapToDouble(trial -> Math.pow(trial.scalars().get("mse")[0] - predicted, 2))
                .sum());
    }

    private static Expr gradient(Expr x, double kink, Expr history) {
        return x.plus(Functions.maximum(x, x.constant(0)).times(kink)).minus(history);
    }

    /** Over a standard normal, by the rectangle rule. */
    private static double expectation(DoubleUnaryOperator function) {
        double step = 1e-3;
        return IntStream.rangeClosed(-9000, 9000)
                        .mapToDouble(i -> function.applyAsDouble(i * step) * Math.exp(-i * step * i * step / 2))
                        .sum()
                * step
                / Math.sqrt(2 * Math.PI);
    }
}
