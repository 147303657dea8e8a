package dev.onsager.engine.program;

import dev.onsager.engine.graph.Calculus;
import dev.onsager.engine.graph.Correction;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.matrix.Direction;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A matrix of a program, or a sum, multiple or product of such. Combinations are never formed. Immutable. */
public final class Operator {
    /** The most matrices and operations in one combination. */
    public static final int MAX_TERMS = 1000;

    @FunctionalInterface
    private interface Action {
        Expr on(Expr operand, boolean transposed, Correction correction);
    }

    private final Graph graph;
    private final long rows;
    private final long columns;
    private final int terms;
    private final @Nullable Direction plain;
    private final Action action;

    private Operator(Graph graph, long rows, long columns, int terms, @Nullable Direction plain, Action action) {
        if (terms > MAX_TERMS) {
            throw graph.mistake(
                    "a matrix expression may have up to " + MAX_TERMS + " terms; apply it to a vector sooner");
        }
        this.graph = graph;
        this.rows = rows;
        this.columns = columns;
        this.terms = terms;
        this.plain = plain;
        this.action = action;
    }

    static Operator of(Graph graph, Direction direction) {
        Action product = (f, transposed, correction) ->
                new Expr(graph, graph.product(transposed ? direction.opposite() : direction, f.in(graph), correction));
        return new Operator(graph, direction.rows(), direction.columns(), 1, direction, product);
    }

    static Operator outer(Expr u, Expr v) {
        if (!u.isVector() || !v.in(u.graph).isVector()) {
            throw u.graph.mistake("outer takes two vectors");
        }
        Action product = (f, transposed, correction) -> (transposed ? v : u)
                .times(Functions.mean((transposed ? u : v).times(f)).times((double) f.length()));
        return new Operator(u.graph, u.length(), v.length(), 1, null, product);
    }

    /** {@return the length of a result} */
    public long rows() {
        return rows;
    }

    /** {@return the length of an operand} */
    public long columns() {
        return columns;
    }

    /** {@return the matrices and operations in this combination} */
    public int terms() {
        return terms;
    }

    /**
     * {@return the product with a vector}
     *
     * @param f the operand
     */
    public Expr times(Expr f) {
        return action.on(operand(f), false, Correction.NONE);
    }

    /**
     * {@return the product minus its Onsager term} That term sums over the operands that themselves went through this
     * method, with the coefficients of the state evolution.
     *
     * @param f the operand
     */
    public Expr debiased(Expr f) {
        return action.on(operand(f), false, Correction.PREDICTED);
    }

    /**
     * {@return the product minus an Onsager term that the run measures} Its coefficients are mean derivatives of the
     * operand, so a simulation needs no prediction. The prediction is that of {@link #debiased}.
     *
     * @param f the operand, a continuous entrywise function of earlier debiased products
     */
    public Expr debiasedByMeasurement(Expr f) {
        return action.on(operand(f), false, Correction.MEASURED);
    }

    /** {@return the transpose} */
    public Operator transpose() {
        if (plain != null) {
            return of(graph, plain.opposite());
        }
        Action flipped = (f, transposed, correction) -> action.on(f, !transposed, correction);
        return new Operator(graph, /* rows= */ columns, /* columns= */ rows, terms + 1, null, flipped);
    }

    /**
     * {@return this operator times a scalar}
     *
     * @param factor the scalar
     */
    public Operator scaledBy(Expr factor) {
        if (factor.isVector()) {
            throw graph.mistake("a matrix can be scaled only by a scalar; for a product with a vector, use @");
        }
        Action scaled = (f, transposed, correction) -> factor.times(action.on(f, transposed, correction));
        return new Operator(graph, rows, columns, terms + 1, null, scaled);
    }

    /**
     * {@return this operator times a number}
     *
     * @param factor the number
     */
    public Operator scaledBy(double factor) {
        return scaledBy(new Expr(graph, graph.constant(factor)));
    }

