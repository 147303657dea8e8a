package dev.onsager.engine.graph;

import dev.onsager.kernels.Entrywise;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** One operation of a program and its result. Nodes are compared by identity, and numbered after their inputs. */
public final class Node {
    /** The order in which nodes were written. */
    public static final Comparator<Node> IN_ORDER = Comparator.comparingInt(Node::id);

    private final int id;
    private final Operation operation;
    private final List<Node> inputs;
    private final long length;
    private final Place place;
    private final boolean open;
    private final boolean random;

    Node(int id, Operation operation, List<Node> inputs, long length, Place place) {
        this.id = id;
        this.operation = operation;
        this.inputs = inputs;
        this.length = length;
        this.place = place;
        boolean anyOpen = operation instanceof Operation.Variable;
        boolean anyRandom = operation instanceof Operation.Product || operation instanceof Operation.Saddle;
        for (Node input : inputs) {
            anyOpen |= input.open;
            anyRandom |= input.random;
        }
        open = anyOpen;
        random = anyRandom;
    }

    public int id() {
        return id;
    }

    public Operation operation() {
        return operation;
    }

    public List<Node> inputs() {
        return inputs;
    }

    public Node input(int index) {
        return inputs.get(index);
    }

    /** 0 for a scalar. */
    public long length() {
        return length;
    }

    public boolean isVector() {
        return length > 0;
    }

    public Place place() {
        return place;
    }

    /** Whether it depends on a {@link Operation.Variable}, and so has no value of its own. */
    public boolean isOpen() {
        return open;
    }

    /** Whether it depends on a matrix, and so differs between the method and its comparison process. */
    public boolean dependsOnMatrix() {
        return random;
    }

    public boolean applies(Entrywise function) {
        return operation instanceof Operation.Apply apply && apply.function() == function;
    }

    public boolean isConstant(double value) {
        return operation instanceof Operation.Constant constant && constant.value() == value;
    }

    /** The operation as a user would name it. */
    public String describe() {
        return switch (operation) {
            case Operation.Apply apply ->
                switch (apply.function()) {
                    case ADD -> "a sum";
                    case SUBTRACT -> "a difference";
                    case MULTIPLY -> "a multiplication";
                    case DIVIDE, FLOOR_DIVIDE, MODULO -> "a division";
                    case POWER -> "a power";
                    case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL -> "a comparison";
                    case POISSON_QUANTILE -> "poisson";
                    default -> apply.function().name().toLowerCase(Locale.ROOT);
                };
            case Operation.Product product ->
                "the product with " + product.direction().name();
            case Operation.Whole whole -> whole.name();
            case Operation.Track track -> track.title();
            case Operation.Mean _ -> "mean";
            case Operation.Saddle _, Operation.Dual _, Operation.Resolvent _ -> "argmin";
            case Operation.Intercept _ -> "the intercept";
            default -> "a value";
        };
    }

    /** Whether each entry comes from the inputs' entries at the same place. */
    public boolean isEntrywise() {
        return operation instanceof Operation.Apply || operation instanceof Operation.Spread;
    }

    public boolean isComparison() {
        return applies(Entrywise.LESS)
                || applies(Entrywise.LESS_EQUAL)
                || applies(Entrywise.EQUAL)
                || applies(Entrywise.NOT_EQUAL);
    }
}
