package dev.onsager.engine.bounds;

import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Partials;
import dev.onsager.engine.graph.Range;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.result.Evolution;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.HeapVectors;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives Lipschitz constants from a program, by interval slopes. They hold given the draws, as long as no normal draw
 * is far beyond what its length makes likely. The Onsager term's constant is the paper's (13), taken step by step.
 */
final class Slopes {
    /** The work grows with the square of the products, and the bounds are vacuous long before this many. */
    private static final int MOST_PRODUCTS = 200;

    /** The probability that some normal entry lies beyond the range taken for it. */
    private static final double UNLIKELY = 1e-6;

    private final FirstOrderForm form;
    private final Partials partials = new Partials();
    private final Map<Node, Range> ranges = new HashMap<>();
    private final Map<Node, Sensitivity> changes = new HashMap<>();

    /** For a value with no constant, the operation at which that began. */
    private final Map<Node, Node> causes = new HashMap<>();

    /** Those of each gₜ, apart from the Onsager term. */
    private final List<Sensitivity> drifts = new ArrayList<>();

    private final double normalReach;

    Slopes(FirstOrderForm form) {
        this.form = form;
        double normals = form.plan().nodesOf(Operation.Draw.class).stream()
                .mapToDouble(draw -> (double) draw.length())
                .sum();
        normalReach = Math.sqrt(2 * Math.log(2 * Math.max(1, normals) / UNLIKELY));
        if (form.products().size() <= MOST_PRODUCTS) {
            form.plan().nodes().stream()
                    .filter(node -> !(node.operation() instanceof Operation.Track))
                    .forEach(this::assess);
        }
    }

    /** Why there are no constants for f and g; empty if there are. */
    Optional<String> obstacle() {
        return obstacle(
                Stream.concat(form.products().stream().map(product -> product.input(0)), form.iterates().stream()));
    }

    /** Why the tracked series has no constant. */
    Optional<String> obstacleOfTrack() {
        return form.tracksIterates() ? Optional.empty() : obstacle(form.tracked().stream());
    }

    /** ‖X − Y‖ of the tracked series is at most this times that of the iterates, by Schur's test. */
    double ofTrack() {
        if (form.tracksIterates()) {
            return 1;
        }
        double largestRow = 0;
        double[] columns = new double[form.products().size()];
        for (Node value : form.tracked()) {
            double[] row = change(value).weights();
            largestRow = Math.max(largestRow, Arrays.stream(row).sum());
            HeapVectors.addMultiple(1, row, 0, columns, 0, row.length);
        }
        return Math.sqrt(largestRow * Arrays.stream(columns).max().orElse(0));
    }

    /** {@code own} gives the b that the method subtracts, and {@code followed} that of the comparison process. */
    Constants constants(Map<String, Evolution> own, Map<String, Evolution> followed) {
        int steps = form.products().size();
        Constants found = new Constants(new double[steps], new double[steps], new double[steps]);
        for (int t = 0; t < steps; t++) {
            Node product = form.products().get(t);
            Direction direction = Objects.requireNonNull(Plan.direction(product));
            Sensitivity g = drifts.get(t), m = g;
            for (Node earlier : form.plan().products(direction.opposite())) {
                boolean stays = Recall.keepsTerm(product, earlier);
                double b = Objects.requireNonNull((stays ? followed : own).get(direction.name()))
                        .b(form.plan().place(earlier), form.plan().place(product));
                g = b == 0 || stays ? g : g.plus(Range.of(-b), change(earlier.input(0)));
                m = b == 0 || !stays ? m : m.plus(Range.of(b), change(earlier.input(0)));
            }
            found.f()[t] = change(product.input(0)).constant();
            found.g()[t] = g.constant();
            Objects.requireNonNull(found.m())[t] = m.constant();
        }
        return found;
    }

