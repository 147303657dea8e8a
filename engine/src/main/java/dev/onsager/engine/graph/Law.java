package dev.onsager.engine.graph;

/** The distribution of a draw's entries. */
public enum Law {
    NORMAL,
    UNIFORM,
    BERNOULLI
}
