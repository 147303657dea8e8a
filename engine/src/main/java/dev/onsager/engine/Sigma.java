package dev.onsager.engine;

/** How much of Σ a state evolution computes. Where it may forget, as for AMP, its time is linear in the steps. */
public enum Sigma {
    /** All of it for a coupling, and for up to {@link #SHORT_RUN} products in each direction; else what is needed. */
    AUTO,
    /** All of it, in time that is quadratic in the products or worse. */
    WHOLE,
    /** Only the entries that the tracks need, unless the run is coupled. */
    NEEDED;

    /** The most products of one direction for which {@link #AUTO} gives all of Σ. */
    public static final int SHORT_RUN = 128;
}
