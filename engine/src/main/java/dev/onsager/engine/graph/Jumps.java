package dev.onsager.engine.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds where an entrywise function is discontinuous. Its form cannot tell: sign(x)·max(|x| − a, 0) and the Huber loss
 * are continuous. So each point at which an operation switches branch is located by bisection, and the function is
 * compared on its two sides, for a few choices of the values that are not known yet.
 */
public final class Jumps {
    private static final int CHOICES = 4;

    /** How many of the function's earlier ingredients are computed, so that relations among them hold. */
    private static final int INGREDIENTS = 64;

    /** The search covers ±e^t for t up to this, which is 10⁻¹⁰ to 10¹⁰. */
    private static final int LOG_RANGE = 23;

    /** An operation changes branch where {@code value + sign·other} changes sign. */
    record Switch(Node value, double sign, @Nullable Node other) {}

    private enum Shape {
        CONTINUOUS,
        STEP_AT_ZERO,
        STEP_WHERE_EQUAL,
        STAIRCASE
    }

    private final Node root;
    private final Node variable;
    private final List<Node> body;
    private final Map<Node, Double> values = new HashMap<>();
    private final SplittableRandom unknowns = new SplittableRandom(1);

    private Jumps(Node root, Node variable) {
        this.root = root;
        this.variable = variable;
        int[] budget = {INGREDIENTS};
        body = Walk.ancestors(
                List.of(root),
                node -> !node.equals(variable)
                        && (node.operation() instanceof Operation.Apply || node.operation() instanceof Operation.Spread)
                        && (node.id() > variable.id() || budget[0]-- > 0));
    }

    /** The operations that make {@code root} jump as {@code variable} moves. */
    public static List<Node> find(Node root, Node variable) {
        Jumps jumps = new Jumps(root, variable);
        Set<Node> moves = new HashSet<>(List.of(variable));
        List<Node> found = new ArrayList<>();
        for (Node node : jumps.body) {
            if (node.inputs().stream().anyMatch(moves::contains) && moves.add(node) && jumps.causesJump(node)) {
                found.add(node);
            }
        }
        return found;
    }

    /** Whether an operation's own value can jump. */
    public static boolean canJump(Node node) {
        return shape(node) != Shape.CONTINUOUS;
    }

    /** The switches of an operation whose own value jumps at them. */
    static List<Switch> switches(Node node) {
        return switch (shape(node)) {
            case STEP_AT_ZERO -> List.of(new Switch(node.input(0), 0, null));
            case STEP_WHERE_EQUAL -> List.of(new Switch(node.input(0), -1, node.input(1)));
            case CONTINUOUS, STAIRCASE -> List.of();
        };
    }

    private static Shape shape(Node node) {
        if (!(node.operation() instanceof Operation.Apply apply)) {
            return Shape.CONTINUOUS;
        }
        return switch (apply.function()) {
            case SIGN -> Shape.STEP_AT_ZERO;
            case LESS, LESS_EQUAL -> Shape.STEP_WHERE_EQUAL;
            case ROUND, MODULO, FLOOR_DIVIDE -> Shape.STAIRCASE;
            // These differ at single points only, or jump only because their condition does.
            case EQUAL, NOT_EQUAL, WHERE -> Shape.CONTINUOUS;
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MAXIMUM, MINIMUM, SOFT, ABS, SQRT -> Shape.CONTINUOUS;
            case EXP, LOG, LOG1P, TANH, SIGMOID, SOFTPLUS, SIN, COS, ERF, ERFCX -> Shape.CONTINUOUS;
        };
    }

    private boolean causesJump(Node node) {
        if (shape(node) == Shape.STAIRCASE) {
            return true;
        }
        for (Switch change : switches(node)) {
            for (int choice = 0; choice < CHOICES; choice++) {
                values.clear();
                double previous = gridPoint(-4 * LOG_RANGE - 1);
                boolean wasBelow = isBelow(change, previous);
                for (int i = -4 * LOG_RANGE; i <= 4 * LOG_RANGE + 1; i++) {
                    double point = gridPoint(i);
                    boolean below = isBelow(change, point);
                    if (below != wasBelow && jumpsBetween(change, previous, point)) {
                        return true;
                    }
                    previous = point;
                    wasBelow = below;
                }
            }
        }
        return false;
    }

    private static double gridPoint(int i) {
        return Math.signum((double) i) * StrictMath.exp(Math.abs(i) / 2.0 - LOG_RANGE);
    }

    /** Across a jump the difference stays as the gap closes; across a slope or a cusp it shrinks. */
    private boolean jumpsBetween(Switch change, double from, double to) {
        boolean below = isBelow(change, from);
        double low = from;
        double high = to;
        for (int halving = 0; halving < 60; halving++) {
            double middle = (low + high) / 2;
            if (isBelow(change, middle) == below) {
                low = middle;
            } else {
                high = middle;
            }
        }
        double scale = Math.max(Math.abs(low), 1e-3);
        double near = Math.abs(at(high + 1e-12 * scale) - at(low - 1e-12 * scale));
        double far = Math.abs(at(high + 1e-8 * scale) - at(low - 1e-8 * scale));
        return near > far / 2 && near > 1e-13 * Math.max(1, Math.abs(at(low)));
    }

    private boolean isBelow(Switch change, double point) {
        at(point);
        return valueOf(change.value()) + (change.other() == null ? 0 : change.sign() * valueOf(change.other())) < 0;
    }

    private double at(double point) {
        values.put(variable, point);
        for (Node node : body) {
            double[] arguments = new double[node.inputs().size()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = valueOf(node.input(i));
            }
            values.put(
                    node,
                    node.operation() instanceof Operation.Apply apply
                            ? apply.function().at(arguments)
                            : arguments[0]);
        }
        return valueOf(root);
    }

    private double valueOf(Node node) {
        return node.operation() instanceof Operation.Constant constant
                ? constant.value()
                : values.computeIfAbsent(node, _ -> unknowns.nextDouble(0.05, 0.95));
    }
}
