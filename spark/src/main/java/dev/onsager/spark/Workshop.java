package dev.onsager.spark;

import dev.onsager.study.Job;
import dev.onsager.study.Task;
import dev.onsager.study.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An executor's workers, and the one copy of a sweep's data that they share. They outlive a task, because fresh memory
 * is slow to touch, and are closed once idle, because nothing tells an executor that a sweep has ended.
 */
final class Workshop {
    static final Workshop OF_THIS_EXECUTOR = new Workshop();

    private static final long IDLE_SECONDS = 10;

    /** Compared by identity, so that a timer closes a worker only in the pause that it was set for. */
    private static final class Idle {
        final Worker worker;

        Idle(Worker worker) {
            this.worker = worker;
        }
    }

    private record Hosted(String sweep, Job.Unpacked unpacked) {}

    private final List<Idle> idle = new ArrayList<>();
    private @Nullable Hosted hosted;
    private int busy;

    private Workshop() {}

    /**
     * Runs a task once there is room for its share. The shares and the data of one sweep fill the memory, so a task of
     * another waits until none of them runs.
     */
    byte[] run(String sweep, Share share, Supplier<Job.Unpacked> unpack, Task task) throws InterruptedException {
        Worker worker = enter(sweep, share, unpack);
        try {
            return worker.run(task);
        } finally {
            leave(worker);
        }
    }

    private synchronized Worker enter(String sweep, Share share, Supplier<Job.Unpacked> unpack)
            throws InterruptedException {
        while (busy >= (hosts(sweep) ? share.tasks() : 1)) {
            wait();
        }
        if (!hosts(sweep)) {
            List.copyOf(idle).forEach(this::dismiss);
        }
        // Unpacking loads nothing: the first task that needs a file does, outside this monitor.
        Hosted current = hosted == null ? new Hosted(sweep, unpack.get()) : hosted;
        Worker worker = idle.isEmpty()
                ? new Worker(current.unpacked.job(), share.threads(), share.memoryBytes())
                : idle.removeLast().worker;
        hosted = current;
        busy++;
        return worker;
    }

    private boolean hosts(String sweep) {
        return hosted != null && hosted.sweep.equals(sweep);
    }

    private synchronized void leave(Worker worker) {
        busy--;
        notifyAll();
        Idle pause = new Idle(worker);
        idle.add(pause);
        CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS).execute(() -> dismiss(pause));
    }

    private synchronized void dismiss(Idle pause) {
        if (idle.remove(pause)) {
            pause.worker.close();
        }
        if (hosted != null && idle.isEmpty() && busy == 0) {
            hosted.unpacked.close();
            hosted = null;
        }
    }
}
