package dev.onsager.engine.evolution;

import dev.onsager.engine.exec.Draws;
import dev.onsager.engine.exec.Meaning;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Source;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.span.Coordinates;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The comparison process on one population of particles: a product is w + Σ b·f, with Σ and b found as it goes. */
final class Population implements Meaning {
    /**
     * How to run a population.
     *
     * @param linear whether only the draws' first two moments matter, so that matched Gaussians can stand for them
     * @param ridge the share of each operand that is private to it; 0 unless the program debiases
     * @param coarseness how many times its usual size the secants' least width is
     * @param imposed a comparison process to follow instead of the program's own
     */
    record Setting(
            long particles,
            boolean linear,
            double ridge,
            double coarseness,
            @Nullable Map<String, Evolution> imposed) {}

    private final Plan plan;
    private final Setting setting;
    private final Map<Long, Particles> sides = new HashMap<>();
    private final Map<Direction, History> histories = new LinkedHashMap<>();
    private final Map<Direction, SaddleEvolution> saddles = new HashMap<>();
    private final Map<Direction, OnsagerTerms> onsagerTerms = new HashMap<>();
    private final List<double[]> responses = new ArrayList<>();

    Population(Plan plan, Workspace workspace, Setting setting, SplittableRandom random) {
        this.plan = plan;
        this.setting = setting;
        plan.spaces()
                .forEach(space -> sides.put(
                        space.length(), new Particles(workspace, space, setting.particles(), random.split())));
        plan.products()
                .forEach((direction, products) -> histories.put(
                        direction,
                        new History(
                                direction,
                                side(direction.columns()),
                                side(direction.rows()),
                                setting.ridge() > 0 ? products.size() : 0)));
    }

    Map<String, Evolution> evolution() {
        Map<String, Evolution> evolution = new LinkedHashMap<>();
        histories.forEach((direction, history) -> evolution.put(direction.name(), history.evolution()));
        return evolution;
    }

    /** τ and σ for each saddle update. */
    List<double[]> responses() {
        return responses;
    }

    @Override
    public int lanes() {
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
        try (Held standard = new Held(side.span().realise(side.matchedGaussian())[0])) {
            return Draws.withMoments(draw, standard.get());
        }
    }

    @Override
    public Source loaded(MemorySegment entries) {
        return side(entries.byteSize() / Double.BYTES).loaded(entries);
    }

    @Override
    public Column[] product(Direction direction, Column[] operands) {
        History own = history(direction);
        History opposite = history(direction.opposite());
        int t = own.operands.size();
        double[] f = own.operandSide.span().absorb(operands[0]);
        Evolution imposed = imposed(direction);
        double[] response = own.response(opposite, f);
        boolean isNew = own.add(f, setting.ridge());
        own.gaussians.add(isNew || imposed != null ? own.resultSide.matchedGaussian() : new double[0]);
        Evolution across = imposed(direction.opposite());
        List<double[]> omega = across == null ? opposite.omega : Arrays.asList(across.omegaColumns());
        own.b.add(
                Plan.isDebiased(plan.products(direction).get(t))
                        ? onsagerTerms(direction.opposite()).solve(omega, response)
                        : Coordinates.solve(omega, response));

        double[] w =
                Coordinates.combination(own.gaussians, imposed == null ? own.omega.get(t) : imposed.omegaColumns()[t]);
        double[] kept = plan.memory(direction, t, imposed == null ? own.b.get(t) : imposed.bColumns()[t], false);
        return own.resultSide.span().realise(Coordinates.plus(w, 1, opposite.operands, kept));
    }

    @Override
    public Column[] saddle(Direction direction, ConvexSide rowSide, ConvexSide columnSide) {
        SaddleEvolution saddle = saddles.computeIfAbsent(
                direction,
                _ -> new SaddleEvolution(history(direction), history(direction.opposite()), setting.coarseness()));
        Column[] solution = saddle.solve(rowSide, columnSide);
        responses.add(saddle.response());
        return solution;
    }

    @Override
    public void track(Node track, Column[] values) {}

    private @Nullable Evolution imposed(Direction direction) {
        return setting.imposed() == null ? null : setting.imposed().get(direction.name());
    }

    private OnsagerTerms onsagerTerms(Direction earlier) {
        return onsagerTerms.computeIfAbsent(earlier, _ -> new OnsagerTerms(s -> plan.feedsDebiased(earlier, s)));
    }

    private Particles side(long length) {
        return Objects.requireNonNull(sides.get(length));
    }

    private History history(Direction direction) {
        return Objects.requireNonNull(histories.get(direction));
    }
}
