package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Sigma;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** A state evolution that forgets must agree with one that remembers everything, which is the independent value here. */
class ForgettingProperties {
    private static final int STEPS = 9;

    /**
     * AMP on one or two matrices, with random choices of what reaches across steps: lagged iterates in the tracks, fresh
     * draws, a planted signal behind a plain product, a second run beside the first, and a plain product on the side.
     */
    private static Program generated(long seed, boolean linear) {
        return Program.of(p -> {
            SplittableRandom random = new SplittableRandom(seed);
            boolean symmetric = random.nextBoolean(), planted = random.nextBoolean(), measured = random.nextBoolean();
            int lag = random.nextInt(4), noise = random.nextInt(3), runs = 1 + random.nextInt(2);
            long d = 1000, n = symmetric || random.nextBoolean() ? d : 1500;
            Operator forward = symmetric ? p.goe("A", d) : p.gaussian("X", n, d), back = forward.transpose();
            Operator aside = random.nextBoolean() ? p.gaussian("B", 700, d) : null;
            UnaryOperator<Expr> bend =
                    x -> linear ? x.times(0.6) : Functions.tanh(x).plus(0.2);
            BiFunction<Operator, Expr, Expr> times =
                    (matrix, f) -> measured ? matrix.debiasedByMeasurement(f) : matrix.debiased(f);
            Expr theta = p.bernoulli(d, 0.4), y = planted ? forward.times(theta) : p.uniform(n);
            List<List<Expr>> iterates = new ArrayList<>();
            for (int run = 0; run < runs; run++) {
                iterates.add(new ArrayList<>(List.of(p.normal(d).plus(theta))));
            }
            for (int t = 0; t < STEPS; t++) {
                for (List<Expr> run : iterates) {
                    Expr r = bend.apply(y.minus(times.apply(forward, run.getLast())));
                    Expr u = times.apply(back, r).plus(theta.times(Functions.mean(r.times(y))));
                    run.add(bend.apply(noise == 0 ? u : u.plus(noise == 1 ? p.normal(d) : p.uniform(d))));
                }
                Expr now = iterates.getFirst().getLast();
                p.track("signal", Functions.mean(now.times(theta)));
                p.track("lagged", Functions.mean(now.times(iterates.getLast().get(Math.max(0, t + 1 - lag)))));
                if (aside != null) {
                    Expr seen = aside.times(now);
                    p.track("aside", Functions.mean(seen.times(seen)));
                }
            }
        });
    }

    private static Prediction predict(Program program, Sigma sigma, long particles) {
        try (Onsager engine = Onsager.open(1, 1L << 30)) {
            return engine.prediction(program, Options.DEFAULT.withSigma(sigma).withParticles(particles));
        }
    }

    /** Both are exact here, and 1e-9 is the rounding that nine steps of least squares can leave. */
    @Property(tries = 40)
    void linearProgramsAgreeToRounding(@ForAll @IntRange(max = 1 << 20) int seed) {
        Program program = generated(seed, true);
        Prediction whole = predict(program, Sigma.WHOLE, 0), needed = predict(program, Sigma.NEEDED, 0);
        whole.tracks()
                .forEach((name, track) -> assertThat(needed.tracks().get(name).values())
                        .as(name)
                        .containsExactly(track.values(), within(1e-9)));
        whole.evolution().forEach((name, evolution) -> {
            assertThat(needed.evolution().get(name).hasSigma()).isFalse();
            for (int t = 0; t < evolution.steps(); t++) {
                for (int s = 0; s < evolution.bColumns()[t].length; s++) {
                    assertThat(needed.evolution().get(name).b(s, t))
                            .as("b of %s at %d, %d", name, s, t)
                            .isCloseTo(evolution.b(s, t), within(1e-7));
                }
            }
        });
    }

    /** Student's t with 7 degrees of freedom passes 12 with probability 6e-6, and there are about 600 comparisons: 0.4%. */
    @Property(tries = 25)
    void otherProgramsAgreeWithinTheirErrors(@ForAll @IntRange(max = 1 << 20) int seed) {
        Program program = generated(seed, false);
        Prediction whole = predict(program, Sigma.WHOLE, 1 << 16), needed = predict(program, Sigma.NEEDED, 1 << 16);
        assertThat(needed.evolution().values()).noneMatch(Evolution::hasSigma);
        whole.tracks().forEach((name, track) -> {
            PredictedTrack other = needed.tracks().get(name);
            for (int t = 0; t < STEPS; t++) {
                assertThat(other.values()[t])
                        .as("%s at %d", name, t)
                        .isCloseTo(track.values()[t], within(12 * Math.hypot(track.se()[t], other.se()[t])));
            }
        });
    }
}
