package dev.onsager.engine.plan;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Step.Term;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Turns nodes into steps: orders them, fuses chains of sums and scalings, and finds each vector's last reader. */
final class Schedule {
    /** A larger batch is bound by arithmetic and not by memory, and would only hold more vectors at once. */
    private static final int LARGEST_BATCH = 16;
    /** The search for a batch gives up after so many products with other matrices. */
    private static final int FURTHEST = 64;

    private final Set<Node> kept;
    private final Map<Node, Integer> readers = new HashMap<>();

    /** The linear combinations since the last product. Fusing across one would keep all their terms in memory. */
    private final Map<Node, List<Term>> recent = new HashMap<>();

    private final Map<Node, List<Term>> steps = new LinkedHashMap<>();

    private final Set<Node> placed = new HashSet<>();
    private final Map<Node, List<Node>> batches = new HashMap<>();

    private final Function<Node, List<Node>> coefficients;

    private Schedule(Collection<Node> kept, Function<Node, List<Node>> coefficients) {
        this.kept = new HashSet<>(kept);
        this.coefficients = coefficients;
    }

    /**
     * Schedules {@code nodes}, in the order written.
     *
     * @param kept those that are neither fused away nor freed
     * @param coefficients the scalars that a product needs beside its operand
     */
    static List<Step> of(List<Node> nodes, Collection<Node> kept, Function<Node, List<Node>> coefficients) {
        Schedule schedule = new Schedule(kept, coefficients);
        for (Node node : nodes) {
            node.inputs().forEach(input -> schedule.readers.merge(input, 1, Integer::sum));
        }
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.get(i).operation() instanceof Operation.Product product
                    && !schedule.placed.contains(nodes.get(i))) {
                schedule.addBatch(product.direction(), nodes.subList(i, nodes.size()));
            }
            schedule.add(nodes.get(i));
        }
        return schedule.withFrees();
    }

    static boolean endsPass(Node node) {
        return node.operation() instanceof Operation.Product
                || node.operation() instanceof Operation.Saddle
                || node.operation() instanceof Operation.Whole
                || (node.operation() instanceof Operation.Track track
                        && track.kind() == Operation.Track.Kind.DISTRIBUTION);
    }

    /**
     * Adds the first of these nodes, a product, together with the next ones of its direction that do not depend on it.
     * Their operands move ahead of the batch. So do the means that can, which then share its pass. No product moves
     * past another of its own matrix, since b is numbered in their order.
     */
    private void addBatch(Direction direction, List<Node> rest) {
        List<Node> batch = new ArrayList<>(), ahead = new ArrayList<>();
        Set<Node> behind = new HashSet<>();
        int passed = 0;
        for (Node node : rest) {
            if (placed.contains(node)) {
                continue;
            }
            boolean free = node.inputs().stream().noneMatch(behind::contains);
            Direction used = Plan.direction(node);
            if (free
                    && direction.equals(used)
                    && node.operation() instanceof Operation.Product
                    && batch.size() < LARGEST_BATCH) {
                batch.add(node);
                ahead.add(node.input(0));
                ahead.addAll(coefficients.apply(node));
            } else if (used != null && (used.matrix().equals(direction.matrix()) || ++passed > FURTHEST)) {
                break;
            } else if (free && passed == 0 && node.operation() instanceof Operation.Mean) {
                ahead.add(node);
            }
            if (!free || used != null) {
                behind.add(node);
            }
        }
        Walk.ancestors(ahead, node -> !placed.contains(node)).forEach(this::add);
        batches.put(batch.getFirst(), batch);
        add(batch.getFirst());
        placed.addAll(batch);
    }

    private void add(Node node) {
        if (!placed.add(node)) {
            return;
        }
        if (endsPass(node)) {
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
            List<Node> results = batches.getOrDefault(node, List.of(node)),
                    reads = reads(entry.getValue()),
                    frees = new ArrayList<>();
            for (Node result : results) {
                reads.addAll(entry.getValue().isEmpty() ? result.inputs() : List.of());
                if (result.isVector() && !readLater.contains(result)) {
                    frees.add(result);
                }
            }
            for (Node read : reads) {
                if (read.isVector() && placed.contains(read) && readLater.add(read)) {
                    frees.add(read);
                }
            }
            reversed.add(new Step(results, entry.getValue(), reads, frees));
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
