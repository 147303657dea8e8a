package dev.onsager.engine.program;

/**
 * The solution of max over u, min over v of u·Xv − φᵤ(u) + φᵥ(v).
 *
 * @param u the maximiser, with an entry for each row of X
 * @param v the minimiser, with an entry for each column
 */
public record Saddle(Expr u, Expr v) {}
