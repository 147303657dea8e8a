package dev.onsager.engine.graph;

import dev.onsager.kernels.Entrywise;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where an entrywise function is discontinuous. Its form cannot tell: sign(x)·max(|x| − a, 0) and the Huber loss
 * are continuous. So the points at which an operation switches branch are solved for, by halving the real line and
 * discarding each piece that interval arithmetic shows to hold none. The function is then compared on their two sides.
 * Values that are not known before the run take a few choices, of the sizes and signs that they can have.
 */
public final class Jumps {
    /** The size of the unknown values in each choice. */
    private static final double[] SIZES = {1, 1, 5, 5, 100, 1e-2};

    /** How many of the function's earlier ingredients are computed, so that relations among them hold. */
    private static final int INGREDIENTS = 64;

    /** The search reaches this far from 0, where squares are still finite. */
    private static final double FURTHEST = 1e150;

    /** The most pieces followed at once. A sine switches without end, and its first switches stand for the rest. */
    private static final int MOST_PIECES = 32;

    /** An operation changes branch where {@code value − other} changes sign. */
    record Switch(Node value, @Nullable Node other) {}

    private enum Shape {
        CONTINUOUS,
        STEP_AT_ZERO,
        STEP_WHERE_EQUAL,
        /** As x/|x| does. */
        STEP_AT_ZERO_DIVISOR,
        STAIRCASE
    }

    private final Node root;
    private final Node variable;
    private final List<Node> body;
    private final Set<Node> moves;

    /** The part of the body that depends on the variable. */
    private final List<Node> moving;

    private final Map<Node, Double> values = new HashMap<>();
    private final SplittableRandom unknowns = new SplittableRandom(1);
    private double size;

    private Jumps(Node root, Node variable) {
        this.root = root;
        this.variable = variable;
        int[] budget = {INGREDIENTS};
        body = Walk.ancestors(
                List.of(root),
                node -> !node.equals(variable) && node.isEntrywise() && (node.id() > variable.id() || budget[0]-- > 0));
        moves = new HashSet<>(List.of(variable));
        moving = body.stream()
                .filter(node -> node.inputs().stream().anyMatch(moves::contains) && moves.add(node))
                .toList();
    }

    /** The operations that make {@code root} jump as {@code variable} moves. */
    public static List<Node> find(Node root, Node variable) {
        Jumps jumps = new Jumps(root, variable);
        return jumps.moving.stream().filter(jumps::causesJump).toList();
    }

    /** Whether an operation's own value can jump. */
    public static boolean canJump(Node node) {
        return shape(node) != Shape.CONTINUOUS;
    }

    /** Where an operation's own value jumps; null if that is nowhere, or at every step of a staircase. */
    static @Nullable Switch switchOf(Node node) {
        return switch (shape(node)) {
            case STEP_AT_ZERO -> new Switch(node.input(0), null);
            case STEP_WHERE_EQUAL -> new Switch(node.input(0), node.input(1));
            case STEP_AT_ZERO_DIVISOR -> new Switch(node.input(1), null);
            case CONTINUOUS, STAIRCASE -> null;
        };
    }

    private static Shape shape(Node node) {
        if (!(node.operation() instanceof Operation.Apply apply)) {
            return Shape.CONTINUOUS;
        }
        return switch (apply.function()) {
            case SIGN -> Shape.STEP_AT_ZERO;
            // A comparison as the condition has a switch of its own.
            case WHERE -> node.input(0).isComparison() ? Shape.CONTINUOUS : Shape.STEP_AT_ZERO;
            case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL -> Shape.STEP_WHERE_EQUAL;
            case DIVIDE -> Shape.STEP_AT_ZERO_DIVISOR;
            case ROUND, MODULO, FLOOR_DIVIDE, POISSON_QUANTILE -> Shape.STAIRCASE;
            case ADD, SUBTRACT, MULTIPLY, POWER, MAXIMUM, MINIMUM, SOFT, ABS, SQRT -> Shape.CONTINUOUS;
            case EXP, LOG, LOG1P, TANH, SIGMOID, SOFTPLUS, SIN, COS, ERF, ERFCX -> Shape.CONTINUOUS;
            case EXPM1, SINH, COSH, LOGCOSH, ARCTAN, ARCTANH -> Shape.CONTINUOUS;
        };
    }

    private boolean causesJump(Node node) {
        Switch change = switchOf(node);
        if (change == null || !(moves.contains(change.value) || moves.contains(change.other))) {
            return shape(node) == Shape.STAIRCASE;
        }
        List<Node> path = Walk.ancestors(node.inputs(), other -> moves.contains(other) && !other.equals(variable));
        for (double choice : SIZES) {
            choose(choice);
            if (switchPoints(change, path).anyMatch(this::jumpsAt)) {
                return true;
            }
        }
        return false;
    }

    private void choose(double sizeOfUnknowns) {
        size = sizeOfUnknowns;
        values.clear();
        body.forEach(this::compute);
    }

