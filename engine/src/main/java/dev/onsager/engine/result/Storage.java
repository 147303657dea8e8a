package dev.onsager.engine.result;

/** How a random matrix is held. Stored and streamed give the same numbers, and lazy another sample. */
public enum Storage {
    /** The fastest that fits. The choice for or against lazy depends on the program alone. */
    AUTO,
    /** All entries in memory. */
    STORED,
    /** The entries generated again for each product, in O(n) memory. */
    STREAMED,
    /** Only the directions that the run asks for: O(nk²) time and O(nk) memory for k products. */
    LAZY
}
