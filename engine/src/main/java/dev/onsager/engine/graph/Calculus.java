package dev.onsager.engine.graph;

import static dev.onsager.kernels.Entrywise.DIVIDE;
import static dev.onsager.kernels.Entrywise.EQUAL;
import static dev.onsager.kernels.Entrywise.WHERE;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Differentiates entrywise functions by adding their derivatives to the graph. */
public final class Calculus {
    private final Graph graph;
    private final Node variable;
    private final Node zero;
    private final ChainRule rules;

    private Calculus(Graph graph, long length, boolean guardsOverflow) {
        this.graph = graph;
        rules = new ChainRule(graph, guardsOverflow);
        zero = rules.zero;
        variable = graph.source(new Operation.Variable(), length);
    }

    public static Node derivative(Graph graph, UnaryOperator<Node> function, Node at) {
        Calculus calculus = new Calculus(graph, at.length(), true);
        Node slope = calculus.differentiate(calculus.continuous("the function given to derivative", function));
        Node result = calculus.substitute(slope, at);
        return result.isVector() ? result : graph.spread(result, at.length());
    }

    public static Side.Formula formula(
            Graph graph, String name, UnaryOperator<Node> function, long length, boolean intercept) {
        Calculus calculus = new Calculus(graph, length, false);
        Node slope = calculus.differentiate(calculus.continuous(name, function));
        Node curvature = calculus.differentiate(slope);
        List<Node> corners = Jumps.find(slope, calculus.variable);
        List<Node> kinks = corners.stream().flatMap(calculus::root).distinct().toList();
        Set<Node> captured = new LinkedHashSet<>(kinks);
        for (Node root : List.of(slope, curvature)) {
            captured.add(root);
            dependents(root, calculus.variable).forEach(node -> captured.addAll(node.inputs()));
        }
        captured.removeIf(node -> node.equals(calculus.variable)
                || !dependents(node, calculus.variable).isEmpty());
        return new Side.Formula(
                name, calculus.variable, slope, curvature, kinks, corners.isEmpty(), List.copyOf(captured), intercept);
    }

    /** The nodes between a variable, left out, and a root, in the order written. */
    public static List<Node> dependents(Node root, Node variable) {
        Set<Node> dependent = new LinkedHashSet<>(List.of(variable));
        for (Node node : Walk.ancestors(List.of(root), node -> node.isOpen() && node.id() > variable.id())) {
            if (node.inputs().stream().anyMatch(dependent::contains)) {
                dependent.add(node);
            }
        }
        dependent.remove(variable);
        return List.copyOf(dependent);
    }

    private Node continuous(String name, UnaryOperator<Node> function) {
        Node value = function.apply(variable);
        List<Node> jumps = Jumps.find(value, variable);
        if (!jumps.isEmpty()) {
            Node jump = jumps.getFirst();
            throw graph.mistake(
                    jump.place(), name + " jumps because of " + jump.describe() + ", so it has no derivative");
        }
        return value;
    }

    /** Where a corner's switch vanishes, if it is affine in the variable. */
    private Stream<Node> root(Node corner) {
        Jumps.Switch change = Jumps.switchOf(corner);
        if (change == null) {
            return Stream.empty();
        }
        Node function = change.other() == null ? change.value() : rules.minus(change.value(), change.other());
        Node rate = differentiate(function);
        if (rate.isOpen() || rate.isConstant(0)) {
            return Stream.empty();
        }
        Node root = graph.apply(DIVIDE, rules.minus(zero, substitute(function, zero)), rate);
        return Stream.of(graph.apply(WHERE, graph.apply(EQUAL, rate, zero), zero, root));
    }

    private Node substitute(Node root, Node value) {
        return substitute(graph, root, variable, value);
    }

    static Node substitute(Graph graph, Node root, Node variable, Node value) {
        Map<Node, Node> replaced = new HashMap<>(Map.of(variable, value));
        for (Node node : dependents(root, variable)) {
            Node[] inputs = node.inputs().stream()
                    .map(input -> replaced.getOrDefault(input, input))
                    .toArray(Node[]::new);
            replaced.put(
                    node,
                    node.operation() instanceof Operation.Apply apply
                            ? graph.apply(apply.function(), inputs)
                            : graph.spread(inputs[0], node.length()));
        }
        return replaced.getOrDefault(root, root);
    }

    private Node differentiate(Node root) {
        Map<Node, Node> slopes = new HashMap<>(Map.of(variable, rules.one));
        for (Node node : dependents(root, variable)) {
            Node[] rates = node.inputs().stream()
                    .map(input -> slopes.getOrDefault(input, zero))
                    .toArray(Node[]::new);
            slopes.put(node, rules.slope(node, rates));
        }
        return slopes.getOrDefault(root, zero);
    }
}
