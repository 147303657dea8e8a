package dev.onsager.engine.evolution;

import dev.onsager.engine.evolution.Fluctuations.Probe;
import dev.onsager.engine.exec.Draws;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.Interpretation;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Statistics;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Source;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The comparison process on one population of particles: a product is w + Σ b·f, with Σ and b found as it goes. */
final class Population implements Interpretation {
    /**
     * How to run a population.
     *
     * @param number picks its random numbers
     * @param linear whether only the draws' first two moments matter, so that matched Gaussians can stand for them
     * @param ridge the share of each operand that is private to it
     * @param coarseness how many times its usual size the secants' least width is
     * @param strict whether a tracked scalar that is not finite is a failure
     * @param imposed a comparison process to follow instead of the program's own
     */
    record Setting(
            int number,
            long particles,
            boolean linear,
            double ridge,
            double coarseness,
            Probe probe,
            boolean strict,
            @Nullable Map<String, Evolution> imposed) {
        private static final double PILOT_COARSENESS = 4;

        static Setting main(Sizing sizing, int index, double ridge) {
            return new Setting(index, sizing.each(), sizing.linear(), ridge, 1, Probe.NONE, false, null);
        }

        /** Without a ridge, what is made coarser is the rounding. */
        static Setting pilot(Sizing sizing, int index, double ridge, Probe probe) {
            double coarser = PILOT_COARSENESS * Math.max(ridge, GrowingQr.NEGLIGIBLE);
            return new Setting(
                    sizing.populations() + index,
                    sizing.eachPilot(),
                    sizing.linear(),
                    coarser,
                    PILOT_COARSENESS,
                    probe,
                    false,
                    null);
        }

        Setting strictly() {
            return new Setting(number, particles, linear, ridge, coarseness, probe, true, imposed);
        }

        Setting following(Map<String, Evolution> other) {
            return new Setting(number, particles, linear, ridge, coarseness, probe, strict, other);
        }

        boolean watches() {
            return number < Tails.WATCHING && !linear;
        }
    }

    private final Scratchpad pad;
    private final Plan plan;
    private final Setting setting;
    private final Map<Long, Particles> sides = new HashMap<>();
    private final Map<Direction, History> histories = new LinkedHashMap<>();
    private final Map<Direction, SaddleEvolution> saddles = new HashMap<>();
    private final Map<Node, Statistics> observed = new HashMap<>();
    private final List<double[]> responses = new ArrayList<>();

    Population(Plan plan, Workspace workspace, Setting setting, SplittableRandom random) {
        this.plan = plan;
        this.setting = setting;
        pad = workspace.pad();
        for (Space space : plan.spaces()) {
            sides.put(
                    space.length(),
                    new Particles(workspace, space, setting.particles(), setting.linear(), random.split()));
        }
        plan.products().forEach((direction, products) -> {
            Particles from = side(direction.columns()), to = side(direction.rows());
            int privateCount = setting.ridge() > 0 ? products.size() : 0;
            histories.put(direction, new History(pad, direction, from, to, privateCount, setting.imposed() != null));
        });
    }

    Outcome outcome(Executor executor) {
        double[] scalars = new double[plan.nodeCount()];
        plan.scalars().forEach(node -> scalars[node.id()] = executor.scalar(node));
        Map<Node, Outcome.Entries> entries = new HashMap<>();
        observed.forEach((node, statistics) -> entries.put(node, Outcome.Entries.of(statistics)));
        Map<String, Evolution> evolution = new LinkedHashMap<>();
        histories.forEach((direction, history) -> evolution.put(direction.name(), history.evolution()));
        return new Outcome(
                scalars,
                entries,
                evolution,
                responses,
                histories.values().stream().anyMatch(history -> history.onsagerTerms.wasSingular()));
    }

    @Override
    public boolean checksTrackedScalars() {
        return setting.strict();
    }

    @Override
    public DoubleSupplier mean(Node mean, Column vector) {
        Rows rows = vector.rows();
        Statistics entries = rows.statistics(vector);
        observed.put(mean, entries);
        Probe probe = setting.probe();
        if (!probe.means().contains(mean)) {
            return entries::mean;
        }
        // Each particle gets a random weight, the same in every mean, so that related means stray together.
        try (var weights = new ColumnVariable(
                rows.generate(new RandomStream(probe.stream(), -2, mean.input(0).length())::normals))) {
            Dot weighted = rows.dot(weights.get(), vector);
            Statistics ofWeights = rows.statistics(weights.get());
            return () -> entries.mean()
                    + probe.sign()
                            * (weighted.get() - entries.mean() * ofWeights.mean() * entries.count())
                            / Math.sqrt(entries.count() * (double) mean.input(0).length());
        }
    }

