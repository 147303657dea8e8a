package dev.onsager.engine.program;

import dev.onsager.engine.graph.Calculus;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.kernels.Entrywise;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions of the program language, for static import. */
public final class Functions {
    private Functions() {}

    /**
     * {@return any entrywise function of some values}
     *
     * @param function the function
     * @param arguments scalars, or vectors of one length
     */
    public static Expr apply(Entrywise function, Expr... arguments) {
        Graph graph = arguments[0].graph;
        return new Expr(
                graph, graph.apply(function, nodes(graph, List.of(arguments)).toArray(Node[]::new)));
    }

    /**
     * {@return tanh x}
     *
     * @param x a scalar or a vector
     */
    public static Expr tanh(Expr x) {
        return apply(Entrywise.TANH, x);
    }

    /**
     * {@return eˣ}
     *
     * @param x a scalar or a vector
     */
    public static Expr exp(Expr x) {
        return apply(Entrywise.EXP, x);
    }

    /**
     * {@return ln x}
     *
     * @param x a scalar or a vector
     */
    public static Expr log(Expr x) {
        return apply(Entrywise.LOG, x);
    }

    /**
     * {@return ln(1 + x)}
     *
     * @param x a scalar or a vector
     */
    public static Expr log1p(Expr x) {
        return apply(Entrywise.LOG1P, x);
    }

    /**
     * {@return √x}
     *
     * @param x a scalar or a vector
     */
    public static Expr sqrt(Expr x) {
        return apply(Entrywise.SQRT, x);
    }

    /**
     * {@return |x|}
     *
     * @param x a scalar or a vector
     */
    public static Expr abs(Expr x) {
        return apply(Entrywise.ABS, x);
    }

    /**
     * {@return −1, 0 or 1}
     *
     * @param x a scalar or a vector
     */
    public static Expr sign(Expr x) {
        return apply(Entrywise.SIGN, x);
    }

    /**
     * {@return sin x}
     *
     * @param x a scalar or a vector
     */
    public static Expr sin(Expr x) {
        return apply(Entrywise.SIN, x);
    }

    /**
     * {@return cos x}
     *
     * @param x a scalar or a vector
     */
    public static Expr cos(Expr x) {
        return apply(Entrywise.COS, x);
    }

    /**
     * {@return the error function of x}
     *
     * @param x a scalar or a vector
     */
    public static Expr erf(Expr x) {
        return apply(Entrywise.ERF, x);
    }

    /**
     * {@return exp(x²)·erfc(x)}
     *
     * @param x a scalar or a vector
     */
    public static Expr erfcx(Expr x) {
        return apply(Entrywise.ERFCX, x);
    }

    /**
     * {@return 1/(1 + e⁻ˣ)}
     *
     * @param x a scalar or a vector
     */
    public static Expr sigmoid(Expr x) {
        return apply(Entrywise.SIGMOID, x);
    }

    /**
     * {@return ln(1 + eˣ)}
     *
     * @param x a scalar or a vector
     */
    public static Expr softplus(Expr x) {
        return apply(Entrywise.SOFTPLUS, x);
    }

    /**
     * {@return eˣ − 1}
     *
     * @param x a scalar or a vector
     */
    public static Expr expm1(Expr x) {
        return apply(Entrywise.EXPM1, x);
    }

    /**
     * {@return sinh x}
     *
     * @param x a scalar or a vector
     */
    public static Expr sinh(Expr x) {
        return apply(Entrywise.SINH, x);
    }

    /**
     * {@return cosh x}
     *
     * @param x a scalar or a vector
     */
    public static Expr cosh(Expr x) {
        return apply(Entrywise.COSH, x);
    }

    /**
     * {@return ln cosh x, which does not overflow}
     *
     * @param x a scalar or a vector
     */
    public static Expr logcosh(Expr x) {
        return apply(Entrywise.LOGCOSH, x);
    }

    /**
     * {@return arctan x}
     *
     * @param x a scalar or a vector
     */
    public static Expr arctan(Expr x) {
        return apply(Entrywise.ARCTAN, x);
    }

    /**
     * {@return arctanh x}
     *
     * @param x a scalar or a vector
     */
    public static Expr arctanh(Expr x) {
        return apply(Entrywise.ARCTANH, x);
    }

