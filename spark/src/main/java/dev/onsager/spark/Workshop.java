package dev.onsager.spark;

import dev.onsager.study.Task;
import dev.onsager.study.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An executor's workers. They outlive a task, because fresh memory is slow to touch, and are closed once idle, because
 * nothing tells an executor that a sweep has ended.
 */
final class Workshop {
    static final Workshop OF_THIS_EXECUTOR = new Workshop();

    private static final long IDLE_SECONDS = 10;

    /** Compared by identity, so that a timer closes a worker only in the pause that it was set for. */
    private static final class Idle {
        final String sweep;
        final Worker worker;

        Idle(String sweep, Worker worker) {
            this.sweep = sweep;
            this.worker = worker;
        }
    }

    private final List<Idle> idle = new ArrayList<>();
    private int busy;

    private Workshop() {}

    /** Runs a task once fewer than {@code limit} are running, so that their shares never exceed the memory. */
    byte[] run(String sweep, int limit, Supplier<Worker> hire, Task task) throws InterruptedException {
        Worker worker = enter(sweep, limit);
        try {
            if (worker == null) {
                worker = hire.get();
            }
            return worker.run(task);
        } finally {
            leave(sweep, worker);
        }
    }

    private synchronized @Nullable Worker enter(String sweep, int limit) throws InterruptedException {
        while (busy >= limit) {
            wait();
        }
        idle.stream().filter(other -> !other.sweep.equals(sweep)).toList().forEach(this::dismiss);
        busy++;
        return idle.isEmpty() ? null : idle.removeLast().worker;
    }

    private synchronized void leave(String sweep, @Nullable Worker worker) {
        busy--;
        notifyAll();
        if (worker != null) {
            Idle pause = new Idle(sweep, worker);
            idle.add(pause);
            CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS).execute(() -> dismiss(pause));
        }
    }

    private synchronized void dismiss(Idle pause) {
        if (idle.remove(pause)) {
            pause.worker.close();
        }
    }
}
