package dev.onsager.engine.evolution;

import dev.onsager.engine.Options;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.Machine;
import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a program on independent populations, and pools them into a prediction with its errors. */
public final class StateEvolution {
    /**
     * In programs that debias, Σ gets this squared share of its diagonal added. Without it, b spreads over all converged
     * operands once Σ is singular, and the method loses the memory term that keeps it stable.
     */
    private static final double RIDGE = 1e-6;

    /** The pilots' ridge and secants are this many times coarser, which shows the values that are only a floor. */
    private static final double PILOT_COARSENESS = 4;

    /** An Onsager term is undetermined if its error is this share of the product, and many times that of all of Ω·b. */
    private static final double UNDETERMINED = 0.05, AMPLIFIED = 10;

    private record Outcome(
            Map<String, double[]> values,
            Map<String, double[]> fluctuations,
            Map<String, Evolution> evolution,
            List<double[]> responses) {}

    private final Machine machine;
    private final Plan plan;
    private final Options options;
    private final Sizing sizing;
    private final double ridge;

    public StateEvolution(Machine machine, Plan plan, Options options) {
        this.machine = machine;
        this.plan = plan;
        this.options = options;
        sizing = Sizing.of(plan, options.particles());
        ridge = plan.debiases() ? RIDGE : 0;
        plan.products().forEach((direction, products) -> {
            Map<String, Evolution> imposed = options.comparison();
            Evolution evolution = imposed == null ? null : imposed.get(direction.name());
            if (imposed != null && (evolution == null || evolution.steps() < products.size())) {
                throw new InvalidProgramException("the comparison process needs " + products.size() + " steps for "
                        + direction.name() + ", but has " + (evolution == null ? 0 : evolution.steps()));
            }
        });
    }

    public long particles() {
        return sizing.particles();
    }

    /** The peak memory. */
    public long bytes() {
        long one = sizing.bytes(plan, sizing.each());
        long pilot = sizing.pilots() > 0 && sizing.eachPilot() > 0 ? sizing.bytes(plan, sizing.eachPilot()) : 0;
        return machine.width(sizing.populations() + sizing.pilots(), one) * (one + (pilot == one ? 0 : pilot));
    }

    /** The least memory that it can run in. */
    public long leastBytes() {
        return sizing.bytes(plan, sizing.each());
    }

    public Prediction predict() {
        List<Outcome> all = populations(sizing.populations() + sizing.pilots(), null);
        List<Outcome> main = all.subList(0, sizing.populations());
        List<Outcome> pilots = all.subList(sizing.populations(), all.size());
        Map<String, Evolution> evolution = pooled(main);
        plan.products().keySet().forEach(direction -> requireDetermined(direction, main, evolution));
        int firstOnRidge = firstOnRidge(evolution);
        Map<String, PredictedTrack> tracks = new LinkedHashMap<>();
        for (String name : main.getFirst().values().keySet()) {
            double[] fluctuation =
                    sample(main, outcome -> outcome.fluctuations().get(name)).mean();
            long before = Objects.requireNonNull(plan.tracks().get(name)).stream()
                    .filter(value -> value.id() < firstOnRidge)
                    .count();
            tracks.put(name, estimate(main, pilots, outcome -> outcome.values().get(name), fluctuation, before));
        }
        List<Prediction.Response> responses = new ArrayList<>();
        for (int i = 0; i < main.getFirst().responses().size(); i++) {
            int saddle = i;
            PredictedTrack both =
                    estimate(main, pilots, outcome -> outcome.responses().get(saddle), new double[2], 2);
            responses.add(new Prediction.Response(both.values()[0], both.values()[1], both.se()[0], both.se()[1]));
        }

        Map<String, Evolution> imposed = options.comparison();
        Prediction.Mismatch mismatch = imposed == null
                ? null
                : new Prediction.Mismatch(imposed, pooled(populations(sizing.populations(), imposed)));
        return new Prediction(particles(), tracks, evolution, responses, couplingNoise(main, evolution), mismatch);
    }

    private List<Outcome> populations(int count, @Nullable Map<String, Evolution> imposed) {
        return machine.run(count, leastBytes(), "predict", options.progress(), (index, workspace, progress) -> {
            boolean pilot = index >= sizing.populations();
            Population.Setting setting = new Population.Setting(
                    pilot ? sizing.eachPilot() : sizing.each(),
                    sizing.linear(),
                    pilot ? PILOT_COARSENESS * ridge : ridge,
                    pilot ? PILOT_COARSENESS : 1,
                    imposed);
            return Executor.run(
                    plan,
                    workspace,
                    () -> new Population(
                            plan,
                            workspace,
                            setting,
                            new SplittableRandom(new SplittableRandom(options.seed()).nextLong() + index).split()),
                    share -> progress.accept(share * share),
                    (population, executor) -> new Outcome(
                            executor.scalars(),
                            executor.fluctuations(),
                            population.evolution(),
                            population.responses()));
        });
    }

    private PredictedTrack estimate(
            List<Outcome> main,
            List<Outcome> pilots,
            Function<Outcome, double @Nullable []> series,
            double[] fluctuation,
            long floorFrom) {
        Sample sample = sample(main, series);
        double[] values = sample.mean();
        double[] small = pilots.isEmpty() ? values : sample(pilots, series).mean();
        double largest = Math.max(1, Arrays.stream(values).map(Math::abs).max().orElse(0));
        boolean[] atFloor = new boolean[values.length];
        for (int t = 0; t < values.length; t++) {
            // The bias falls as 1/N, so populations of a quarter the size have four times as much.
            sample.se()[t] = Math.hypot(sample.se()[t], (small[t] - values[t]) / 3);
            atFloor[t] =
                    t >= floorFrom && values[t] > 0 && values[t] < 100 * ridge * largest && small[t] > 2 * values[t];
        }
        return new PredictedTrack(values, sample.se(), fluctuation, atFloor);
    }

