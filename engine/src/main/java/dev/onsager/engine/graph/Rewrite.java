package dev.onsager.engine.graph;

import dev.onsager.kernels.Entrywise;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Copies a program's nodes into another graph, with some of them replaced. Several may share a target. */
public final class Rewrite {
    private final Graph target;
    private final Map<Node, Node> images = new HashMap<>();

    public Rewrite(Graph target) {
        this.target = target;
    }

    /** Later copies read {@code image} in place of {@code node}. */
    public void replace(Node node, Node image) {
        images.put(node, image);
    }

    /** Whether a node can be copied without copying a product, each of which needs a replacement. */
    public boolean isReady(Node node) {
        return missing(node).stream().noneMatch(other -> other.operation() instanceof Operation.Product);
    }

    /** A node's image. It is copied now if it has none, with all that it needs. */
    public Node of(Node node) {
        for (Node next : missing(node)) {
            List<Node> inputs = next.inputs().stream()
                    .map(images::get)
                    .map(Objects::requireNonNull)
                    .toList();
            target.moveTo(next.place());
            images.put(
                    next,
                    switch (next.operation()) {
                        case Operation.Constant(double value) -> target.constant(value);
                        // The comparison process subtracts the predicted term, and measures none.
                        case Operation.Product product ->
                            target.product(
                                    product.direction(),
                                    inputs.getFirst(),
                                    product.debiased() ? Correction.PREDICTED : Correction.NONE);
                        default -> target.add(next.operation(), inputs, next.length());
                    });
        }
        return Objects.requireNonNull(images.get(node));
    }

    /** The x with ∇φ(x) + weight·x = m, for a side of one of the program's saddle updates and an m of the target. */
    public Node resolvent(Side side, boolean ofLoss, double weight, Node m) {
        List<Node> captured = side.captured().stream().map(this::of).toList();
        Side copy = switch (side) {
            case Side.Custom custom -> new Side.Custom(custom.resolvent(), captured);
            case Side.Formula formula ->
                new Side.Formula(
                        formula.name(),
                        of(formula.variable()),
                        of(formula.slope()),
                        of(formula.curvature()),
                        formula.kinks().stream().map(this::of).toList(),
                        formula.smooth(),
                        captured,
                        formula.intercept());
        };
        if (copy instanceof Side.Formula formula && formula.quadratic() && !formula.intercept()) {
            return inClosedForm(formula, ofLoss, target.constant(weight), m);
        }
        return target.add(
                new Operation.Resolvent(copy, ofLoss, weight),
                Stream.concat(Stream.of(m), captured.stream()).toList(),
                m.length());
    }

    /** As plain arithmetic, in which the state evolution can see that a program is linear, and be exact. */
    private Node inClosedForm(Side.Formula formula, boolean ofLoss, Node weight, Node m) {
        Node slope = Calculus.substitute(target, formula.slope(), formula.variable(), ofLoss ? m : target.constant(0));
        Node above = ofLoss ? slope : target.apply(Entrywise.SUBTRACT, m, slope);
        Node below = ofLoss
                ? target.apply(
                        Entrywise.ADD,
                        target.constant(1),
                        target.apply(Entrywise.MULTIPLY, weight, formula.curvature()))
                : target.apply(Entrywise.ADD, weight, formula.curvature());
        return target.spread(target.apply(Entrywise.DIVIDE, above, below), m.length());
    }

    private List<Node> missing(Node node) {
        return images.containsKey(node)
                ? List.of()
                : Walk.ancestors(List.of(node), other -> !images.containsKey(other));
    }
}
