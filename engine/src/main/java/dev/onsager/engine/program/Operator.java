package dev.onsager.engine.program;

import dev.onsager.engine.graph.Calculus;
import dev.onsager.engine.graph.Correction;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.matrix.Direction;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A matrix of a program, or a sum, multiple or product of such. Combinations are never formed. Immutable. */
public final class Operator {
    /** The most matrices and operations in one combination. */
    public static final int MAX_TERMS = 1000;

    /**
     * In argmin, a column scaled by 0 is scaled by the first of these instead, so that the penalty still sets its weight.
     * The second keeps that weight from fitting the data where there is no penalty. Both are far below rounding.
     */
    private static final double NO_SCALE = 1e-50, FAINT_RIDGE = 1e-30;

    @FunctionalInterface
    private interface Action {
        Expr on(Expr operand, boolean transposed, Correction correction);
    }

    /** The form diag(left)·X·diag(right), which argmin takes. A missing factor is 1, and a diagonal may be a scalar. */
    private record Form(
            @Nullable Expr left,
            @Nullable Direction matrix,
            @Nullable Expr right) {
        Form transpose() {
            return matrix == null ? this : new Form(right, matrix.opposite(), left);
        }

        /** Null for a product of two matrices. A diagonal operator has only a left factor. */
        @Nullable
        Form times(Form other) {
            if (matrix == null) {
                return new Form(product(left, other.left), other.matrix, other.right);
            }
            return other.matrix == null ? new Form(left, matrix, product(right, other.left)) : null;
        }

        private static @Nullable Expr product(@Nullable Expr a, @Nullable Expr b) {
            return a == null ? b : b == null ? a : a.times(b);
        }
    }

    private final Graph graph;
    private final long rows;
    private final long columns;
    private final int terms;
    private final @Nullable Form form;
    private final Action action;

    private Operator(Graph graph, long rows, long columns, int terms, @Nullable Form form, Action action) {
        if (terms > MAX_TERMS) {
            throw graph.mistake(
                    "a matrix expression may have up to " + MAX_TERMS + " terms; apply it to a vector sooner");
        }
        this.graph = graph;
        this.rows = rows;
        this.columns = columns;
        this.terms = terms;
        this.form = form;
        this.action = action;
    }

    static Operator of(Graph graph, Direction direction) {
        Action product = (f, transposed, correction) ->
                new Expr(graph, graph.product(transposed ? direction.opposite() : direction, f.in(graph), correction));
        return new Operator(graph, direction.rows(), direction.columns(), 1, new Form(null, direction, null), product);
    }

    static Operator diag(Expr entries) {
        if (!entries.isVector()) {
            throw entries.graph.mistake("diag takes a vector; for a multiple of the identity, write diag(c * ones(n))");
        }
        long n = entries.length();
        return new Operator(entries.graph, n, n, 1, new Form(entries, null, null), (f, _, _) -> entries.times(f));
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
        Direction plain = plain();
        if (plain != null) {
            return of(graph, plain.opposite());
        }
        Action flipped = (f, transposed, correction) -> action.on(f, !transposed, correction);
        return new Operator(
                graph,
                /* rows= */ columns,
                /* columns= */ rows,
                terms + 1,
                form == null ? null : form.transpose(),
                flipped);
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
        return new Operator(
                graph,
                rows,
                columns,
                terms + 1,
                form == null ? null : new Form(factor, null, null).times(form),
                scaled);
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
                throw graph.mistake(
                        "debiased takes one goe, gaussian, wigner or iid matrix at a time, not a product of matrices. "
                                + Graph.INSTEAD_OF_DEBIASED);
            }
            return transposed
                    ? right.action.on(action.on(f, true, Correction.NONE), true, Correction.NONE)
                    : action.on(right.action.on(f, false, Correction.NONE), false, Correction.NONE);
        };
        return new Operator(
                graph,
                rows,
                right.columns,
                terms + right.terms,
                form == null || right.form == null ? null : form.times(right.form),
                product);
    }

    /**
     * {@return the w that minimises Σ loss(Xw) + Σ penalty(w)} Both functions must be entrywise and convex, and may use
     * any earlier values. Kinks are allowed. X is one matrix of independent entries, which may have a diagonal operator on either side.
     *
     * @param loss a function of Xw
     * @param penalty a function of w
     */
    public Expr argmin(UnaryOperator<Expr> loss, UnaryOperator<Expr> penalty) {
        return unscaled(argmin(loss, penalty, false));
    }

    /**
     * {@return the w and the c that minimise Σ loss(Xw + c) + Σ penalty(w)} The functions are as for {@link #argmin}.
     *
     * @param loss a function of Xw + c
     * @param penalty a function of w
     */
    public Fit argminWithIntercept(UnaryOperator<Expr> loss, UnaryOperator<Expr> penalty) {
        if (designForm().left != null) {
            throw graph.mistake("with an intercept, the rows cannot be scaled by diag; put their weights in the loss");
        }
        Node solution = argmin(loss, penalty, true);
        return new Fit(unscaled(solution), new Expr(graph, graph.intercept(solution)));
    }

    /** Solves for w′ = right·w, on the matrix alone. */
    private Node argmin(UnaryOperator<Expr> loss, UnaryOperator<Expr> penalty, boolean intercept) {
        Form design = designForm();
        Direction direction = Objects.requireNonNull(design.matrix);
        Expr left = design.left, right = design.right;
        UnaryOperator<Expr> ofRows = left == null ? loss : p -> loss.apply(p.times(left));
        UnaryOperator<Expr> ofColumns = right == null
                ? penalty
                : scaled -> {
                    Expr w = scaled.over(right.plus(NO_SCALE));
                    Expr isAbsent = Functions.exp(Functions.abs(right).times(-1 / NO_SCALE));
                    return penalty.apply(w).plus(isAbsent.times(FAINT_RIDGE).times(w.times(w)));
                };
        Side rowSide = Calculus.formula(graph, "the loss", Functions.onNodes(graph, ofRows), rows, intercept);
        Side columnSide = Calculus.formula(graph, "the penalty", Functions.onNodes(graph, ofColumns), columns, false);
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
        Direction direction = designForm().matrix;
        if (direction == null || plain() == null) {
            throw graph.mistake("saddle takes a matrix without factors; put them in the resolvents");
        }
        Node solution = graph.saddle(direction, custom(u, uHistory), custom(v, vHistory));
        return new Saddle(new Expr(graph, graph.dual(solution)), new Expr(graph, solution));
    }

    private Expr unscaled(Node solution) {
        Expr right = designForm().right, scaled = new Expr(graph, solution);
        return right == null ? scaled : scaled.over(right.plus(NO_SCALE));
    }

    /** With any scalar factor on the right, where an intercept is not scaled with it. */
    private Form designForm() {
        if (form == null
                || form.matrix == null
                || form.matrix.matrix().symmetric()
                || !form.matrix.matrix().hasGaussianLimit()) {
            throw graph.mistake("argmin needs one matrix from gaussian(n, d) or iid(n, d, entries), or its transpose,"
                    + " which may have a diag on either side");
        }
        return form.left == null || form.left.isVector()
                ? form
                : new Form(null, form.matrix, Form.product(form.left, form.right));
    }

    /** The direction, if this is one matrix and nothing else. */
    private @Nullable Direction plain() {
        return form != null && form.left == null && form.right == null ? form.matrix : null;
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
