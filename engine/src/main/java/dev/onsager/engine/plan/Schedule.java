package dev.onsager.engine.plan;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.plan.Step.Term;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns nodes into steps: orders them, fuses chains of sums and scalings, and finds each vector's last reader. */
final class Schedule {
    private final Set<Node> kept;
    private final Map<Node, Integer> readers = new HashMap<>();

    /** The linear combinations since the last product. Fusing across one would keep all their terms in memory. */
    private final Map<Node, List<Term>> recent = new HashMap<>();

    private final Map<Node, List<Term>> steps = new LinkedHashMap<>();

    private Schedule(Collection<Node> kept) {
        this.kept = new HashSet<>(kept);
    }

    /** Schedules {@code nodes}, in the order written; the {@code kept} ones are neither fused away nor freed. */
    static List<Step> of(List<Node> nodes, Collection<Node> kept) {
        Schedule schedule = new Schedule(kept);
        for (Node node : nodes) {
            node.inputs().forEach(input -> schedule.readers.merge(input, 1, Integer::sum));
        }
        meansFirst(nodes).forEach(schedule::add);
        return schedule.withFrees();
    }

    static boolean endsSweep(Node node) {
        return node.operation() instanceof Operation.Product
                || node.operation() instanceof Operation.Saddle
                || node.operation() instanceof Operation.Whole;
    }

    /** Moves each mean ahead of the product before it if it does not depend on that, so that they share a sweep. */
    private static Collection<Node> meansFirst(List<Node> nodes) {
        Set<Node> ordered = new LinkedHashSet<>();
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            if (node.operation() instanceof Operation.Product) {
                Set<Node> dependent = new HashSet<>(List.of(node));
                List<Node> means = new ArrayList<>();
                for (int j = i + 1; j < nodes.size() && !endsSweep(nodes.get(j)); j++) {
                    Node later = nodes.get(j);
                    if (later.inputs().stream().anyMatch(dependent::contains)) {
                        dependent.add(later);
                    } else if (later.operation() instanceof Operation.Mean) {
                        means.add(later);
                    }
                }
                ordered.addAll(Walk.ancestors(means, ancestor -> ancestor.id() > node.id()));
            }
            ordered.add(node);
        }
        return ordered;
    }

    private void add(Node node) {
        if (endsSweep(node)) {
            recent.clear();
        }
        List<Term> terms = terms(node);
        steps.put(node, terms);
        if (!terms.isEmpty()) {
            recent.put(node, terms);
        }
    }

    /** Only chains that lean left are fused, and nothing is distributed, so terms are added in the order written. */
    private List<Term> terms(Node node) {
        List<Term> terms = new ArrayList<>();
        if (!node.isVector() || node.inputs().size() != 2) {
            return terms;
        }
        Node left = node.input(0);
        Node right = node.input(1);
        if (node.applies(Entrywise.MULTIPLY) && left.isVector() != right.isVector()) {
            terms.add(left.isVector() ? new Term(1, right, left) : new Term(1, left, right));
        } else if (node.applies(Entrywise.ADD) || node.applies(Entrywise.SUBTRACT)) {
            // The kernel adds a constant first, which is the written order only after a single term.
            terms = absorb(left, right.isVector() ? Integer.MAX_VALUE : 1);
            Term last = absorb(right, 1).getFirst();
            terms.add(node.applies(Entrywise.ADD) ? last : new Term(-last.sign(), last.weight(), last.vector()));
        }
        return terms;
    }

    private List<Term> absorb(Node part, int mostTerms) {
        List<Term> terms = recent.get(part);
        if (terms != null && terms.size() <= mostTerms && readers.getOrDefault(part, 0) == 1 && !kept.contains(part)) {
            steps.remove(part);
            return terms;
        }
        return new ArrayList<>(List.of(part.isVector() ? new Term(1, null, part) : new Term(1, part, null)));
    }

    private List<Step> withFrees() {
        List<Step> reversed = new ArrayList<>();
        Set<Node> readLater = new HashSet<>(kept);
        for (Map.Entry<Node, List<Term>> entry : new ArrayList<>(steps.entrySet()).reversed()) {
            Node node = entry.getKey();
            List<Node> reads = entry.getValue().isEmpty() ? node.inputs() : reads(entry.getValue());
            List<Node> frees = new ArrayList<>();
            if (node.isVector() && !readLater.contains(node)) {
                frees.add(node);
            }
            for (Node read : reads) {
                if (read.isVector() && steps.containsKey(read) && readLater.add(read)) {
                    frees.add(read);
                }
            }
            reversed.add(new Step(node, entry.getValue(), reads, frees));
        }
        return List.copyOf(reversed.reversed());
    }

    private static List<Node> reads(List<Term> terms) {
        List<Node> reads = new ArrayList<>();
        for (Term term : terms) {
            if (term.weight() != null) {
                reads.add(term.weight());
            }
            if (term.vector() != null) {
                reads.add(term.vector());
            }
        }
        return reads;
    }
}
