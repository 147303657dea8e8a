package dev.onsager.engine.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Graph searches, without recursion: a chain of operations may be a million deep. */
public final class Walk {
    private Walk() {}

    /** The roots and their ancestors, in the order written, as far as an unbroken path of included nodes reaches. */
    public static List<Node> ancestors(Collection<Node> roots, Predicate<Node> included) {
        Set<Node> seen = new HashSet<>();
        List<Node> found = new ArrayList<>();
        Deque<Node> waiting = new ArrayDeque<>(roots);
        while (!waiting.isEmpty()) {
            Node node = waiting.poll();
            if (seen.add(node) && included.test(node)) {
                found.add(node);
                waiting.addAll(node.inputs());
            }
        }
        found.sort(Node.IN_ORDER);
        return found;
    }
}
