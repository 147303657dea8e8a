package dev.onsager.engine.evolution;

import dev.onsager.engine.evolution.Fluctuations.Probe;
import dev.onsager.engine.exec.Draws;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.Interpretation;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/** The comparison process on one population of particles: a product is w + Σ b·f, with Σ and b found as it goes. */
final class Population implements Interpretation {
    private final Scratchpad pad;
    private final Plan plan;
    private final Setting setting;
    private final Map<Long, Particles> sides = new HashMap<>();
    private final Past past;
    private final Map<Direction, SaddleEvolution> saddles = new HashMap<>();
    private final Map<RandomMatrix, HaarEvolution> rotations = new HashMap<>();
    private final Map<Node, Statistics> observed = new HashMap<>();
    private final List<double[]> responses = new ArrayList<>();

    Population(Plan plan, Workspace workspace, Setting setting, SplittableRandom random) {
        this.plan = plan;
        this.setting = setting;
        pad = workspace.pad();
        Sizing sizing = setting.sizing();
        for (Space space : plan.spaces()) {
            sides.put(
                    space.length(),
                    new Particles(
                            workspace,
                            space,
                            sizing.layout(space, setting.particles()),
                            sizing.isLinear(space.length()),
                            random.split()));
        }
        History.Maker maker = (direction, mostProducts) -> new History(
                pad,
                setting.gain(direction),
                side(direction.columns()),
                side(direction.rows()),
                setting.ridge() > 0 ? mostProducts : 0,
                setting.imposed() != null);
        Recall recall = sizing.recall();
        past = recall == null
                ? new WholePast(plan, pad, maker)
                : new RecalledPast(plan, recall, pad, setting.ridge(), maker);
    }

    Outcome outcome(Executor executor) {
        double[] scalars = new double[plan.nodeCount()];
        plan.scalars().forEach(node -> scalars[node.id()] = executor.scalar(node));
        Map<Node, Outcome.Entries> entries = new HashMap<>();
        observed.forEach((node, statistics) -> entries.put(node, Outcome.Entries.of(statistics)));
        Map<String, Evolution> evolution = new LinkedHashMap<>();
        Map<String, Covariance> covariance = new HashMap<>();
        for (Direction direction : plan.products().keySet()) {
            HaarEvolution rotation = rotations.get(direction.matrix());
            Evolution found = rotation == null ? past.evolution(direction) : rotation.evolution(direction);
            evolution.put(direction.name(), found);
            covariance.put(
                    direction.name(),
                    rotation == null ? past.covariance(direction, found) : rotation.covariance(direction));
        }
        return new Outcome(
                scalars, entries, evolution, covariance, responses, past.wasSingular(), executor.statistics());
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
    public void observe(Node vector, Column[] entries) {
        if (setting.watches() && (Tails.watches(vector) || plan.isOperand(vector))) {
            observed.put(vector, entries[0].rows().statistics(entries[0]));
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
    public Column draw(Node node, Operation.Draw draw) {
        Particles side = side(node.length());
        if (draw.law() != Law.NORMAL && !setting.sizing().isLinear(node.length())) {
            return Draws.fromUniforms(draw, rows(node.length()), past.uniforms(node, side));
        }
        try (var standard = new ColumnVariable(past.standardNormal(node, side))) {
            return Draws.withMoments(draw, standard.get());
        }
    }

    @Override
    public Source loaded(MemorySegment entries) {
        return side(entries.byteSize() / Double.BYTES).loaded(entries);
    }

    @Override
    public List<Column[]> products(List<Node> products, List<Column[]> operands, ToDoubleFunction<Node> scalars) {
        Direction direction = Objects.requireNonNull(Plan.direction(products.getFirst()));
        Particles from = side(direction.columns());
        try (var _ = pad.scope()) {
            past.prepare(from);
            List<Column[]> results = new ArrayList<>();
            for (Coordinates[] operand : from.span().absorbOperands(operands)) {
                Node node = products.get(results.size());
                if (setting.probe().orphans().contains(node)) {
                    from.leanTowards(operand[0], setting.probe().sign());
                }
                Coordinates product = switch (direction.matrix().ensemble().limit()) {
                    case GAUSSIAN -> gaussianProduct(direction, node, operand[0], scalars);
                    case HAAR ->
                        rotations
                                .computeIfAbsent(
                                        direction.matrix(), matrix -> new HaarEvolution(pad, plan, matrix, this::side))
                                .product(direction, operand[0]);
                };
                results.add(new Column[] {side(direction.rows()).realise(product)});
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
    private Coordinates gaussianProduct(
            Direction direction, Node product, Coordinates f, ToDoubleFunction<Node> scalars) {
        History opposite = past.causes(direction, product), own = past.partners(direction, product);
        int t = plan.place(product), earlier = opposite.operands.size();
        Evolution imposed = setting.imposed() == null ? null : setting.imposed().get(direction.name());
        Coordinates response = own.response(opposite, f);

        // (6c)
        if (own.add(f, setting.ridge(), GrowingQr.NEGLIGIBLE) || imposed != null) {
            own.pair(past.innovation(own.resultSide));
        }
        if (imposed != null) {
            own.omega.add(pad.of(imposed.omegaColumns()[t]));
        }
        Coordinates w = own.gaussians.times(own.omega.last());

        // (6b)
        own.b.add(
                Plan.isDebiased(product)
                        ? onsagerCoefficients(product, opposite, response, earlier, scalars)
                        : opposite.weights(response, earlier));
        past.record(direction, product, own);

        // (6a). Where operands are nearly equal b is huge, and Σ b·f cancels. The same sum in their basis does not.
        if (imposed == null && !Plan.isDebiased(product)) {
            return w.plus(opposite.fromBasis(response));
        }
        Coordinates b = imposed == null ? own.b.last() : pad.of(imposed.bColumns()[t]);
        return w.plus(opposite.operands.times(
                b.where(s -> s < earlier && Recall.keepsTerm(product, opposite.products.get(s)))));
    }

    /** Those that the program measures are mean derivatives, which Stein's lemma makes equal to (6b). The rest are fitted. */
    private Coordinates onsagerCoefficients(
            Node product, History opposite, Coordinates response, int earlier, ToDoubleFunction<Node> scalars) {
        IntPredicate depends = past.dependence(product);
        Operation.Measured measured = plan.measured(product);
        if (measured == null) {
            return opposite.onsagerTerms.solve(response, earlier, depends);
        }
        Coordinates known = pad.generate(earlier, s -> {
            int place = Collections.binarySearch(measured.products(), opposite.products.get(s), Node.IN_ORDER);
            return place < 0 ? 0 : scalars.applyAsDouble(measured.coefficients().get(place));
        });
        return known.plus(opposite.onsagerTerms.solve(
                response.minus(opposite.omega.times(known)),
                earlier,
                depends.and(s -> Recall.keepsTerm(product, opposite.products.get(s)))));
    }

    @Override
    public Column[] saddle(Node node, Direction direction, ConvexSide rowSide, ConvexSide columnSide) {
        SaddleEvolution saddle = saddles.computeIfAbsent(
                direction,
                _ -> new SaddleEvolution(
                        pad, past.partners(direction, node), past.causes(direction, node), setting.coarseness()));
        try (var _ = pad.scope()) {
            Column[] solution = saddle.solve(rowSide, columnSide);
            responses.add(saddle.response());
            return solution;
        }
    }

    private Particles side(long length) {
        return Objects.requireNonNull(sides.get(length));
    }
}
