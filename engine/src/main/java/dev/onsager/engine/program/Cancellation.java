package dev.onsager.engine.program;

import java.util.concurrent.CancellationException;

/** Lets long work outside the engine's own threads end when its thread is interrupted. */
final class Cancellation {
    private Cancellation() {}

    static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("cancelled");
        }
    }
}
