package dev.onsager.engine.graph;

import static dev.onsager.kernels.Entrywise.ADD;
import static dev.onsager.kernels.Entrywise.DIVIDE;
import static dev.onsager.kernels.Entrywise.EQUAL;
import static dev.onsager.kernels.Entrywise.LESS;
import static dev.onsager.kernels.Entrywise.MULTIPLY;
import static dev.onsager.kernels.Entrywise.SUBTRACT;
import static dev.onsager.kernels.Entrywise.WHERE;

import dev.onsager.kernels.Entrywise;
import java.util.stream.Stream;

/** The derivative of each entrywise operation, as new nodes of the graph. */
final class ChainRule {
    final Node zero, one;
    private final Graph graph;

    private final boolean guardsOverflow;

    /** The guard is a switch, which a solver would take for a kink. */
    ChainRule(Graph graph, boolean guardsOverflow) {
        this.graph = graph;
        this.guardsOverflow = guardsOverflow;
        zero = graph.constant(0);
        one = graph.constant(1);
    }

    /** The derivative of an entrywise operation f(x, y, …), given those of its arguments. */
    Node slope(Node f, Node[] rates) {
        if (!(f.operation() instanceof Operation.Apply(Entrywise function))) {
            return rates[0];
        }
        Node x = f.input(0);
        Node y = f.inputs().getLast();
        Node dx = rates[0];
        Node dy = rates[rates.length - 1];
        return switch (function) {
            case ADD -> plus(dx, dy);
            case SUBTRACT -> minus(dx, dy);
            case MULTIPLY -> x.equals(y) ? times(times(number(2), dx), x) : plus(times(dx, y), times(x, dy));
            case DIVIDE -> guarded(f, over(minus(dx, times(f, dy)), y));
            case POWER ->
                plus(
                        times(times(y, of(Entrywise.POWER, x, minus(y, one))), dx),
                        times(times(f, of(Entrywise.LOG, x)), dy));
            case MODULO -> minus(dx, times(of(Entrywise.FLOOR_DIVIDE, x, y), dy));
            case FLOOR_DIVIDE, LESS, LESS_EQUAL, EQUAL, NOT_EQUAL, SIGN, ROUND, POISSON_QUANTILE -> zero;
            case MAXIMUM -> choose(of(LESS, x, y), dy, dx);
            case MINIMUM -> choose(of(LESS, y, x), dy, dx);
            case WHERE -> choose(x, rates[1], dy);
            case SOFT -> choose(of(LESS, y, of(Entrywise.ABS, x)), minus(dx, times(of(Entrywise.SIGN, x), dy)), zero);
            case ABS -> times(of(Entrywise.SIGN, x), dx);
            case SQRT -> over(dx, times(number(2), f));
            case EXP -> times(f, dx);
            case LOG -> over(dx, x);
            case LOG1P -> over(dx, plus(x, one));
            case TANH -> times(minus(one, times(f, f)), dx);
            case SIGMOID -> times(times(f, minus(one, f)), dx);
            case SOFTPLUS -> times(of(Entrywise.SIGMOID, x), dx);
            case EXPM1 -> times(of(Entrywise.EXP, x), dx);
            case SINH -> times(of(Entrywise.COSH, x), dx);
            case COSH -> times(of(Entrywise.SINH, x), dx);
            case LOGCOSH -> times(of(Entrywise.TANH, x), dx);
            case ARCTAN -> over(dx, plus(one, times(x, x)));
            case ARCTANH -> over(dx, times(minus(one, x), plus(one, x)));
            case SIN -> times(of(Entrywise.COS, x), dx);
            case COS -> minus(zero, times(of(Entrywise.SIN, x), dx));
            case ERF -> times(of(Entrywise.EXP, minus(zero, times(x, x))), times(number(2 / Math.sqrt(Math.PI)), dx));
            case ERFCX -> times(minus(times(x, f), number(1 / Math.sqrt(Math.PI))), times(number(2), dx));
        };
    }

    /** Far in the tail of 1/(1 + eˣ) or 1/erfcx(x) the quotient rule gives 0·∞, for a slope that is 0. */
    private Node guarded(Node quotient, Node slope) {
        if (!guardsOverflow || slope.isConstant(0) || !growsExponentially(quotient.input(1), 3)) {
            return slope;
        }
        Node overflows = of(LESS, number(1e154), of(Entrywise.ABS, quotient.input(1)));
        Node vanishes = of(LESS, of(Entrywise.ABS, quotient), number(1e-100));
        return choose(overflows, choose(vanishes, zero, slope), slope);
    }

    private static boolean growsExponentially(Node node, int depth) {
        return Stream.of(Entrywise.EXP, Entrywise.EXPM1, Entrywise.SINH, Entrywise.COSH, Entrywise.ERFCX)
                        .anyMatch(node::applies)
                || (depth > 0
                        && node.isEntrywise()
                        && node.inputs().stream().anyMatch(input -> growsExponentially(input, depth - 1)));
    }

    private Node choose(Node condition, Node yes, Node no) {
        return yes.equals(no) ? yes : of(WHERE, condition, yes, no);
    }

    private Node plus(Node a, Node b) {
        return a.isConstant(0) ? b : b.isConstant(0) ? a : of(ADD, a, b);
    }

    Node minus(Node a, Node b) {
        return b.isConstant(0) ? a : a.isConstant(0) ? times(number(-1), b) : of(SUBTRACT, a, b);
    }

    private Node times(Node a, Node b) {
        if (a.isConstant(0) || b.isConstant(0)) {
            return zero;
        }
        if (a.operation() instanceof Operation.Constant && !(b.operation() instanceof Operation.Constant)) {
            return times(b, a);
        }
        // Folding (x·2)·½ to x spares the solvers a pass for each such factor.
        if (b.operation() instanceof Operation.Constant
                && a.applies(MULTIPLY)
                && a.input(1).operation() instanceof Operation.Constant) {
            return times(a.input(0), of(MULTIPLY, a.input(1), b));
        }
        return b.isConstant(1) ? a : of(MULTIPLY, a, b);
    }

    private Node over(Node a, Node b) {
        return b.operation() instanceof Operation.Constant || a.isConstant(0)
                ? times(a, of(DIVIDE, one, b))
                : of(DIVIDE, a, b);
    }

    private Node number(double value) {
        return graph.constant(value);
    }

    private Node of(Entrywise function, Node... arguments) {
        return graph.apply(function, arguments);
    }
}
