package dev.onsager.engine.bounds;

import dev.onsager.engine.graph.Jumps;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.HeapVectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * A program in the theorems' form xₜ = A·fₜ(x₍<t₎) + gₜ(x₍<t₎), with one matrix. A rectangular one is a corner of a GOE
 * matrix of the size of its rows and columns together.
 *
 * @param track the vector series that the bounds speak of
 * @param products those of both directions, in order
 * @param iterates the xₜ. They are that series if it holds each product plus terms that do not depend on it. Otherwise
 *     they are the products themselves, of which the series is a function
 */
public record FirstOrderForm(Plan plan, Direction direction, String track, List<Node> products, List<Node> iterates) {
    static final String REQUIREMENT =
            "the theorems need one Gaussian matrix and a tracked vector, with no argmin and no measured Onsager term";

    public static @Nullable FirstOrderForm of(Plan plan) {
        List<Node> products = plan.nodesOf(Operation.Product.class);
        if (plan.matrices().size() != 1
                || !plan.hasGaussianLimit()
                || products.size() != plan.productCount()
                || products.stream().anyMatch(node -> Plan.isDebiased(node) && !Plan.needsPrediction(node))) {
            return null;
        }
        Direction direction = new Direction(plan.matrices().getFirst(), false);
        FirstOrderForm ofProducts = null;
        for (Map.Entry<String, List<Node>> series : plan.tracks().entrySet()) {
            List<Node> iterates = series.getValue();
            boolean fits = direction.matrix().symmetric()
                    && iterates.size() == products.size()
                    && iterates.getFirst().isVector();
            for (int t = 0; fits && t < products.size(); t++) {
                double[] weights = weights(iterates.get(t), products.subList(t, products.size()));
                fits = weights != null && weights.length == 1 && weights[0] == 1;
            }
            if (fits) {
                return new FirstOrderForm(plan, direction, series.getKey(), products, iterates);
            }
            if (ofProducts == null && iterates.getFirst().isVector()) {
                ofProducts = new FirstOrderForm(plan, direction, series.getKey(), products, products);
            }
        }
        return ofProducts;
    }

    List<Node> tracked() {
        return Objects.requireNonNull(plan.tracks().get(track));
    }

    public boolean tracksIterates() {
        return direction.matrix().symmetric() && iterates.equals(tracked());
    }

    /** The size of the GOE matrix. */
    double size() {
        return (double) direction.rows() + (direction.matrix().symmetric() ? 0 : (double) direction.columns());
    }

    /** The operands and the iterates, whose distances show whether given Lipschitz constants can be true. */
    public Set<Node> witnesses() {
        Set<Node> all = new HashSet<>(iterates);
        products.forEach(product -> all.add(product.input(0)));
        return all;
    }

    /** An operation that makes an operand or an iterate jump as an earlier product moves. */
    Optional<Node> jump() {
        List<Node> roots = new ArrayList<>(tracked());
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
    public double @Nullable [][] linearResponse() {
        if (!tracksIterates()) {
            return null;
        }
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
