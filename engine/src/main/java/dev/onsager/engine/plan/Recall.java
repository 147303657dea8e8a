package dev.onsager.engine.plan;

import dev.onsager.engine.graph.Dependence;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a state evolution must remember of its sources, which are the draws and the products. The joint law of two
 * sources matters only if some mean depends on both, or some entry of Σ that matters in turn. Each source is drawn given
 * its <em>partners</em>, the earlier sources that it matters with, and any other may be forgotten. That loses nothing.
 */
public final class Recall {
    /** Partners are factored anew for each product, so with more than these it is faster to remember everything. */
    public static final int WIDEST = 64;

    public static final String TOO_LONG =
            "a state evolution that must remember every product would take hours or more beyond " + Graph.MAX_REMEMBERED
                    + " of them, which is its limit; use fewer steps";

    /** The most that one vector length holds at once: Gaussian sources, such sources of any law, and operands. */
    public record Breadth(int normals, int sources, int operands) {}

    /** One source's needs. Its lists are in the order of the run. */
    public static final class Needs {
        public final List<Node> partners = new ArrayList<>();

        /** The products whose operands, and the sources, that nothing after this source needs. */
        public final List<Node> spentOperands = new ArrayList<>(), spentSources = new ArrayList<>();

        /** The opposite direction's products that its operand depends on. */
        public final List<Node> causes = new ArrayList<>();

        private final int turn;
        private boolean sourceIsSpent, operandIsSpent;

        private Needs(int turn) {
            this.turn = turn;
        }
    }

    private final Dependence dependence;
    private final List<Node> sources;
    private final Map<Node, Needs> needs = new HashMap<>();
    private final Map<Long, Breadth> breadths = new HashMap<>();
    private final Comparator<Node> inTurn = Comparator.comparingInt(source -> needs(source).turn);

    private Recall(Plan plan, Dependence dependence) {
        this.dependence = dependence;
        sources = plan.steps().stream()
                .flatMap(step -> step.results().stream())
                .filter(Dependence::isSource)
                .toList();
        sources.forEach(source -> needs.put(source, new Needs(needs.size())));
    }

    /** Null if everything must be remembered. */
    public static @Nullable Recall of(Plan plan) {
        Dependence dependence = new Dependence();
        if (plan.hasSaddles()
                || !plan.hasGaussianLimit()
                || plan.hasCorrelations()
                || !dependence.add(plan.nodes(), WIDEST)) {
            return null;
        }
        Recall recall = new Recall(plan, dependence);
        plan.nodesOf(Operation.Mean.class).forEach(mean -> recall.join(dependence.of(mean.input(0))));
        for (Node source : recall.sources.reversed()) {
            if (recall.needs(source).partners.size() > WIDEST) {
                return null;
            }
            recall.complete(source);
        }
        recall.measureBreadths();
        return recall;
    }

    public Needs needs(Node source) {
        return Objects.requireNonNull(needs.get(source));
    }

    public Breadth breadth(Space space) {
        return breadths.getOrDefault(space.length(), new Breadth(0, 0, 0));
    }

    /** Whether the memory term of a cause stays in a product. */
    public static boolean keepsTerm(Node product, Node cause) {
        return !(Plan.isDebiased(product) && Plan.isDebiased(cause));
    }

    /** Makes every pair of these sources matter. The last of them passes that on to the others when its turn comes. */
    private void join(List<Node> together) {
        if (together.size() > 1) {
            Node last = Collections.max(together, inTurn);
            List<Node> partners = needs(last).partners;
            for (Node source : together) {
                int place = Collections.binarySearch(partners, source, inTurn);
                if (place < 0 && !source.equals(last)) {
                    partners.add(-place - 1, source);
                }
            }
        }
    }

    /** A step of symbolic Cholesky factorisation, from the last source to the first. */
    private void complete(Node source) {
        Needs own = needs(source);
        join(own.partners);
        spendSource(own, source);
        own.partners.forEach(partner -> spendSource(own, partner));
        Direction direction = Plan.direction(source);
        if (direction == null) {
            return;
        }
        // Σₛₜ = E⟨fₛ, fₜ⟩ needs the joint law of all that the two operands depend on.
        List<Node> behindOperands = new ArrayList<>(dependence.of(source.input(0)));
        for (Node cause : behindOperands) {
            if (direction.opposite().equals(Plan.direction(cause))) {
                own.causes.add(cause);
                spendSource(own, cause);
                if (keepsTerm(source, cause)) {
                    spendOperand(own, cause);
                }
            }
        }
        spendOperand(own, source);
        for (Node partner : own.partners) {
            if (direction.equals(Plan.direction(partner))) {
                behindOperands.addAll(dependence.of(partner.input(0)));
                spendOperand(own, partner);
            }
        }
        join(behindOperands);
    }

    /** Going backward, the first to use something is the last in the run. */
    private void spendSource(Needs user, Node source) {
        if (!needs(source).sourceIsSpent) {
            needs(source).sourceIsSpent = true;
            user.spentSources.add(source);
        }
    }

    private void spendOperand(Needs user, Node product) {
        if (!needs(product).operandIsSpent) {
            needs(product).operandIsSpent = true;
            user.spentOperands.add(product);
        }
    }

    private void measureBreadths() {
        Map<Long, Integer> held = new HashMap<>();
        for (Node source : sources) {
            Needs own = needs(source);
            long others = own.partners.stream()
                    .filter(partner -> partner.operation() instanceof Operation.Draw draw && draw.law() != Law.NORMAL)
                    .count();
            widen(source.length(), new Breadth(own.partners.size() + 1 - (int) others, own.partners.size() + 1, 0));
            if (Plan.multiplies(source)) {
                long length = source.input(0).length();
                widen(length, new Breadth(0, 0, held.merge(length, 1, Integer::sum)));
            }
            own.spentOperands.forEach(product -> held.merge(product.input(0).length(), -1, Integer::sum));
        }
    }

    private void widen(long length, Breadth needed) {
        breadths.merge(
                length,
                needed,
                (a, b) -> new Breadth(
                        Math.max(a.normals, b.normals),
                        Math.max(a.sources, b.sources),
                        Math.max(a.operands, b.operands)));
    }
}
