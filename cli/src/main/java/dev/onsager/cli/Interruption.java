package dev.onsager.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C or a plain kill into an interrupt, and gives the command a moment to remove its unfinished files. */
final class Interruption implements AutoCloseable {
    private static final long GRACE_SECONDS = 3;

    private final CountDownLatch finished = new CountDownLatch(1);

    private Interruption() {}

    static Interruption ofCurrentThread() {
        Interruption interruption = new Interruption();
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruption.stop(command)));
        return interruption;
    }

    private void stop(Thread command) {
        command.interrupt();
        try {
            // The JVM ends either way.
            boolean _ = finished.await(GRACE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        finished.countDown();
    }
}