    /** Where a plain and a debiased product share their operand, only the sum of their two terms can be measured. */
    private void requireDetermined(Direction direction, List<Outcome> outcomes, Map<String, Evolution> pooled) {
        Evolution mean = Objects.requireNonNull(pooled.get(direction.name()));
        List<double[]> across = omegaAcross(direction, pooled);
        List<Node> products = plan.products(direction);
        for (int t = 0; t < products.size(); t++) {
            double size = Coordinates.norm(mean.omegaColumns()[t])
                            * Math.sqrt(direction.opposite().gain())
                    + Coordinates.norm(
                            Coordinates.combination(across, plan.memory(direction, t, mean.bColumns()[t], true)));
            double removed = 0;
            double whole = 0;
            for (Evolution one : evolutions(outcomes, direction.name())) {
                double[] error = Coordinates.plus(one.bColumns()[t], -1, mean.bColumns()[t]);
                removed += Coordinates.norm(Coordinates.combination(across, plan.memory(direction, t, error, true)));
                whole += Coordinates.norm(Coordinates.combination(across, error));
            }
            if (removed > UNDETERMINED * size * outcomes.size() && removed > AMPLIFIED * whole) {
                throw new StepFailure(
                        products.get(t),
                        "debiased cannot tell its Onsager term from the term of a plain product, which stays, since the two"
                                + " had almost the same operand; measure the Onsager term with derivative instead");
            }
        }
    }

    private static List<double[]> omegaAcross(Direction direction, Map<String, Evolution> pooled) {
        return Arrays.asList(
                Objects.requireNonNull(pooled.get(direction.opposite().name())).omegaColumns());
    }

    /** The first product whose operand's new part is little more than the ridge; no value before it is at the floor. */
    private int firstOnRidge(Map<String, Evolution> evolution) {
        int first = Integer.MAX_VALUE;
        for (Direction direction : plan.products().keySet()) {
            double[][] omega =
                    Objects.requireNonNull(evolution.get(direction.name())).omegaColumns();
            for (int t = 0; t < omega.length; t++) {
                if (omega[t][t] < 4 * ridge * Coordinates.norm(omega[t])) {
                    first = Math.min(first, plan.products(direction).get(t).id());
                }
            }
        }
        return first;
    }

    private static Sample sample(List<Outcome> outcomes, Function<Outcome, double @Nullable []> series) {
        return Sample.of(outcomes.stream()
                .map(outcome -> Objects.requireNonNull(series.apply(outcome)))
                .toList());
    }

    /** Averages b, and Σ without forming it: the populations' factors are stacked, and factored again. */
    private static Map<String, Evolution> pooled(List<Outcome> outcomes) {
        Map<String, Evolution> pooled = new LinkedHashMap<>();
        int count = outcomes.size();
        for (String name : outcomes.getFirst().evolution().keySet()) {
            List<Evolution> each = evolutions(outcomes, name);
            double[][] omega = new double[each.getFirst().steps()][];
            double[][] b = new double[omega.length][];
            Basis basis = new Basis();
            for (int t = 0; t < omega.length; t++) {
                double[] stacked = new double[(t + 1) * count];
                b[t] = new double[0];
                for (int p = 0; p < count; p++) {
                    for (int s = 0; s <= t; s++) {
                        stacked[s * count + p] = each.get(p).omegaColumns()[t][s] / Math.sqrt(count);
                    }
                    b[t] = Coordinates.plus(b[t], 1.0 / count, each.get(p).bColumns()[t]);
                }
                Basis.Split split = basis.split(stacked, History.DEPENDENT);
                basis.add(split.direction());
                omega[t] = split.column();
            }
            pooled.put(name, new Evolution(omega, b));
        }
        return pooled;
    }

    /** The standard error of the comparison process's columns, as the populations' spread in Ω and in Ω·b shows it. */
    private double couplingNoise(List<Outcome> outcomes, Map<String, Evolution> pooled) {
        double squares = 0;
        for (Direction direction : plan.products().keySet()) {
            Evolution mean = Objects.requireNonNull(pooled.get(direction.name()));
            List<double[]> across = omegaAcross(direction, pooled);
            for (Evolution one : evolutions(outcomes, direction.name())) {
                for (int t = 0; t < mean.steps(); t++) {
                    double[] inW = Coordinates.plus(one.omegaColumns()[t], -1, mean.omegaColumns()[t]);
                    double[] inB = Coordinates.combination(
                            across, Coordinates.plus(one.bColumns()[t], -1, mean.bColumns()[t]));
                    squares += (double) direction.rows()
                            * (Coordinates.dot(inW, inW)
                                    + Coordinates.dot(inB, inB)
                                            / direction.opposite().gain());
                }
            }
        }
        double noise = Math.sqrt(squares / outcomes.size() / (outcomes.size() - 1));
        return Double.isFinite(noise) ? noise : Double.MAX_VALUE;
    }

    private static List<Evolution> evolutions(List<Outcome> outcomes, String name) {
        return outcomes.stream()
                .map(outcome -> Objects.requireNonNull(outcome.evolution().get(name)))
                .toList();
    }
}
