package dev.onsager.engine.bounds;

import dev.onsager.engine.graph.Jumps;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Goe;
import dev.onsager.engine.plan.Plan;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.HeapVectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * A program in the theorems' form xₜ = A·fₜ(x₍<t₎) + gₜ(x₍<t₎): one GOE matrix, and a tracked vector for each product
 * that is this product plus terms that do not depend on it.
 */
public record FirstOrderForm(Plan plan, Direction direction, String track, List<Node> products, List<Node> iterates) {
    static final String REQUIREMENT =
            "the theorems need one GOE matrix, and a tracked vector for each product that equals the product plus earlier terms";

    public static @Nullable FirstOrderForm of(Plan plan) {
        if (plan.matrices().size() != 1 || !(plan.matrices().getFirst().ensemble() instanceof Goe)) {
            return null;
        }
        Direction direction = new Direction(plan.matrices().getFirst(), false);
        List<Node> products = plan.products(direction);
        for (Map.Entry<String, List<Node>> series : plan.tracks().entrySet()) {
            List<Node> iterates = series.getValue();
            boolean fits = iterates.size() == products.size();
            for (int t = 0; fits && t < products.size(); t++) {
                double[] weights = weights(iterates.get(t), products.subList(t, products.size()));
                fits = weights != null && weights.length == 1 && weights[0] == 1;
            }
            if (fits) {
                return new FirstOrderForm(plan, direction, series.getKey(), products, iterates);
            }
        }
        return null;
    }

    /** An operation that makes an operand or an iterate jump as an earlier product moves. */
    Optional<Node> jump() {
        List<Node> roots = new ArrayList<>(iterates);
        products.forEach(product -> roots.add(product.input(0)));
        // The arguments of whole-vector functions and of means are looked at as functions in their own right.
        Walk.ancestors(List.copyOf(roots), Node::dependsOnMatrix).stream()
                .filter(node -> !node.isEntrywise())
                .forEach(node -> roots.addAll(node.inputs()));
        for (Node root : roots.stream().distinct().toList()) {
            List<Node> body = Walk.ancestors(List.of(root), node -> node.isEntrywise() && node.dependsOnMatrix());
            List<Node> switching = body.stream().filter(Jumps::canJump).toList();
            List<Node> variables =
                    Walk.ancestors(switching, node -> node.isEntrywise() && node.dependsOnMatrix()).stream()
                            .flatMap(node -> node.inputs().stream())
                            .filter(node -> node.dependsOnMatrix() && !node.isEntrywise())
                            .distinct()
                            .toList();
            if (!variables.isEmpty()) {
                // The newest is enough: each earlier one was the newest for an earlier root.
                Node newest = variables.stream().max(Node.IN_ORDER).orElseThrow();
                Optional<Node> found = Jumps.find(root, newest).stream().findFirst();
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    /** For constant operands and linear g, the columns of (I − Λ)⁻¹: each iterate's weights on the products. */
    double @Nullable [][] linearResponse() {
        double[][] columns = new double[products.size()][];
        for (int t = 0; t < products.size(); t++) {
            double[] weights = products.get(t).input(0).dependsOnMatrix() ? null : weights(iterates.get(t), products);
            if (weights == null) {
                return null;
            }
            columns[t] = weights;
        }
        return columns;
    }

    /** The constant weights with which a value depends on these products; null if it does so in any other way. */
    private static double @Nullable [] weights(Node value, List<Node> products) {
        int first = products.getFirst().id();
        Map<Node, double[]> known = new HashMap<>();
        for (Node node : Walk.ancestors(List.of(value), other -> other.id() >= first && other.dependsOnMatrix())) {
            if (node.operation() instanceof Operation.Product) {
                double[] unit = new double[products.indexOf(node) + 1];
                unit[unit.length - 1] = 1;
                known.put(node, unit);
            } else if (node.inputs().stream().anyMatch(known::containsKey)) {
                double[] weights = node.inputs().size() == 2 ? combine(node, known) : null;
                if (weights == null) {
                    return null;
                }
                known.put(node, weights);
            }
        }
        return known.getOrDefault(value, new double[0]);
    }

    private static double @Nullable [] combine(Node node, Map<Node, double[]> known) {
        double[] left = known.getOrDefault(node.input(0), new double[0]);
        double[] right = known.getOrDefault(node.input(1), new double[0]);
        if (node.applies(Entrywise.ADD) || node.applies(Entrywise.SUBTRACT)) {
            double[] sum = Arrays.copyOf(left, Math.max(left.length, right.length));
            HeapVectors.addMultiple(node.applies(Entrywise.ADD) ? 1 : -1, right, 0, sum, 0, right.length);
            return sum;
        }
        if (node.input(1).operation() instanceof Operation.Constant(double factor)) {
            return node.applies(Entrywise.MULTIPLY)
                    ? MathArrays.scale(factor, left)
                    : node.applies(Entrywise.DIVIDE) ? MathArrays.scale(1 / factor, left) : null;
        }
        return node.applies(Entrywise.MULTIPLY)
                        && node.input(0).operation() instanceof Operation.Constant(double factor)
                ? MathArrays.scale(factor, right)
                : null;
    }
}
