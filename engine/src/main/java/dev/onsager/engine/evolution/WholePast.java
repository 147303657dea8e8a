package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Column;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Source;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/** A past that forgets nothing: every source has a column of its own, and every product joins its direction's history. */
final class WholePast implements Past {
    private final Plan plan;
    private final Scratchpad pad;
    private final Map<Direction, History> histories = new HashMap<>();

    WholePast(Plan plan, Scratchpad pad, History.Maker maker) {
        this.plan = plan;
        this.pad = pad;
        plan.products().forEach((direction, products) -> {
            History history = maker.make(direction, products.size());
            history.products = products;
            histories.put(direction, history);
        });
    }

    @Override
    public void prepare(Particles side) {}

    @Override
    public History partners(Direction direction, Node product) {
        return history(direction);
    }

    @Override
    public History causes(Direction direction, Node product) {
        return history(direction.opposite());
    }

    @Override
    public IntPredicate dependence(Node product) {
        BitSet causes = new BitSet();
        Arrays.stream(plan.causes(product)).forEach(causes::set);
        return causes::get;
    }

    @Override
    public Coordinates innovation(Particles side) {
        return side.matchedGaussian();
    }

    @Override
    public void record(Direction direction, Node product, History partners) {}

    @Override
    public Column standardNormal(Node draw, Particles side) {
        try (var _ = pad.scope()) {
            return side.newNormalDraw();
        }
    }

    @Override
    public Source uniforms(Node draw, Particles side) {
        return side.uniforms();
    }

    @Override
    public Evolution evolution(Direction direction) {
        return history(direction).evolution();
    }

    @Override
    public Covariance covariance(Direction direction, Evolution evolution) {
        return Covariance.whole(evolution.omegaColumns());
    }

    @Override
    public boolean wasSingular() {
        return histories.values().stream().anyMatch(history -> history.onsagerTerms.wasSingular());
    }

    private History history(Direction direction) {
        return Objects.requireNonNull(histories.get(direction));
    }
}
