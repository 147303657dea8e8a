package dev.onsager.engine;

/** What to do with a program. */
public enum Run {
    /** State evolution only. */
    PREDICT,
    /** The method on random matrices, beside its prediction. */
    SIMULATE,
    /** Both, plus the coupled comparison process. */
    COUPLE
}
