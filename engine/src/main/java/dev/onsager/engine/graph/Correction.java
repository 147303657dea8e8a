package dev.onsager.engine.graph;

/** Where a product's Onsager term comes from. */
public enum Correction {
    /** A plain product subtracts none. */
    NONE,
    /** From the state evolution. */
    PREDICTED,
    /** From mean derivatives on the run itself. */
    MEASURED
}
