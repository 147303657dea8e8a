package dev.onsager.engine.graph;

import static dev.onsager.kernels.Entrywise.ADD;
import static dev.onsager.kernels.Entrywise.DIVIDE;
import static dev.onsager.kernels.Entrywise.EQUAL;
import static dev.onsager.kernels.Entrywise.LESS;
import static dev.onsager.kernels.Entrywise.MULTIPLY;
import static dev.onsager.kernels.Entrywise.SUBTRACT;
import static dev.onsager.kernels.Entrywise.WHERE;

import dev.onsager.kernels.Entrywise;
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
    private final Node one;

    private Calculus(Graph graph, long length) {
        this.graph = graph;
        zero = graph.constant(0);
        one = graph.constant(1);
        variable = graph.source(new Operation.Variable(), length);
    }

    public static Node derivative(Graph graph, UnaryOperator<Node> function, Node at) {
        Calculus calculus = new Calculus(graph, at.length());
        Node slope = calculus.differentiate(calculus.continuous("the function given to derivative", function));
        Node result = calculus.substitute(slope, at);
        return result.isVector() ? result : graph.spread(result, at.length());
    }

    public static Side.Formula formula(Graph graph, String name, UnaryOperator<Node> function, long length) {
        Calculus calculus = new Calculus(graph, length);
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
                name, calculus.variable, slope, curvature, kinks, corners.isEmpty(), List.copyOf(captured));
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
        Node function = change.other() == null ? change.value() : minus(change.value(), change.other());
        Node rate = differentiate(function);
        if (rate.isOpen() || rate.isConstant(0)) {
            return Stream.empty();
        }
        Node root = graph.apply(DIVIDE, minus(zero, substitute(function, zero)), rate);
        return Stream.of(graph.apply(WHERE, graph.apply(EQUAL, rate, zero), zero, root));
    }

    private Node substitute(Node root, Node value) {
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
        Map<Node, Node> slopes = new HashMap<>(Map.of(variable, one));
        for (Node node : dependents(root, variable)) {
            Node[] rates = node.inputs().stream()
                    .map(input -> slopes.getOrDefault(input, zero))
                    .toArray(Node[]::new);
            slopes.put(
                    node,
                    node.operation() instanceof Operation.Apply apply ? rule(apply.function(), node, rates) : rates[0]);
        }
        return slopes.getOrDefault(root, zero);
    }

    /** The derivative of f(x, y, …), given those of its arguments. */
    private Node rule(Entrywise function, Node f, Node[] rates) {
        Node x = f.input(0);
        Node y = f.inputs().getLast();
        Node dx = rates[0];
        Node dy = rates[rates.length - 1];
        return switch (function) {
            case ADD -> plus(dx, dy);
            case SUBTRACT -> minus(dx, dy);
            case MULTIPLY -> x.equals(y) ? times(times(number(2), dx), x) : plus(times(dx, y), times(x, dy));
            case DIVIDE -> over(minus(dx, times(f, dy)), y);
            case POWER ->
                plus(
                        times(times(y, of(Entrywise.POWER, x, minus(y, one))), dx),
                        times(times(f, of(Entrywise.LOG, x)), dy));
            case MODULO -> minus(dx, times(of(Entrywise.FLOOR_DIVIDE, x, y), dy));
            case FLOOR_DIVIDE, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, SIGN, ROUND -> zero;
            case MAXIMUM -> choose(of(LESS, x, y), dy, dx);
            case MINIMUM -> choose(of(LESS, y, x), dy, dx);
            case WHERE -> choose(x, rates[1], dy);
            case SOFT -> choose(of(LESS, y, of(Entrywise.ABS, x)), minus(dx, times(of(Entrywise.SIGN, x), dy)), zero);
            case ABS -> times(of(Entrywise.SIGN, x), dx);
            case SQRT -> over(dx, times(number(2), f));
            case EXP -> times(f, dx);
            case LOG -> over(dx, x);
            case LOG1P -> over(dx, plus(x, one));
            case TANH -> times(minus(one, times(f, f)), dx);
            case SIGMOID -> times(times(f, minus(one, f)), dx);
            case SOFTPLUS -> times(of(Entrywise.SIGMOID, x), dx);
            case SIN -> times(of(Entrywise.COS, x), dx);
            case COS -> minus(zero, times(of(Entrywise.SIN, x), dx));
            case ERF -> times(of(Entrywise.EXP, minus(zero, times(x, x))), times(number(2 / Math.sqrt(Math.PI)), dx));
            case ERFCX -> times(minus(times(x, f), number(1 / Math.sqrt(Math.PI))), times(number(2), dx));
        };
    }

    private Node choose(Node condition, Node yes, Node no) {
        return yes.equals(no) ? yes : of(WHERE, condition, yes, no);
    }

    private Node plus(Node a, Node b) {
        return a.isConstant(0) ? b : b.isConstant(0) ? a : of(ADD, a, b);
    }

    private Node minus(Node a, Node b) {
        return b.isConstant(0) ? a : a.isConstant(0) ? times(number(-1), b) : of(SUBTRACT, a, b);
    }

    private Node times(Node a, Node b) {
        if (a.isConstant(0) || b.isConstant(0)) {
            return zero;
        }
        if (a.operation() instanceof Operation.Constant && !(b.operation() instanceof Operation.Constant)) {
            return times(b, a);
        }
        // Folding (x·2)·½ to x spares the solvers a pass for each such factor.
        if (b.operation() instanceof Operation.Constant
                && a.applies(MULTIPLY)
                && a.input(1).operation() instanceof Operation.Constant) {
            return times(a.input(0), of(MULTIPLY, a.input(1), b));
        }
        return b.isConstant(1) ? a : of(MULTIPLY, a, b);
    }

    private Node over(Node a, Node b) {
        return b.operation() instanceof Operation.Constant || a.isConstant(0)
                ? times(a, of(DIVIDE, one, b))
                : of(DIVIDE, a, b);
    }

    private Node number(double value) {
        return graph.constant(value);
    }

    private Node of(Entrywise function, Node... arguments) {
        return graph.apply(function, arguments);
    }
}
