package dev.onsager.engine.graph;

import dev.onsager.engine.matrix.Direction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which sources each vector is a function of, in the comparison process. The sources are the draws and the Gaussian
 * parts of the products. By Lemma 2, the products that an operand does not depend on have b = 0. A vector depends on a
 * source through entrywise operations, and through the memory terms that stay in it. It does not through a mean, which
 * is a fixed number in the limit.
 */
public final class Dependence {
    private static final Node[] NOTHING = {};

    private final List<Node> sources = new ArrayList<>();

    /** Each set is in the order written, and equal sets are mostly one array. */
    private final Map<Node, Node[]> sets = new HashMap<>();

    /** Takes nodes in the order written. It stops and returns false at a vector with more than so many sources. */
    public boolean add(List<Node> nodes, int mostSources) {
        for (Node node : nodes) {
            if (!node.isVector()) {
                continue;
            }
            Node[] set = NOTHING;
            if (isSource(node)) {
                sources.add(node);
                set = ofSource(node);
            } else {
                for (Node input : node.inputs()) {
                    set = union(set, set(input));
                }
            }
            if (set.length > mostSources) {
                return false;
            }
            sets.put(node, set);
        }
        return true;
    }

    /** A vector's sources, in the order written. */
    public List<Node> of(Node vector) {
        return Collections.unmodifiableList(Arrays.asList(set(vector)));
    }

    public static boolean isSource(Node node) {
        return node.operation() instanceof Operation.Draw
                || node.operation() instanceof Operation.Product
                || node.operation() instanceof Operation.Saddle;
    }

    private Node[] ofSource(Node node) {
        Node[] set = {node};
        if (!(node.operation() instanceof Operation.Product product)) {
            return node.operation() instanceof Operation.Saddle ? sources.toArray(NOTHING) : set;
        }
        Direction opposite = product.direction().opposite();
        // A Haar matrix can bring back any earlier operand, through a chain of products in between.
        boolean gaussian = opposite.matrix().hasGaussianLimit();
        for (Node earlier : (gaussian ? of(node.input(0)) : sources).reversed()) {
            if (earlier.operation() instanceof Operation.Saddle) {
                set = union(set, set(earlier));
            } else if (earlier.operation() instanceof Operation.Product other
                    && other.direction().equals(opposite)
                    && !(product.debiased() && other.debiased())) {
                set = union(set, set(earlier.input(0)));
            }
        }
        return set;
    }

    private Node[] set(Node node) {
        return sets.getOrDefault(node, NOTHING);
    }

    private static Node[] union(Node[] a, Node[] b) {
        if (a.length == 0 || b.length == 0) {
            return a.length == 0 ? b : a;
        }
        Node[] both = new Node[a.length + b.length];
        int size = 0;
        for (int i = 0, j = 0; i < a.length || j < b.length; size++) {
            int order = i == a.length ? 1 : j == b.length ? -1 : a[i].id() - b[j].id();
            both[size] = order <= 0 ? a[i] : b[j];
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return size == a.length ? a : size == b.length ? b : Arrays.copyOf(both, size);
    }
}