    /**
     * {@return the larger of x and y}
     *
     * @param x a scalar or a vector
     * @param y likewise
     */
    public static Expr maximum(Expr x, Expr y) {
        return apply(Entrywise.MAXIMUM, x, y);
    }

    /**
     * {@return the smaller of x and y}
     *
     * @param x a scalar or a vector
     * @param y likewise
     */
    public static Expr minimum(Expr x, Expr y) {
        return apply(Entrywise.MINIMUM, x, y);
    }

    /**
     * {@return x, limited to a range}
     *
     * @param x a scalar or a vector
     * @param low the lower limit
     * @param high the upper limit
     */
    public static Expr clip(Expr x, Expr low, Expr high) {
        return minimum(maximum(x, low), high);
    }

    /**
     * {@return sign(x)·max(|x| − level, 0)}
     *
     * @param x a scalar or a vector
     * @param level the threshold
     */
    public static Expr soft(Expr x, Expr level) {
        return apply(Entrywise.SOFT, x, level);
    }

    /**
     * {@return one of two values for each entry; a NaN in the other is harmless}
     *
     * @param condition selects {@code yes} where it is not 0
     * @param yes the first choice
     * @param no the second choice
     */
    public static Expr where(Expr condition, Expr yes, Expr no) {
        return apply(Entrywise.WHERE, condition, yes, no);
    }

    /**
     * {@return the mean of the entries, a scalar}
     *
     * @param x a scalar or a vector
     */
    public static Expr mean(Expr x) {
        return new Expr(x.graph, x.graph.mean(x.node));
    }

    /**
     * {@return the entrywise derivative of a function at x}
     *
     * @param function entrywise in its argument, and without jumps
     * @param x a scalar or a vector
     */
    public static Expr derivative(UnaryOperator<Expr> function, Expr x) {
        return new Expr(x.graph, Calculus.derivative(x.graph, onNodes(x.graph, function), x.node));
    }

    /**
     * {@return the operator u·vᵀ, which is never formed}
     *
     * @param u a vector
     * @param v a vector
     */
    public static Operator outer(Expr u, Expr v) {
        return Operator.outer(u, v);
    }

    /**
     * {@return the diagonal operator with these entries}
     *
     * @param entries a vector
     */
    public static Operator diag(Expr entries) {
        return Operator.diag(entries);
    }

    /**
     * {@return x with entry i moved to i + shift, cyclically}
     *
     * @param x a vector
     * @param shift how far
     */
    public static Expr roll(Expr x, long shift) {
        long tail = x.isVector() ? Math.floorMod(shift, x.length()) * Double.BYTES : 0;
        VectorFunction roll = (in, out) -> {
            MemorySegment.copy(in.getFirst(), 0, out, tail, out.byteSize() - tail);
            MemorySegment.copy(in.getFirst(), out.byteSize() - tail, out, 0, tail);
        };
        return whole("roll", roll, true, List.of(x));
    }

    /**
     * {@return the entries of x in rising order}
     *
     * @param x a vector
     */
    public static Expr sort(Expr x) {
        VectorFunction sort = (in, out) -> {
            Sort.inPlace(out.copyFrom(in.getFirst()));
        };
        return whole("sort", sort, true, List.of(x));
    }

    /**
     * {@return the result of any function of whole vectors, as long as its first argument}
     *
     * @param name for error messages
     * @param function the function
     * @param arguments vectors of one length
     */
    public static Expr whole(String name, VectorFunction function, Expr... arguments) {
        return whole(name, function, false, List.of(arguments));
    }

    private static Expr whole(String name, VectorFunction function, boolean rearranges, List<Expr> arguments) {
        Graph graph = arguments.getFirst().graph;
        return new Expr(
                graph, graph.whole(new Operation.Whole(name, function::apply, rearranges), nodes(graph, arguments)));
    }

    static List<Node> nodes(Graph graph, List<Expr> values) {
        return values.stream().map(value -> value.in(graph)).toList();
    }

    static UnaryOperator<Node> onNodes(Graph graph, UnaryOperator<Expr> function) {
        return node -> function.apply(new Expr(graph, node)).in(graph);
    }
}