    @Override
    public void observe(Node vector, Column entries) {
        if (setting.watches() && (Tails.watches(vector) || plan.isOperand(vector))) {
            observed.put(vector, entries.rows().statistics(entries));
        }
    }

    @Override
    public int processes() {
        return 1;
    }

    @Override
    public Rows rows(long length) {
        return side(length).span().rows();
    }

    @Override
    public Column draw(Operation.Draw draw, long length) {
        Particles side = side(length);
        if (draw.law() != Law.NORMAL && !setting.linear()) {
            return Draws.fromUniforms(draw, rows(length), side.uniforms());
        }
        try (var _ = pad.scope();
                var standard = new ColumnVariable(side.span().realise(side.matchedGaussian()))) {
            return Draws.withMoments(draw, standard.get());
        }
    }

    @Override
    public Source loaded(MemorySegment entries) {
        return side(entries.byteSize() / Double.BYTES).loaded(entries);
    }

    @Override
    public List<Column[]> products(Direction direction, List<Column[]> operands) {
        try (var _ = pad.scope()) {
            List<Column[]> results = new ArrayList<>();
            for (Coordinates[] operand : side(direction.columns()).span().absorbOperands(operands)) {
                Coordinates product = switch (direction.matrix().ensemble().limit()) {
                    case GAUSSIAN -> gaussianProduct(direction, operand[0]);
                };
                results.add(new Column[] {side(direction.rows()).span().realise(product)});
            }
            return results;
        }
    }

    /**
     * Definition 1, in square-root form: Σ = ΩᵀΩ, and wₜ = Σ_{s≤t} Ωₛₜzₛ for independent standard Gaussian z.
     *
     * <pre>
     * Σₛₜ = E⟨fₛ, fₜ⟩                                   (6c)
     * b = Σ⁺(E⟨wᵣ, fₜ⟩)_{r&lt;t} = Ω⁺(E⟨zᵣ, fₜ⟩)_{r&lt;t}      (6b)
     * yₜ = wₜ + gₜ + Σ_{s&lt;t} bₛₜfₛ                       (6a)
     * </pre>
     *
     * E⟨·, ·⟩ is the mean over the particles, and the program adds gₜ. For a rectangular matrix, the zᵣ and fₛ of the
     * last two lines are the opposite direction's.
     */
    private Coordinates gaussianProduct(Direction direction, Coordinates f) {
        History own = history(direction), opposite = history(direction.opposite());
        int t = own.operands.size(), earlier = opposite.operands.size();
        Node product = plan.products(direction).get(t);
        Evolution imposed = setting.imposed() == null ? null : setting.imposed().get(direction.name());
        if (setting.probe().orphans().contains(product)) {
            own.operandSide.leanTowards(f, setting.probe().sign());
        }
        Coordinates response = own.response(opposite, f);

        // (6c)
        if (own.add(f, setting.ridge(), GrowingQr.NEGLIGIBLE) || imposed != null) {
            own.pair(own.resultSide.matchedGaussian());
        }
        if (imposed != null) {
            own.omega.add(pad.of(imposed.omegaColumns()[t]));
        }
        Coordinates w = own.gaussians.times(own.omega.last());

        // (6b)
        own.b.add(
                Plan.isDebiased(product)
                        ? opposite.onsagerTerms.solve(response, earlier, s -> plan.dependsOn(direction, t, s))
                        : opposite.weights(response, earlier));

        // (6a). Where operands are nearly equal b is huge, and Σ b·f cancels. The same sum in their basis does not.
        if (imposed == null && !Plan.isDebiased(product)) {
            return w.plus(opposite.fromBasis(response));
        }
        Coordinates b = imposed == null ? own.b.last() : pad.of(imposed.bColumns()[t]);
        return w.plus(
                opposite.operands.times(b.where(plan.removedTerms(direction, t).negate())));
    }

    @Override
    public Column[] saddle(Direction direction, ConvexSide rowSide, ConvexSide columnSide) {
        SaddleEvolution saddle = saddles.computeIfAbsent(
                direction,
                _ -> new SaddleEvolution(pad, history(direction), history(direction.opposite()), setting.coarseness()));
        try (var _ = pad.scope()) {
            Column[] solution = saddle.solve(rowSide, columnSide);
            responses.add(saddle.response());
            return solution;
        }
    }

    private Particles side(long length) {
        return Objects.requireNonNull(sides.get(length));
    }

    private History history(Direction direction) {
        return Objects.requireNonNull(histories.get(direction));
    }
}
