package dev.onsager.engine.graph;

import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Bounds the partial derivatives of entrywise operations, by interval arithmetic on their own derivative rules. */
public final class Partials {
    private record Rule(List<Node> arguments, List<Node> slopes) {}

    private final Graph graph = new Graph((_, problem) -> new IllegalStateException(problem));
    private final Map<Entrywise, Rule> rules = new EnumMap<>(Entrywise.class);

    /** The slopes that an operation can have in one argument, while its arguments stay in their ranges. */
    public Range of(Entrywise function, int argument, List<Range> ranges) {
        Rule rule = rules.computeIfAbsent(function, this::rule);
        Node slope = rule.slopes.get(argument);
        Map<Node, Range> known = new HashMap<>();
        for (Node node : Walk.ancestors(List.of(slope), _ -> true)) {
            known.put(
                    node,
                    switch (node.operation()) {
                        case Operation.Constant(double value) -> Range.of(value);
                        case Operation.Variable _ -> ranges.get(rule.arguments.indexOf(node));
                        default -> Range.of(node, input -> Objects.requireNonNull(known.get(input)));
                    });
        }
        Range found = Objects.requireNonNull(known.get(slope));
        // Intervals do not see that s and 1 − s cannot both be large.
        return function == Entrywise.SIGMOID ? found.and(Range.of(0, 0.25)) : found;
    }

    private Rule rule(Entrywise function) {
        ChainRule chain = new ChainRule(graph, false);
        Node[] arguments = new Node[function.arity()];
        Arrays.setAll(arguments, _ -> graph.source(new Operation.Variable(), 1));
        Node value = graph.apply(function, arguments);
        List<Node> slopes = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            Node[] rates = new Node[arguments.length];
            Arrays.fill(rates, chain.zero);
            rates[i] = chain.one;
            slopes.add(chain.slope(value, rates));
        }
        return new Rule(List.of(arguments), slopes);
    }
}
