package dev.onsager.kernels;

/** The half of a square matrix that a routine reads and writes, diagonal included. The other half has no effect. */
public enum Triangle {
    /** Entries on and below the diagonal. */
    LOWER,
    /** Entries on and above the diagonal. */
    UPPER
}
