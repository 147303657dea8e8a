package dev.onsager.engine.graph;

import dev.onsager.kernels.Entrywise;
import java.util.function.Function;

/**
 * An interval that holds every value that an expression can take. It may be wider than need be, since each operation
 * takes its arguments to be unrelated. Rounding is ignored, and so are arguments outside a function's domain.
 */
public record Range(double low, double high) {
    public static final Range ALL = new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    public static final Range UNIT = new Range(0, 1);

    /** The range between two values, in either order; everything if one is NaN. */
    public static Range of(double a, double b) {
        return Double.isNaN(a) || Double.isNaN(b) ? ALL : new Range(Math.min(a, b), Math.max(a, b));
    }

    public static Range of(double value) {
        return of(value, value);
    }

    /** The range of an entrywise operation or a spread, given those of its inputs. */
    public static Range of(Node node, Function<Node, Range> inputs) {
        Range x = inputs.apply(node.input(0));
        if (!(node.operation() instanceof Operation.Apply apply)) {
            return x;
        }
        Entrywise function = apply.function();
        Range y = inputs.apply(node.inputs().getLast());
        return switch (function) {
            case ADD -> of(x.low + y.low, x.high + y.high);
            case SUBTRACT -> x.minus(y);
            case MULTIPLY -> node.input(0).equals(node.input(1)) ? x.abs().times(x.abs()) : x.times(y);
            case DIVIDE -> x.times(y.inverse());
            case POWER -> x.low < 0 ? ALL : x.ends(Entrywise.LOG).times(y).ends(Entrywise.EXP);
            case MODULO -> y.or(of(0));
            case FLOOR_DIVIDE -> x.times(y.inverse()).minus(UNIT);
            case LESS -> of(x.high < y.low ? 1 : 0, x.low < y.high ? 1 : 0);
            case LESS_EQUAL -> of(x.high <= y.low ? 1 : 0, x.low <= y.high ? 1 : 0);
            case EQUAL -> x.minus(y).isZero();
            case NOT_EQUAL -> of(1).minus(x.minus(y).isZero());
            case MAXIMUM -> of(Math.max(x.low, y.low), Math.max(x.high, y.high));
            case MINIMUM -> of(Math.min(x.low, y.low), Math.min(x.high, y.high));
            case WHERE -> x.choose(inputs.apply(node.input(1)), y);
            case SOFT -> x.corners(function, y);
            case ABS -> x.abs();
            case SQRT, LOG -> of(Math.max(0, x.low), x.high).ends(function);
            case LOG1P -> of(Math.max(-1, x.low), x.high).ends(function);
            case SIGN, ROUND, EXP, TANH, SIGMOID, SOFTPLUS, ERF, ERFCX, EXPM1, SINH, ARCTAN -> x.ends(function);
            case COSH, LOGCOSH -> x.abs().ends(function);
            case ARCTANH -> x.and(of(-1, 1)).ends(function);
            case POISSON_QUANTILE -> x.and(of(0x1p-53, 1 - 0x1p-53)).corners(function, of(Math.max(0, y.low), y.high));
            case SIN, COS -> x.wave(function);
        };
    }

    public boolean isPoint() {
        return low == high;
    }

    public boolean contains(double value) {
        return low <= value && value <= high;
    }

    /** The furthest that a member lies from a value. */
    public double reachFrom(double value) {
        return Math.max(high - value, value - low);
    }

    /** The part within another range, which must also hold every value. */
    public Range and(Range other) {
        return of(Math.max(low, other.low), Math.min(high, other.high));
    }

    public Range or(Range other) {
        return of(Math.min(low, other.low), Math.max(high, other.high));
    }

    public Range minus(Range y) {
        return of(low - y.high, high - y.low);
    }

    public Range times(Range y) {
        return of(product(low, y.low), product(high, y.high)).or(of(product(low, y.high), product(high, y.low)));
    }

    /** An infinite end is only approached, so its product with 0 is 0. */
    private static double product(double a, double b) {
        return a == 0 || b == 0 ? 0 : a * b;
    }

    private Range inverse() {
        return low < 0 && high >= 0 ? ALL : of(1 / (low + 0.0), 1 / high);
    }

    private Range abs() {
        return of(contains(0) ? 0 : Math.min(Math.abs(low), Math.abs(high)), reachFrom(0));
    }

    private Range isZero() {
        return !contains(0) ? of(0) : isPoint() ? of(1) : UNIT;
    }

    private Range choose(Range yes, Range no) {
        return !contains(0) ? yes : isPoint() ? no : yes.or(no);
    }

    /** For a monotone function. */
    private Range ends(Entrywise function) {
        return of(function.at(low), function.at(high));
    }

    /** For a function that is monotone in each argument. */
    private Range corners(Entrywise function, Range y) {
        return of(function.at(low, y.low), function.at(high, y.high))
                .or(of(function.at(low, y.high), function.at(high, y.low)));
    }

    /** The slope of a sine is at most 1. */
    private Range wave(Entrywise function) {
        double middle = function.at(low / 2 + high / 2), radius = high / 2 - low / 2;
        return of(middle - radius, middle + radius).and(of(-1, 1));
    }
}
