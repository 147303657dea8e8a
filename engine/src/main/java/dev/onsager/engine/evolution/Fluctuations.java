package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.statistic.Recorder;
import dev.onsager.kernels.Entrywise;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that a fluctuation of order 1/√n decides. The limit of large n has none, so a mean or an overlap
 * that is 0 by symmetry stays 0 there, while a real run may multiply it by √n, or let it grow step by step. Probe
 * populations put back the fluctuation of just those quantities, with either sign, and are compared with a population
 * that differs in nothing else. Other fluctuations are left out: they fade as n grows, and only blur a threshold.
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

    /** Probes of one sign each that stray at random. With four, a third of the mean square is rarely missed. */
    private static final int RANDOM_PAIRS = 4;

    private static final double MARGIN = 3;

    /** A value that moves by less than this share is not decided by the move. */
    private static final double MATERIAL = 0.1;

    /** A move is amplified beyond this many times what independent entries would give. */
    private static final double AMPLIFIED = 5;

    /** The smallest move takes a quantile near the edge of an atom across it, so this many may jump. */
    private static final int JUMPING_LEVELS = 10;

    private final Plan plan;
    private final double[] values;
    private final double[] sizes;
    private final Set<Node> means;

    /** For each value, the first vanishing scalar or magnified orphan that it depends on. */
    private final @Nullable Node[] sources;

    private final Map<Node, Orphan> orphans = new LinkedHashMap<>();

    /** The probes that ran, and the population that they are compared with. */
    private List<Outcome> probes = List.of();

    private @Nullable Outcome twin;

    /** The operand of a direction's product number {@code index}. */
    private record Orphan(Direction direction, int index) {}

    Fluctuations(Plan plan, List<Outcome> outcomes, long particles) {
        this.plan = plan;
        values = Outcome.pooledScalars(plan, outcomes);
        sizes = new double[plan.nodeCount()];
        plan.scalars().forEach(node -> sizes[node.id()] = size(node, outcomes));
        List<Node> vanishing = plan.nodes().stream()
                .filter(reader -> !(reader.operation() instanceof Operation.Track))
                .flatMap(reader -> reader.inputs().stream())
                .filter(input -> !input.isVector() && Math.abs(values[input.id()]) < sizes[input.id()] / 2)
                .toList();
        means = new HashSet<>(Walk.ancestors(vanishing, node -> !node.isVector()));
        sources = new Node[plan.nodeCount()];
        vanishing.forEach(node -> sources[node.id()] = node);
        for (Direction direction : plan.products().keySet()) {
            double noise = Math.max(3 / Math.sqrt((double) particles), chanceOverlap(direction.columns()) / 2);
            findOrphans(direction, Outcome.pooledCovariance(outcomes, direction), noise);
        }
    }

    /** The overlap of two independent vectors, kept above the particles' own noise and small enough to act linearly. */
    static double chanceOverlap(long length) {
        return Math.clamp(1 / Math.sqrt((double) length), 3e-3, 3e-2);
    }

    /** How far a scalar would stray in one trial if the entries behind it were independent. */
    double size(Node scalar) {
        return sizes[scalar.id()];
    }

    /**
     * Runs the probes, if anything vanishes.
     *
     * @param runner gives the outcomes of those that do not fail, in order
     */
    void probe(Function<List<Probe>, List<Outcome>> runner) {
        int pairs = means.isEmpty() ? Math.min(1, orphans.size()) : RANDOM_PAIRS;
        if (pairs == 0) {
            return;
        }
        Stream<Probe> all = IntStream.range(0, 2 * pairs)
                .mapToObj(i -> new Probe(means, orphans.keySet(), i % 2 == 0 ? 1 : -1, i / 2));
        List<Outcome> outcomes =
                runner.apply(Stream.concat(Stream.of(Probe.NONE), all).toList());
        twin = outcomes.getFirst();
        probes = outcomes.subList(1, outcomes.size());
        orphans.forEach(this::markIfMagnified);
        for (Node node : plan.nodes()) {
            node.inputs().stream()
                    .map(input -> sources[input.id()])
                    .filter(Objects::nonNull)
                    .min(Node.IN_ORDER)
                    .ifPresent(source -> sources[node.id()] = source);
        }
    }

    /**
     * How the probes moved one number.
     *
     * @param scale what a move is compared with: mostly the number's own size
     * @param chance how far it would stray in one trial if the entries behind it were independent
     */
    private record Moves(DoubleSummaryStatistics moves, double scale, double chance) {
        /** The shift of its expectation, where that is no small part of it. */
        double allowance() {
            return largest() > MATERIAL * scale ? MARGIN * Math.abs(moves.getAverage()) : 0;
        }

        /** A move is judged beside entries of order 1. */
        boolean decide() {
            return Math.abs(moves.getAverage()) > MATERIAL * Math.max(MATERIAL, scale)
                    || largest() > Math.max(MATERIAL * Math.max(1, scale), AMPLIFIED * chance);
        }

        private double largest() {
            return Math.max(0, Math.max(moves.getMax(), -moves.getMin()));
        }
    }

    /** What a scalar's error must allow for. */
    double allowance(Node scalar) {
        return moves(scalar).allowance();
    }

    /** Why a scalar has no prediction; null if it has one. */
    @Nullable
    String doubt(Node scalar) {
        Node source = sources[scalar.id()];
        return source != null && moves(scalar).decide() ? reason(source) : null;
    }

    /**
     * Judges one step of a correlation or a distribution, and widens the errors of its numbers.
     *
     * @param series all its steps
     * @return why that step has no prediction; null if it has one
     */
    @Nullable
    String judge(List<Operation.Track> series, int step, double[] se) {
        Operation.Track track = series.get(step);
        boolean pairs = track.kind() == Operation.Track.Kind.CORRELATION;
        Node source = series.subList(pairs ? 0 : step, step + 1).stream()
                .map(other -> sources[Objects.requireNonNull(other.witness()).id()])
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (source == null || twin == null) {
            return null;
        }
        double[] plain = twin.statistic(track);
        int first = Recorder.size(track.kind(), step),
                count = pairs ? step + 1 : Distribution.levels().length,
                decided = 0;
        double share = 1
                / Math.sqrt((double)
                        Objects.requireNonNull(track.witness()).input(0).length());
        for (int i = 0; i < count; i++) {
            int place = first + i;
            // Entries have the size of two root mean squares, or the spread of the quantiles.
            double entries = pairs
                    ? Math.sqrt(plain[Recorder.size(track.kind(), i + 1) - 1] * plain[first + step])
                    : (plain[first + count - 1] - plain[first]) / 4;
            Moves moves = new Moves(
                    moves(outcome -> outcome.statistic(track)[place]),
                    pairs ? Math.abs(plain[place]) : entries,
                    share * entries);
            se[place] = Math.hypot(se[place], moves.allowance());
            decided += moves.decide() ? 1 : 0;
        }
        return decided > (pairs ? 0 : JUMPING_LEVELS) ? reason(source) : null;
    }

    private static String reason(Node source) {
        return source.place()
                .describe((source.isVector() ? "the method's overlap with the operand of " : "") + source.describe()
                        + " is 0 in the limit of large n, and the program magnifies its fluctuation of order 1/√n."
                        + " Start with some overlap, or leave out the factor of √n; or read the simulation");
    }

    /** Where the particles' noise decides a value, as in 1/mean, moves are set against the twin's value. */
    private Moves moves(Node scalar) {
        int id = scalar.id();
        return twin == null || sources[id] == null
                ? new Moves(new DoubleSummaryStatistics(), 0, 0)
                : new Moves(
                        moves(outcome -> outcome.scalars()[id]),
                        Math.min(Math.abs(values[id]), Math.abs(twin.scalars()[id])),
                        size(scalar));
    }

    /** A probe that leaves a function's domain, as by the root of a mean that is 0, says nothing. */
    private DoubleSummaryStatistics moves(ToDoubleFunction<Outcome> number) {
        double plain = number.applyAsDouble(Objects.requireNonNull(twin));
        return probes.stream()
                .mapToDouble(probe -> number.applyAsDouble(probe) - plain)
                .filter(Double::isFinite)
                .summaryStatistics();
    }

    /** An orphan matters from the first operand whose overlap with it has grown well beyond chance. */
    private void markIfMagnified(Node product, Orphan orphan) {
        List<Node> products = plan.products(orphan.direction);
        double large = AMPLIFIED * chanceOverlap(orphan.direction.columns());
        IntStream.range(orphan.index + 1, products.size())
                .filter(t -> !isPlanted(products.get(t))
                        && probes.stream()
                                .anyMatch(probe ->
                                        probe.covariance(orphan.direction).overlap(orphan.index, t) > large))
                .mapToObj(products::get)
                .findFirst()
                .ifPresent(first -> sources[
                        (first.operation() instanceof Operation.Product ? first.input(0) : first).id()] = product);
    }

    private double size(Node node, List<Outcome> outcomes) {
        double size = 0;
        if (node.operation() instanceof Operation.Mean) {
            double variance = outcomes.stream()
                    .mapToDouble(outcome -> outcome.entries(node).variance())
                    .average()
                    .orElseThrow();
            size = Math.sqrt(variance / (double) node.input(0).length());
        } else if (node.operation() instanceof Operation.Intercept
                && node.input(0).operation() instanceof Operation.Saddle saddle) {
            // It strays about as a mean of the fitted values does, which have at least its own size.
            size = Math.max(1, Math.abs(values[node.id()]))
                    / Math.sqrt((double) Math.min(
                            saddle.direction().rows(), saddle.direction().columns()));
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

    /** An orphan is a planted signal or a start with which the next two operands have no overlap. */
    private void findOrphans(Direction direction, Covariance sigma, double noise) {
        List<Node> products = plan.products(direction);
        for (int index = 0; index < products.size(); index++) {
            int s = index;
            long unrelated = IntStream.range(
                            s + 1, isPlanted(products.get(s)) && sigma.at(s, s) > 0 ? products.size() : 0)
                    .filter(t -> !isPlanted(products.get(t)) && sigma.at(t, t) > 0)
                    .limit(2)
                    .filter(t -> sigma.overlap(s, t) < noise)
                    .count();
            if (unrelated == 2) {
                orphans.put(products.get(s), new Orphan(direction, s));
            }
        }
    }

    private static boolean isPlanted(Node product) {
        return product.operation() instanceof Operation.Product
                && !product.input(0).dependsOnMatrix();
    }
}
