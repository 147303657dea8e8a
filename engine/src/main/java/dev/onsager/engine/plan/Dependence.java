package dev.onsager.engine.plan;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Which products' Gaussian parts each operand is a function of, in the comparison process. By Lemma 2 the others have
 * b = 0. A vector depends on a product through entrywise operations, and through the memory terms that stay in it. It
 * does not through a mean, which is a fixed number in the limit.
 */
final class Dependence {
    private static final BitSet NOTHING = new BitSet();

    /** The products and saddle updates, in order. The sets hold places in this list, and are shared where equal. */
    private final List<Node> products = new ArrayList<>();

    private final Map<Node, BitSet> sets = new HashMap<>();
    private final Map<Node, Integer> places = new HashMap<>();

    Dependence(List<Node> nodes) {
        for (Node node : nodes) {
            if (Plan.multiplies(node)) {
                places.put(node, products.size());
                products.add(node);
                sets.put(node, ofResult(node));
            } else if (node.isVector()) {
                sets.put(node, node.inputs().stream().map(this::of).reduce(NOTHING, Dependence::union));
            }
        }
    }

    /** Whether one product's operand depends on another product. */
    boolean reaches(Node earlier, Node product) {
        return of(product.input(0)).get(Objects.requireNonNull(places.get(earlier)));
    }

    private BitSet ofResult(Node node) {
        BitSet set = new BitSet();
        set.set(products.size() - 1);
        if (!(node.operation() instanceof Operation.Product(Direction direction, boolean debiased))) {
            set.set(0, products.size());
            return set;
        }
        of(node.input(0)).stream().mapToObj(products::get).forEach(earlier -> {
            if (!(earlier.operation() instanceof Operation.Product product)) {
                set.or(of(earlier));
            } else if (product.direction().equals(direction.opposite()) && !(debiased && product.debiased())) {
                set.or(of(earlier.input(0)));
            }
        });
        return set;
    }

    private BitSet of(Node node) {
        return sets.getOrDefault(node, NOTHING);
    }

    private static BitSet union(BitSet a, BitSet b) {
        BitSet both = (BitSet) a.clone();
        both.or(b);
        return both.equals(a) ? a : both.equals(b) ? b : both;
    }
}
