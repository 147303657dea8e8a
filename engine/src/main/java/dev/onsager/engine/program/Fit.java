package dev.onsager.engine.program;

/**
 * A regression's solution.
 *
 * @param weights a vector, with an entry for each column of X
 * @param intercept a scalar
 */
public record Fit(Expr weights, Expr intercept) {}
