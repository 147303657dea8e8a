package dev.onsager.engine.evolution;

import dev.onsager.engine.evolution.Outcome.Entries;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Range;
import dev.onsager.engine.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the means that a few particles decide. The populations' spread is no error bar for those: it is 0 if no
 * particle met a rare event, and far too small under a heavy tail. Instead, interval arithmetic bounds how large an
 * entry could be, and one such entry among all the particles is what the mean may be missing. Where that is too much,
 * the mean and all that depends on it are unresolved.
 */
final class Tails {
    /** The populations that watch more than the means. A prediction has at least this many. */
    static final int WATCHING = 4;

    /** A few particles decide a sum if the largest term is this share of it, and far above a light tail's largest. */
    private static final double DECISIVE = 0.05, LIGHT_TAIL = 100;

    /** A value is unresolved if it may be off by this share of itself, or of 1, the size of typical entries. */
    private static final double TOO_UNCERTAIN = 0.2;

    /** Normal entries are followed this far, which is about 1.75 times as far as the particles go. */
    private static final double NORMAL_REACH = 7, BEYOND_SAMPLE = 1.75;

    /** More particles are worth their time until each population has this many on a rare event. */
    private static final double ENOUGH_CARRIERS = 128;

    private final List<Outcome> watching;
    private final double each, total;
    private final int products;
    private final double[] values;

    /** For a vector, where its entries can lie. For a scalar, where the unseen entries could take it. */
    private final Range[] ranges;

    /** For a vector, the particles of a population that carry the rarest draw that its entries are made of. */
    private final double[] carriers;

    /** For an unresolved value, the operation at which that began. */
    private final @Nullable Node[] causes;

    private boolean wantsMore;

    Tails(Plan plan, List<Outcome> outcomes, Sizing sizing) {
        watching = outcomes.subList(0, WATCHING);
        each = (double) sizing.each();
        total = (double) sizing.particles();
        products = sizing.matchedProducts(plan);
        values = Outcome.pooledScalars(plan, outcomes);
        ranges = new Range[plan.nodeCount()];
        carriers = new double[plan.nodeCount()];
        causes = new Node[plan.nodeCount()];
        for (Node node : plan.nodes()) {
            // Two moments are all that a linear program sees, and those are matched exactly.
            if (sizing.linear()) {
                ranges[node.id()] = Range.of(values[node.id()]);
            } else {
                assess(node);
            }
        }
    }

    /** Whether the watching populations must summarise this vector's entries. */
    static boolean watches(Node vector) {
        return vector.operation() instanceof Operation.Whole
                || vector.operation() instanceof Operation.Resolvent
                || (vector.dependsOnMatrix() ? !vector.isEntrywise() : vector.isComparison());
    }

    /** Whether more particles would resolve something, or make it more precise by far. */
    boolean wantsMore() {
        return wantsMore;
    }

    /** What a scalar's error must allow for. */
    double allowance(Node scalar) {
        return ranges[scalar.id()].isPoint() ? 0 : ranges[scalar.id()].reachFrom(values[scalar.id()]);
    }

    /** Why a scalar is unresolved; null if it is not. */
    @Nullable
    String doubt(Node scalar) {
        Node cause = causes[scalar.id()];
        return cause == null
                ? null
                : cause.place()
                        .describe("a few of the " + (long) total + " particles decide " + cause.describe()
                                + ", through a rare event or a heavy tail. Use more particles, or bound the entries with clip;"
                                + " the mean may also be infinite");
    }

    private void assess(Node node) {
        int id = node.id();
        carriers[id] = Double.POSITIVE_INFINITY;
        for (Node input : node.inputs()) {
            causes[id] = causes[id] == null ? causes[input.id()] : causes[id];
            carriers[id] = node.isEntrywise() ? Math.min(carriers[id], carriers[input.id()]) : carriers[id];
        }
        ranges[id] = switch (node.operation()) {
            case Operation.Constant(double value) -> Range.of(value);
            case Operation.Track _ -> Range.ALL;
            case Operation.Intercept _ -> Range.of(values[id]);
            case Operation.Draw draw -> draw(node, draw);
            case Operation.Loaded loaded -> loaded(node, loaded.entries());
            case Operation.Mean _ -> mean(node);
            case Operation.Product _ -> {
                checkOperand(node, node.input(0));
                yield beyondSample(node);
            }
            case Operation.Saddle _ -> {
                node.inputs().stream().filter(this::isRare).forEach(input -> require(node, squareReach(input), 1));
                // A solution that is 0 on every particle need not be on every row.
                yield beyondSample(node).or(Range.of(-Double.MIN_VALUE, Double.MIN_VALUE));
            }
            case Operation.Apply _, Operation.Spread _ -> node.isVector() ? entrywise(node) : scalar(node);
            default -> beyondSample(node);
        };
    }

