package dev.onsager.engine.comparison;

import dev.onsager.engine.bounds.FirstOrderForm;
import dev.onsager.engine.graph.Correction;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Rewrite;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.plan.Tracks;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Evolution;
import dev.onsager.kernels.Entrywise;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The comparison process of one program, coupled by the operands of another. It is yₜ = mₜ(y) + wₜ with the compared
 * program's m and Σ. As in Definition 2, the directions come from the method's own fₜ(y): the method's formulas are
 * evaluated with the compared program's products and tracked vectors in place of their own.
 */
public final class Graft {
    public static final String ONLY_ITS_OWN = "a program with argmin can be coupled only to its own state evolution";

    private final Graph graph = new Graph((_, problem) -> new InvalidProgramException(problem));
    private final Rewrite ofMethod = new Rewrite(graph), ofCompared = new Rewrite(graph);
    private final Plan method, compared;
    private final Map<String, Evolution> evolution;
    private final Map<Node, Node> gaussianParts = new HashMap<>();

    private Graft(Plan method, Plan compared, Map<String, Evolution> evolution) {
        this.method = method;
        this.compared = compared;
        this.evolution = evolution;
    }

    /**
     * A plan whose products are the bare wₜ, to be run with {@link #withoutMemory}.
     *
     * @param evolution the compared program's; empty for a plan that is only measured
     * @param withMoments whether to track the drift's moments too, for a state evolution
     */
    public static Plan plan(Plan method, Plan compared, Map<String, Evolution> evolution, boolean withMoments) {
        Graft graft = new Graft(method, compared, evolution);
        graft.rewrite(withMoments);
        return Plan.forPrediction(graft.graph.nodes());
    }

    public static Map<String, Evolution> withoutMemory(Map<String, Evolution> evolution) {
        Map<String, Evolution> bare = new LinkedHashMap<>();
        evolution.forEach((name, one) -> bare.put(name, new Evolution(one.omegaColumns(), new double[one.steps()][0])));
        return bare;
    }

    private void rewrite(boolean withMoments) {
        if (method.hasSaddles() || compared.hasSaddles()) {
            throw new InvalidProgramException(ONLY_ITS_OWN);
        }
        shareDraws();
        Map<Node, Node> counterparts = new HashMap<>();
        method.tracks().forEach((name, values) -> {
            List<Node> others = compared.tracks().getOrDefault(name, List.of());
            for (int t = 0; t < values.size() && values.getFirst().isVector(); t++) {
                require(
                        t < others.size()
                                && others.get(t).length() == values.get(t).length(),
                        "its track " + name + " is shorter");
                counterparts.put(values.get(t), others.get(t));
            }
        });
        FirstOrderForm form = FirstOrderForm.of(method);
        List<Node> iterates = form != null && form.tracksIterates() ? form.iterates() : List.of();
        int step = 0;
        for (Node node : method.nodes()) {
            if (node.operation() instanceof Operation.Product product) {
                graft(node, product.direction());
            }
            Node counterpart = counterparts.get(node);
            if (counterpart != null && ofCompared.isReady(counterpart)) {
                Node own = ofMethod.of(node), other = ofCompared.of(counterpart);
                if (form != null && step < iterates.size() && iterates.get(step).equals(node)) {
                    trackDrift(form.products(), step++, minus(other, own), withMoments);
                }
                ofMethod.replace(node, other);
            }
            if (node.operation() instanceof Operation.Track track
                    && !track.isStatistic()
                    && node.input(0).isVector()) {
                Node other = Objects.requireNonNull(compared.tracks().get(track.name()))
                        .get(track.position());
                require(ofCompared.isReady(other), "its products come in another order");
                graph.track(Tracks.VECTOR + track.name(), ofCompared.of(other));
            }
        }
        if (form != null && form.linearResponse() != null) {
            trackOffsets(iterates, counterparts);
        }
    }

    /** Equal draws are one node, so that a state evolution sees them as the same. */
    private void shareDraws() {
        Map<List<Object>, Node> draws = new HashMap<>();
        compared.nodesOf(Operation.Draw.class)
                .forEach(draw -> draws.put(List.of(draw.operation(), draw.length()), draw));
        for (Node draw : method.nodesOf(Operation.Draw.class)) {
            Node same = draws.get(List.of(draw.operation(), draw.length()));
            if (same != null) {
                ofMethod.replace(draw, ofCompared.of(same));
            }
        }
    }

    private void graft(Node product, Direction direction) {
        int t = method.place(product);
        require(t < compared.products(direction).size(), "it has fewer products with " + direction.name());
        Node counterpart = compared.products(direction).get(t), operand = ofMethod.of(product.input(0));
        graph.moveTo(product.place());
        Node result = graph.product(direction, operand, Correction.NONE);
        gaussianParts.put(product, result);
        Evolution followed = evolution.get(direction.name());
        List<Node> opposite = compared.products(direction.opposite());
        for (int s = 0; followed != null && s < followed.bColumns()[t].length; s++) {
            if (followed.b(s, t) != 0 && Recall.keepsTerm(counterpart, opposite.get(s))) {
                require(ofCompared.isReady(opposite.get(s).input(0)), "its products come in another order");
                Node term = graph.apply(
                        Entrywise.MULTIPLY,
                        graph.constant(followed.b(s, t)),
                        ofCompared.of(opposite.get(s).input(0)));
                result = graph.apply(Entrywise.ADD, result, term);
            }
        }
        ofMethod.replace(product, result);
        ofCompared.replace(counterpart, result);
    }

    /** mₜ(y) − gₜ(y), but for the method's own Onsager term. */
    private void trackDrift(List<Node> products, int t, Node betweenFormulas, boolean withMoments) {
        Node memory = minus(ofMethod.of(products.get(t)), Objects.requireNonNull(gaussianParts.get(products.get(t))));
        Node drift = graph.apply(Entrywise.ADD, betweenFormulas, memory);
        graph.track(Tracks.DRIFT, drift);
        for (int s = 0; withMoments && s <= t; s++) {
            Node other = s == t
                    ? drift
                    : Objects.requireNonNull(gaussianParts.get(products.get(s))).input(0);
            graph.track(Tracks.DRIFT_MOMENTS + t, graph.mean(graph.apply(Entrywise.MULTIPLY, drift, other)));
        }
    }

    /** In a linear program an iterate's expectation is its value with every product at 0. */
    private void trackOffsets(List<Node> iterates, Map<Node, Node> counterparts) {
        Rewrite centres = new Rewrite(graph);
        for (Plan plan : List.of(method, compared)) {
            plan.nodesOf(Operation.Product.class)
                    .forEach(product -> centres.replace(product, graph.spread(graph.constant(0), product.length())));
        }
        for (Node iterate : iterates) {
            Node offset = minus(centres.of(iterate), centres.of(Objects.requireNonNull(counterparts.get(iterate))));
            graph.track(Tracks.OFFSET, graph.mean(graph.apply(Entrywise.MULTIPLY, offset, offset)));
        }
    }

    private Node minus(Node a, Node b) {
        return graph.apply(Entrywise.SUBTRACT, a, b);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidProgramException("the compared program does not fit the method: " + otherwise);
        }
    }
}