    /** Halves in the order of the doubles' bits, so that 63 halvings find a point of any size to its last digit. */
    private DoubleStream switchPoints(Switch change, List<Node> path) {
        List<Range> pieces = List.of(Range.of(-FURTHEST, -0.0), Range.of(0, FURTHEST));
        for (int halving = 0; halving < Long.SIZE - 1; halving++) {
            pieces = pieces.stream()
                    .flatMap(Jumps::halves)
                    .filter(piece -> maySwitch(over(piece, change, path)))
                    .toList();
            if (pieces.size() > MOST_PIECES) {
                pieces = likeliest(pieces, change, path);
            }
        }
        return pieces.stream().mapToDouble(Range::low);
    }

    private static boolean maySwitch(Range range) {
        return range.contains(0) && !range.isPoint();
    }

    private static Stream<Range> halves(Range piece) {
        long low = Double.doubleToRawLongBits(piece.low()), high = Double.doubleToRawLongBits(piece.high());
        double middle = Double.longBitsToDouble(low + (high - low) / 2);
        return Stream.of(Range.of(piece.low(), middle), Range.of(middle, piece.high()));
    }

    /** Those whose ends differ in sign surely hold a switch. After them come the ones nearest to ±1. */
    private List<Range> likeliest(List<Range> pieces, Switch change, List<Node> path) {
        DoubleUnaryOperator sign =
                point -> Math.signum(over(Range.of(point), change, path).low());
        Set<Range> sure = pieces.stream()
                .filter(piece -> sign.applyAsDouble(piece.low()) != sign.applyAsDouble(piece.high()))
                .collect(Collectors.toSet());
        return pieces.stream()
                .sorted(Comparator.comparing((Range piece) -> !sure.contains(piece))
                        .thenComparingDouble(piece -> Math.abs(Math.log(piece.reachFrom(0)))))
                .limit(MOST_PIECES)
                .toList();
    }

    /** The values of a switch as the variable runs over a piece. */
    private Range over(Range piece, Switch change, List<Node> path) {
        Map<Node, Range> ranges = new HashMap<>();
        ranges.put(variable, piece);
        Function<Node, Range> rangeOf = node -> ranges.containsKey(node) ? ranges.get(node) : Range.of(valueOf(node));
        path.forEach(node -> ranges.put(node, Range.of(node, rangeOf)));
        Range value = rangeOf.apply(change.value);
        return change.other == null ? value : value.minus(rangeOf.apply(change.other));
    }

    /** As the gap closes, the difference stays at a jump, shrinks at a slope or cusp, and grows at a pole. */
    private boolean jumpsAt(double point) {
        double scale = Math.abs(point) < 1e-100 ? 1e-3 : Math.abs(point);
        double left = at(point - 1e-13 * scale), leftError = roundingError();
        double near = Math.abs(at(point + 1e-13 * scale) - left), rounding = leftError + roundingError();
        double far = Math.abs(at(point + 1e-10 * scale) - at(point - 1e-10 * scale));
        // The gap is 20 times as wide as the blur behind that error, so a slope alone stays below this multiple of it.
        return near > far / 2 && near < 2 * far && near > 50 * rounding;
    }

    /** A generous bound on the rounding in the latest value, as in eˣ − 1 near 0. It does not shrink either. */
    private double roundingError() {
        Map<Node, Range> ranges = new HashMap<>();
        Function<Node, Range> rangeOf =
                node -> ranges.containsKey(node) ? ranges.get(node) : blurred(Range.of(valueOf(node)));
        for (Node node : moving) {
            boolean selects = node.isComparison() || node.applies(Entrywise.SIGN);
            ranges.put(node, selects ? Range.of(valueOf(node)) : blurred(Range.of(node, rangeOf)));
        }
        double error = rangeOf.apply(root).reachFrom(valueOf(root));
        return Double.isFinite(error) ? error : 0;
    }

    private static Range blurred(Range range) {
        return range.times(Range.of(1 - 1e-14, 1 + 1e-14));
    }

    private double at(double point) {
        values.put(variable, point);
        moving.forEach(this::compute);
        return valueOf(root);
    }

    private void compute(Node node) {
        double[] arguments = node.inputs().stream().mapToDouble(this::valueOf).toArray();
        values.put(
                node,
                node.operation() instanceof Operation.Apply apply
                        ? apply.function().at(arguments)
                        : arguments[0]);
    }

    private double valueOf(Node node) {
        return node.operation() instanceof Operation.Constant constant
                ? constant.value()
                : values.computeIfAbsent(node, this::guess);
    }

    /** A mean often serves as a level or a variance, with a sign that the graph does not show, so it stays positive. */
    private double guess(Node node) {
        double share = unknowns.nextDouble(0.05, 0.95);
        return switch (node.operation()) {
            case Operation.Draw draw when draw.law() == Law.UNIFORM -> share;
            case Operation.Draw draw when draw.law() == Law.BERNOULLI -> Math.rint(share);
            case Operation.Draw _, Operation.Product _, Operation.Saddle _ ->
                unknowns.nextBoolean() ? size * share : -size * share;
            default -> size * share;
        };
    }
}