    private Optional<String> obstacle(Stream<Node> values) {
        if (form.products().size() > MOST_PRODUCTS) {
            return Optional.of("Lipschitz constants are derived for up to " + MOST_PRODUCTS + " products");
        }
        return values.map(causes::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(cause -> cause.place()
                        .describe(cause.describe()
                                + " has a slope with no known bound, so there is no Lipschitz constant"));
    }

    private void assess(Node node) {
        ranges.put(node, range(node));
        int step = drifts.size(), product = form.products().indexOf(node);
        Sensitivity change = product >= 0
                ? Sensitivity.ofIterate(product)
                : node.dependsOnMatrix() ? differentiate(node) : Sensitivity.NONE;
        node.inputs().stream()
                .map(causes::get)
                .filter(cause -> cause != null && product < 0 && rootMeanSquareOf(node) == null)
                .findFirst()
                .ifPresent(cause -> causes.put(node, cause));
        if (!Double.isFinite(change.constant())) {
            causes.putIfAbsent(node, node);
        }
        changes.put(node, change);
        if (step < form.iterates().size() && form.iterates().get(step).equals(node)) {
            Sensitivity drift = change.before(step);
            drifts.add(drift);
            // Whatever was made of the product is made of the iterate less its drift, from here on.
            for (Node since : form.plan().nodes().stream()
                    .filter(other -> other.id() >= form.products().get(step).id() && other.id() < node.id())
                    .toList()) {
                Sensitivity old = change(since);
                changes.put(
                        since,
                        old.rest().length <= step
                                ? old
                                : old.plus(Range.of(0).minus(old.diagonal()[step]), drift)
                                        .plus(Range.of(-old.rest()[step], old.rest()[step]), drift.mixed(1)));
            }
            changes.put(node, Sensitivity.ofIterate(step));
        }
    }

    private Sensitivity differentiate(Node node) {
        Node root = rootMeanSquareOf(node);
        if (root != null) {
            Optional.ofNullable(causes.get(root)).ifPresent(cause -> causes.put(node, cause));
            return change(root).mixed(Math.sqrt(Math.abs(scale(node.input(0))) / (double) root.length()));
        }
        Sensitivity sum = Sensitivity.NONE;
        for (int i = 0; i < node.inputs().size(); i++) {
            Node input = node.input(i);
            Sensitivity change = node.isVector() && !input.isVector()
                    ? change(input).mixed(Math.sqrt((double) node.length()))
                    : change(input);
            sum = switch (node.operation()) {
                case Operation.Apply apply ->
                    sum.plus(
                            partials.of(
                                    apply.function(),
                                    i,
                                    node.inputs().stream().map(this::rangeOf).toList()),
                            change);
                case Operation.Mean _ -> change.mixed(1 / Math.sqrt((double) input.length()));
                case Operation.Whole whole -> sum.plus(whole.rearranges() ? Range.of(1) : Range.ALL, change.mixed(1));
                default -> change;
            };
        }
        return sum;
    }

    /** The x of √(c·mean(x²)), which is a norm, and so has a constant although its parts have none. */
    private static @Nullable Node rootMeanSquareOf(Node node) {
        if (!node.applies(Entrywise.SQRT) || node.isVector()) {
            return null;
        }
        Node mean = scale(node.input(0)) == 1 ? node.input(0) : node.input(0).input(0);
        Node square = mean.operation() instanceof Operation.Mean ? mean.input(0) : mean;
        return square.isVector()
                        && square.applies(Entrywise.MULTIPLY)
                        && square.input(0).equals(square.input(1))
                ? square.input(0)
                : null;
    }

    /** The c of x·c or of x/(1/c); otherwise 1. */
    private static double scale(Node node) {
        if (node.inputs().size() == 2 && node.input(1).operation() instanceof Operation.Constant(double value)) {
            return node.applies(Entrywise.MULTIPLY) ? value : node.applies(Entrywise.DIVIDE) ? 1 / value : 1;
        }
        return 1;
    }

    private Range range(Node node) {
        return switch (node.operation()) {
            case Operation.Constant(double value) -> Range.of(value);
            case Operation.Draw draw -> draw.law() == Law.NORMAL ? Range.of(-normalReach, normalReach) : Range.UNIT;
            case Operation.Loaded loaded ->
                LongStream.range(0, node.length())
                        .mapToObj(i -> Range.of(loaded.entries().getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, i)))
                        .reduce(Range::or)
                        .orElseThrow();
            case Operation.Apply _, Operation.Spread _ -> Range.of(node, this::rangeOf);
            case Operation.Mean _ -> rangeOf(node.input(0));
            case Operation.Whole whole when whole.rearranges() -> rangeOf(node.input(0));
            default -> Range.ALL;
        };
    }

    private Range rangeOf(Node node) {
        return Objects.requireNonNull(ranges.get(node));
    }

    private Sensitivity change(Node node) {
        return changes.getOrDefault(node, Sensitivity.NONE);
    }
}
