package dev.onsager.engine;

/** A run needs more memory than it may use. The message says how much, and what would need less. */
public final class InsufficientMemoryException extends RuntimeException {
    /**
     * Reports a shortage.
     *
     * @param message what is needed and what is available
     */
    public InsufficientMemoryException(String message) {
        super(message);
    }
}
