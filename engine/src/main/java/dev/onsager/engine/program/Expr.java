package dev.onsager.engine.program;

import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.kernels.Entrywise;

/**
 * A value of a program: a vector, or a scalar that may be known only at run time. Operations are entry by entry, and a
 * scalar combines with a vector of any length. Immutable.
 */
public final class Expr {
    final Graph graph;
    final Node node;

    Expr(Graph graph, Node node) {
        this.graph = graph;
        this.node = node;
    }

    /** {@return whether this is a vector} */
    public boolean isVector() {
        return node.isVector();
    }

    /** {@return the number of entries of a vector, or 0 for a scalar} */
    public long length() {
        return node.length();
    }

    /**
     * Makes a plain number usable beside this value.
     *
     * @param value the number
     * @return a scalar of the same program
     */
    public Expr constant(double value) {
        return new Expr(graph, graph.constant(value));
    }

    /** {@return −this} */
    public Expr negate() {
        return times(-1);
    }

    /**
     * Adds.
     *
     * @param other a scalar, or a vector of the same length
     * @return this + other
     */
    public Expr plus(Expr other) {
        return Functions.apply(Entrywise.ADD, this, other);
    }

    /**
     * Adds.
     *
     * @param other a number
     * @return this + other
     */
    public Expr plus(double other) {
        return plus(constant(other));
    }

    /**
     * Subtracts.
     *
     * @param other a scalar, or a vector of the same length
     * @return this − other
     */
    public Expr minus(Expr other) {
        return Functions.apply(Entrywise.SUBTRACT, this, other);
    }

    /**
     * Subtracts.
     *
     * @param other a number
     * @return this − other
     */
    public Expr minus(double other) {
        return minus(constant(other));
    }

    /**
     * Multiplies.
     *
     * @param other a scalar, or a vector of the same length
     * @return this · other
     */
    public Expr times(Expr other) {
        return Functions.apply(Entrywise.MULTIPLY, this, other);
    }

    /**
     * Multiplies.
     *
     * @param other a number
     * @return this · other
     */
    public Expr times(double other) {
        return times(constant(other));
    }

    /**
     * Divides.
     *
     * @param other a scalar, or a vector of the same length
     * @return this / other
     */
    public Expr over(Expr other) {
        return Functions.apply(Entrywise.DIVIDE, this, other);
    }

    /**
     * Divides.
     *
     * @param other a number
     * @return this / other
     */
    public Expr over(double other) {
        return over(constant(other));
    }

    /**
     * Raises to a power.
     *
     * @param other a scalar, or a vector of the same length
     * @return this to the power other
     */
    public Expr pow(Expr other) {
        return Functions.apply(Entrywise.POWER, this, other);
    }

    /**
     * Raises to a power.
     *
     * @param other a number
     * @return this to the power other
     */
    public Expr pow(double other) {
        return pow(constant(other));
    }

    /**
     * Compares.
     *
     * @param other a scalar, or a vector of the same length
     * @return 1 where this is below other, and 0 elsewhere
     */
    public Expr lessThan(Expr other) {
        return Functions.apply(Entrywise.LESS, this, other);
    }

    /**
     * Compares.
     *
     * @param other a number
     * @return 1 where this is below other, and 0 elsewhere
     */
    public Expr lessThan(double other) {
        return lessThan(constant(other));
    }

    /**
     * Compares.
     *
     * @param other a scalar, or a vector of the same length
     * @return 1 where this is above other, and 0 elsewhere
     */
    public Expr greaterThan(Expr other) {
        return Functions.apply(Entrywise.LESS, other, this);
    }

    /**
     * Compares.
     *
     * @param other a number
     * @return 1 where this is above other, and 0 elsewhere
     */
    public Expr greaterThan(double other) {
        return greaterThan(constant(other));
    }

    @SuppressWarnings("ReferenceEquality")
    Node in(Graph expected) {
        if (graph != expected) {
            throw expected.mistake("this value belongs to another program");
        }
        return node;
    }
}