    private Range draw(Node node, Operation.Draw draw) {
        double p = draw.probability();
        if (draw.law() == Law.BERNOULLI && p > 0 && p < 1) {
            carriers[node.id()] = each * Math.min(p, 1 - p);
        } else if (draw.law() == Law.BERNOULLI) {
            return Range.of(p);
        }
        return draw.law() == Law.NORMAL ? Range.of(-NORMAL_REACH, NORMAL_REACH) : Range.UNIT;
    }

    private Range loaded(Node node, MemorySegment data) {
        Supplier<DoubleStream> all = () -> LongStream.range(0, node.length())
                .mapToDouble(i -> data.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, i));
        DoubleSummaryStatistics summary = all.get().summaryStatistics();
        double count = (double) node.length();
        Entries entries = new Entries(
                count,
                summary.getAverage(),
                all.get().map(x -> x * x).sum() / count,
                Range.of(summary.getMin(), summary.getMax()));
        carriers[node.id()] = entries.range().isPoint() ? carriers[node.id()] : each * entries.carryingShare();
        return entries.range();
    }

    private Range entrywise(Node node) {
        Range range = Range.of(node, input -> input.isVector() ? ranges[input.id()] : Range.of(values[input.id()]));
        if (watches(node) && !range.isPoint()) {
            carriers[node.id()] = Math.min(carriers[node.id()], each * typical(node, Entries::carryingShare));
        }
        return range;
    }

    private Range scalar(Node node) {
        if (node.inputs().stream().allMatch(input -> allowance(input) == 0)) {
            return new Range(values[node.id()], values[node.id()]);
        }
        Range range =
                Range.of(node, input -> allowance(input) == 0 ? Range.of(values[input.id()]) : ranges[input.id()]);
        require(node, range.reachFrom(values[node.id()]), values[node.id()]);
        return range;
    }

    private Range mean(Node node) {
        Node vector = node.input(0);
        double mean = values[node.id()];
        // Where one particle holds much of the variance, the spread of a few populations is too small more often than
        // not.
        boolean skewed = isDecisive(typical(node, entries -> 1 / entries.carryingShare()));
        boolean decided = skewed
                && isDecisive(typical(
                        node,
                        e -> e.range().isPoint() ? Double.POSITIVE_INFINITY : e.deviation() / Math.abs(e.mean())));
        if (!Double.isFinite(mean) || !(decided || isRare(vector))) {
            double particle = skewed ? typical(node, Entries::deviation) / total : 0;
            return new Range(mean - particle, mean + particle);
        }
        wantsMore |= decided && carriers[vector.id()] < ENOUGH_CARRIERS;
        // Each product's Gaussian column is made orthogonal to the operands, which uses up a particle of a rare
        // support.
        double missing = (isRare(vector) ? 1 + products : 1) / total;
        Range range = ranges[vector.id()]
                .minus(Range.of(mean))
                .times(Range.of(missing))
                .minus(Range.of(-mean));
        require(node, range.reachFrom(mean), Math.sqrt(typical(node, Entries::meanSquare)));
        return range;
    }

    private void checkOperand(Node product, Node operand) {
        boolean decided = isDecisive(typical(
                operand,
                entries -> entries.meanSquare() == 0
                        ? Double.POSITIVE_INFINITY
                        : Math.pow(entries.range().reachFrom(0), 2) / entries.meanSquare()));
        if (decided || isRare(operand)) {
            wantsMore |= decided && carriers[operand.id()] < ENOUGH_CARRIERS;
            require(product, squareReach(operand), typical(operand, Entries::meanSquare));
        } else {
            // Otherwise the bounds would widen with every step.
            ranges[operand.id()] = ranges[operand.id()].and(beyondSample(operand));
        }
    }

    private double squareReach(Node vector) {
        return Math.pow(ranges[vector.id()].reachFrom(0), 2) / total;
    }

    private void require(Node node, double uncertainty, double value) {
        if (causes[node.id()] == null
                && !(uncertainty <= TOO_UNCERTAIN * Math.max(1, Math.abs(value)) && Double.isFinite(value))) {
            causes[node.id()] = node;
            wantsMore = true;
        }
    }

    private boolean isRare(Node node) {
        return node.isVector() && carriers[node.id()] < Math.min(8 + 2.0 * products, each / LIGHT_TAIL);
    }

    /** Takes the largest term of a sum, over the mean term. */
    private boolean isDecisive(double ratio) {
        return ratio > Math.max(DECISIVE * each, Math.min(each / 2, LIGHT_TAIL));
    }

    private Range beyondSample(Node node) {
        Range sample = watching.stream()
                .map(outcome -> outcome.entries(node).range())
                .reduce(Range::or)
                .orElseThrow();
        Range centre = Range.of(typical(node, Entries::mean));
        return centre.minus(centre.minus(sample).times(Range.of(BEYOND_SAMPLE)));
    }

    /** The upper median over the watching populations. */
    private double typical(Node node, ToDoubleFunction<Entries> measure) {
        return watching.stream()
                .map(outcome -> outcome.entries(node))
                .mapToDouble(measure)
                .sorted()
                .toArray()[WATCHING / 2];
    }
}
