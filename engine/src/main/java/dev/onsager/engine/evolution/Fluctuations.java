package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.kernels.Entrywise;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that a fluctuation of order 1/√n decides. The limit of large n has none, so a mean or an overlap that
 * is 0 by symmetry stays 0 there, while a real run may multiply it by √n, or let it grow step by step. Probe populations
 * put back the fluctuation of just those quantities, with either sign, and are compared with a population that differs
 * in nothing else. Other fluctuations are left out: they fade as n grows, and only blur a threshold.
 */
final class Fluctuations {
    /**
     * What a probe changes.
     *
     * @param means those that stray as a mean of n entries would
     * @param orphans operands that the later Gaussian columns on their side overlap with, by 1/√n
     * @param stream of the random numbers that the means stray by
     */
    record Probe(Set<Node> means, Set<Node> orphans, int sign, int stream) {
        static final Probe NONE = new Probe(Set.of(), Set.of(), 0, 0);
    }

    /** Overlaps below this are the particles' own noise, so they count as 0, and a probe's overlap is no smaller. */
    static final double LEAST_OVERLAP = 3e-3;

    /** Probes of one sign each that stray at random. With four, a third of the mean square is rarely missed. */
    private static final int RANDOM_PAIRS = 4;

    private static final double MARGIN = 3;

    /** A value that moves by less than this share is not decided by the move. */
    private static final double MATERIAL = 0.1;

    /** A move is amplified beyond this many times what independent entries would give. */
    private static final double AMPLIFIED = 5;

    private final double[] values;
    private final double[] sizes;
    private final Set<Node> means, orphans = new HashSet<>();

    /** For each value, the first vanishing scalar or orphan that it depends on. */
    private final @Nullable Node[] sources;

    Fluctuations(Plan plan, List<Outcome> outcomes, Map<String, Evolution> evolution) {
        values = Outcome.pooledScalars(plan, outcomes);
        sizes = new double[plan.nodeCount()];
        plan.scalars().forEach(node -> sizes[node.id()] = size(node, outcomes));
        List<Node> vanishing = plan.nodes().stream()
                .filter(reader -> !(reader.operation() instanceof Operation.Track))
                .flatMap(reader -> reader.inputs().stream())
                .filter(input -> !input.isVector() && Math.abs(values[input.id()]) < sizes[input.id()] / 2)
                .toList();
        means = new HashSet<>(Walk.ancestors(vanishing, node -> !node.isVector()));
        plan.products()
                .forEach((direction, products) ->
                        findOrphans(direction, products, Objects.requireNonNull(evolution.get(direction.name()))));
        sources = new Node[plan.nodeCount()];
        Stream.concat(vanishing.stream(), orphans.stream()).forEach(node -> sources[node.id()] = node);
        for (Node node : plan.nodes()) {
            node.inputs().stream()
                    .map(input -> sources[input.id()])
                    .filter(Objects::nonNull)
                    .min(Comparator.comparingInt(Node::id))
                    .ifPresent(source -> sources[node.id()] = source);
        }
    }

    /** How far a scalar would stray in one trial if the entries behind it were independent. */
    double size(Node scalar) {
        return sizes[scalar.id()];
    }

    /** The probes to run; none if nothing vanishes. */
    List<Probe> probes() {
        int pairs = means.isEmpty() ? Math.min(1, orphans.size()) : RANDOM_PAIRS;
        return IntStream.range(0, 2 * pairs)
                .mapToObj(i -> new Probe(means, orphans, i % 2 == 0 ? 1 : -1, i / 2))
                .toList();
    }

    /** What a scalar's error must allow for: the shift of its expectation, where that is no small part of it. */
    double allowance(Node scalar, Outcome twin, List<Outcome> probes) {
        DoubleSummaryStatistics moves = moves(scalar, twin, probes);
        return largest(moves) > MATERIAL * Math.abs(values[scalar.id()]) ? MARGIN * Math.abs(moves.getAverage()) : 0;
    }

    /** Why a scalar has no prediction; null if it has one. Entries are of order 1, so beside that a move may be small. */
    @Nullable
    String doubt(Node scalar, Outcome twin, List<Outcome> probes) {
        DoubleSummaryStatistics moves = moves(scalar, twin, probes);
        double size = Math.abs(values[scalar.id()]), shift = Math.abs(moves.getAverage());
        boolean shifted = shift > MATERIAL * Math.max(MATERIAL, size);
        boolean magnified = largest(moves) > Math.max(MATERIAL * Math.max(1, size), AMPLIFIED * size(scalar));
        Node source = sources[scalar.id()];
        if (source == null || !(shifted || magnified)) {
            return null;
        }
        return source.origin()
                .describe((source.isVector() ? "the overlap of later operands with that of " : "") + source.describe()
                        + " is 0 in the limit of large n, and the program magnifies its fluctuation of order 1/√n."
                        + " Start with some overlap, or leave out the factor of √n; or read the simulation");
    }

    /** A probe that leaves a function's domain, as by the root of a mean that is 0, says nothing. */
    private static DoubleSummaryStatistics moves(Node scalar, Outcome twin, List<Outcome> probes) {
        return probes.stream()
                .mapToDouble(probe -> probe.scalars()[scalar.id()] - twin.scalars()[scalar.id()])
                .filter(Double::isFinite)
                .summaryStatistics();
    }

    private static double largest(DoubleSummaryStatistics moves) {
        return Math.max(0, Math.max(moves.getMax(), -moves.getMin()));
    }

    private double size(Node node, List<Outcome> outcomes) {
        double size = 0;
        if (node.operation() instanceof Operation.Mean) {
            double variance = outcomes.stream()
                    .mapToDouble(outcome -> outcome.entries(node).variance())
                    .average()
                    .orElseThrow();
            size = Math.sqrt(variance / (double) node.input(0).length());
        } else if (node.operation() instanceof Operation.Apply(Entrywise function)) {
            for (int i = 0; i < function.arity(); i++) {
                double[] moved = node.inputs().stream()
                        .mapToDouble(input -> values[input.id()])
                        .toArray();
                moved[i] += size(node.input(i));
                double change = Math.abs(function.at(moved) - values[node.id()]);
                size += Double.isFinite(change) ? change : 0;
            }
        }
        return Double.isFinite(size) ? size : 0;
    }

    /** An orphan is a planted signal, or a start, with which the method's first two operands after it have no overlap. */
    private void findOrphans(Direction direction, List<Node> products, Evolution evolution) {
        double[][] omega = evolution.omegaColumns();
        double none = Math.max(LEAST_OVERLAP, 0.5 / Math.sqrt((double) direction.columns()));
        IntPredicate planted = t -> products.get(t).operation() instanceof Operation.Product
                && !products.get(t).input(0).dependsOnMatrix();
        for (int s = 0; s < omega.length; s++) {
            double[] first = omega[s];
            int[] later = IntStream.range(s + 1, planted.test(s) && first[s] > 0 ? omega.length : 0)
                    .filter(t -> !planted.test(t) && omega[t][t] > 0)
                    .limit(2)
                    .toArray();
            if (later.length == 2
                    && Arrays.stream(later)
                            .allMatch(t -> Math.abs(Coordinates.dot(first, omega[t]))
                                    < none * Coordinates.norm(first) * Coordinates.norm(omega[t]))) {
                orphans.add(products.get(s));
            }
        }
    }
}
