package dev.onsager.engine.rows;

/** Too little memory. Users see it as an {@code InsufficientMemoryException} with the same message. */
public final class MemoryShortage extends RuntimeException {
    public MemoryShortage(String message) {
        super(message, null, false, false);
    }
}
