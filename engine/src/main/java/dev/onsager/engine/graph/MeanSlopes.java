package dev.onsager.engine.graph;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Builds measured Onsager terms for one direction. Each coefficient is the mean derivative of the operand in the result
 * of an earlier debiased product of the opposite direction. Derivatives are kept, so a method with memory extends them
 * from step to step.
 */
final class MeanSlopes {
    /** A vector's derivatives, and whether it depends on a plain product of the opposite direction. */
    private record Slopes(Map<Node, Node> byProduct, boolean besidePlain) {
        static final Slopes NONE = new Slopes(Map.of(), false);
    }

    private final Graph graph;
    private final Direction direction;
    private final ChainRule rules;
    private final Map<Node, Slopes> known = new HashMap<>();

    /** The formulas that have no jump. A loop repeats its own, and the search for one is slow. */
    private final Set<List<Object>> continuous = new HashSet<>();

    MeanSlopes(Graph graph, Direction direction) {
        this.graph = graph;
        this.direction = direction;
        rules = new ChainRule(graph, true);
    }

    Operation.Measured of(Node operand) {
        List<Node> body = Walk.ancestors(
                List.of(operand), node -> node.isEntrywise() && varies(node) && !known.containsKey(node));
        body.forEach(node -> known.put(node, differentiate(node)));
        Slopes slopes = slopes(operand);
        requireContinuous(operand, body);
        Node gain = graph.constant(direction.gain());
        return new Operation.Measured(
                List.copyOf(slopes.byProduct.keySet()),
                slopes.byProduct.values().stream()
                        .map(slope -> graph.apply(Entrywise.MULTIPLY, gain, graph.mean(slope)))
                        .toList(),
                slopes.besidePlain);
    }

    private static boolean varies(Node node) {
        return node.isVector() && node.dependsOnMatrix();
    }

    private Slopes slopes(Node node) {
        return varies(node) ? known.computeIfAbsent(node, this::ofLeaf) : Slopes.NONE;
    }

    private Slopes ofLeaf(Node leaf) {
        if (graph.sourcesOf(leaf).stream().anyMatch(source -> !source.equals(leaf) && isOpposite(source, true))) {
            throw graph.mistake("measured=True takes derivatives entry by entry, but this operand depends on an earlier"
                    + " debiased product through " + leaf.describe() + "; leave out measured");
        }
        return new Slopes(isOpposite(leaf, true) ? Map.of(leaf, rules.one) : Map.of(), isOpposite(leaf, false));
    }

    private boolean isOpposite(Node node, boolean debiased) {
        return node.operation() instanceof Operation.Product product
                && product.debiased() == debiased
                && product.direction().equals(direction.opposite());
    }

    private Slopes differentiate(Node node) {
        List<Slopes> ofInputs = node.inputs().stream().map(this::slopes).toList();
        Map<Node, Node> byProduct = new TreeMap<>(Node.IN_ORDER);
        boolean besidePlain = false;
        for (Slopes input : ofInputs) {
            byProduct.putAll(input.byProduct);
            besidePlain |= input.besidePlain;
        }
        byProduct.replaceAll((product, _) -> {
            Node[] rates = new Node[ofInputs.size()];
            Arrays.setAll(rates, i -> ofInputs.get(i).byProduct.getOrDefault(product, rules.zero));
            return rules.slope(node, rates);
        });
        return new Slopes(byProduct, besidePlain);
    }

    /** Looks along the newest product that moves a switch. Each earlier one was the newest for an earlier operand. */
    private void requireContinuous(Node operand, List<Node> body) {
        Optional<Node> newest = body.stream()
                .filter(Jumps::canJump)
                .flatMap(node -> slopes(node).byProduct.keySet().stream())
                .max(Node.IN_ORDER);
        if (newest.isEmpty() || !continuous.add(formula(body))) {
            return;
        }
        for (Node jump : Jumps.find(operand, newest.get())) {
            throw graph.mistake(
                    jump.place(),
                    "the operand of debiased jumps because of " + jump.describe()
                            + ", so measured=True has no derivative to take; leave out measured");
        }
    }

    /** The operations, how they are joined, and their constants. */
    private static List<Object> formula(List<Node> body) {
        List<Object> formula = new ArrayList<>();
        for (Node node : body) {
            formula.add(node.operation());
            for (Node input : node.inputs()) {
                formula.add(
                        input.operation() instanceof Operation.Constant constant
                                ? constant
                                : Collections.binarySearch(body, input, Node.IN_ORDER));
            }
        }
        return formula;
    }
}