    /**
     * {@return the sum of two operators}
     *
     * @param other of the same shape
     */
    public Operator plus(Operator other) {
        if (rows != other.rows || columns != other.columns) {
            throw graph.mistake("cannot add a " + shape() + " matrix and a " + other.shape() + " one");
        }
        Action sum = (f, transposed, correction) ->
                action.on(f, transposed, correction).plus(other.action.on(f, transposed, correction));
        return new Operator(graph, rows, columns, terms + other.terms, null, sum);
    }

    /**
     * {@return the operator that applies {@code right}, then this one}
     *
     * @param right with a row for each column of this one
     */
    public Operator times(Operator right) {
        if (columns != right.rows) {
            throw graph.mistake("cannot multiply a " + shape() + " matrix by a " + right.shape() + " one");
        }
        Action product = (f, transposed, correction) -> {
            if (correction != Correction.NONE) {
                throw graph.mistake("debiased takes one matrix at a time, not a product of matrices");
            }
            return transposed
                    ? right.action.on(action.on(f, true, Correction.NONE), true, Correction.NONE)
                    : action.on(right.action.on(f, false, Correction.NONE), false, Correction.NONE);
        };
        return new Operator(graph, rows, right.columns, terms + right.terms, null, product);
    }

    /**
     * {@return the w that minimises Σ loss(Xw) + Σ penalty(w)} Both functions must be entrywise and convex, and may use
     * any earlier values. Kinks are allowed.
     *
     * @param loss a function of Xw
     * @param penalty a function of w
     */
    public Expr argmin(UnaryOperator<Expr> loss, UnaryOperator<Expr> penalty) {
        return new Expr(graph, argmin(loss, penalty, false));
    }

    /**
     * {@return the w and the c that minimise Σ loss(Xw + c) + Σ penalty(w)} The functions are as for {@link #argmin}.
     *
     * @param loss a function of Xw + c
     * @param penalty a function of w
     */
    public Fit argminWithIntercept(UnaryOperator<Expr> loss, UnaryOperator<Expr> penalty) {
        Node solution = argmin(loss, penalty, true);
        return new Fit(new Expr(graph, solution), new Expr(graph, graph.intercept(solution)));
    }

    private Node argmin(UnaryOperator<Expr> loss, UnaryOperator<Expr> penalty, boolean intercept) {
        Direction direction = design();
        Side rowSide = Calculus.formula(graph, "the loss", Functions.onNodes(graph, loss), rows, intercept);
        Side columnSide = Calculus.formula(graph, "the penalty", Functions.onNodes(graph, penalty), columns, false);
        return graph.saddle(direction, rowSide, columnSide);
    }

    /**
     * {@return the solution of max over u, min over v of u·Xv − φᵤ(u) + φᵥ(v)}
     *
     * @param u the resolvent of φᵤ
     * @param uHistory the vectors that φᵤ depends on, with an entry for each row
     * @param v the resolvent of φᵥ
     * @param vHistory the vectors that φᵥ depends on, with an entry for each column
     */
    public Saddle saddle(Resolvent u, List<Expr> uHistory, Resolvent v, List<Expr> vHistory) {
        Node solution = graph.saddle(design(), custom(u, uHistory), custom(v, vHistory));
        return new Saddle(new Expr(graph, graph.dual(solution)), new Expr(graph, solution));
    }

    private Direction design() {
        if (plain == null || plain.matrix().symmetric()) {
            throw graph.mistake(
                    "argmin needs a matrix from gaussian(n, d), or its transpose; put any scale in the loss");
        }
        return plain;
    }

    private Expr operand(Expr f) {
        if (f.length() != columns) {
            throw graph.mistake("a " + shape() + " matrix needs a vector of length " + columns + ", not "
                    + (f.isVector() ? f.length() : "a scalar")
                    + (f.length() == rows ? "; is a transpose missing?" : ""));
        }
        return f;
    }

    private String shape() {
        return rows + " × " + columns;
    }

    private Side custom(Resolvent resolvent, List<Expr> history) {
        return new Side.Custom(
                weight -> (in, out) -> resolvent.solve(in.getFirst(), weight, in.subList(1, in.size()), out),
                Functions.nodes(graph, history));
    }
}
