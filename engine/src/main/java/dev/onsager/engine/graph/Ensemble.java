package dev.onsager.engine.graph;

/** The law of a random matrix. Whatever depends on it switches over all constants, so a new one does not compile unhandled. */
public enum Ensemble {
    /** Symmetric, with independent normal entries whose variance is doubled on the diagonal. */
    GOE(true),

    /** Rectangular, with independent normal entries. */
    GAUSSIAN(false);

    final boolean symmetric;

    Ensemble(boolean symmetric) {
        this.symmetric = symmetric;
    }
}
