package dev.onsager.engine.exec;

import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An engine's threads and memory. Runs many small jobs side by side, or large ones in turn on all threads. */
public final class JobRunner implements AutoCloseable {
    /** A job larger than this gains nothing from running beside another, and would double the memory. */
    private static final long SMALL_JOB = 256L << 20;

    /** One trial or population. */
    @FunctionalInterface
    public interface Job<R> {
        R run(int index, Workspace workspace, DoubleConsumer progress);
    }

    private final int threads;
    private final MemoryPool pool;
    private final Workspace team;
    private final @Nullable Workspace[] solo;
    private volatile Thread caller = Thread.currentThread();

    public JobRunner(int threads, long memoryBytes) {
        this.threads = threads;
        pool = new MemoryPool(memoryBytes);
        team = new Workspace(threads, pool, this::cancelled);
        solo = new Workspace[threads];
    }

    public MemoryPool pool() {
        return pool;
    }

    /** Runs some algebra on coordinates, between jobs. */
    public <R> R compute(Function<Scratchpad, R> algebra) {
        caller = Thread.currentThread();
        try {
            return algebra.apply(team.pad());
        } finally {
            team.reset();
        }
    }

    /** How many of these jobs run at once. */
    public int width(int count, long bytesEach) {
        return count >= threads && bytesEach <= Math.min(SMALL_JOB, pool.limit() / threads) ? threads : 1;
    }

    /** Runs jobs 0 to {@code count - 1}. If several fail, the first one's failure is thrown, whatever the threads. */
    public <R> List<R> run(int count, long bytesEach, DoubleConsumer progress, Job<R> job) {
        caller = Thread.currentThread();
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(count);
        DoubleAdder done = new DoubleAdder();
        AtomicInteger firstFailed = new AtomicInteger(count);
        StepFailure[] failure = new StepFailure[1];
        boolean sideBySide = width(count, bytesEach) > 1;
        Workers.Task task = (index, worker) -> {
            double[] reported = {0};
            DoubleConsumer advance = share -> {
                done.add(Math.max(0, share - reported[0]));
                reported[0] = Math.max(share, reported[0]);
                progress.accept(Math.min(1, done.sum() / count));
            };
            try {
                if (index < firstFailed.get()) {
                    results.set(index, job.run(index, sideBySide ? solo(worker) : team, advance));
                    advance.accept(1);
                }
            } catch (StepFailure failed) {
                synchronized (failure) {
                    failure[0] = firstFailed.getAndAccumulate(index, Math::min) > index ? failed : failure[0];
                }
            }
        };
        try {
            if (sideBySide) {
                team.workers().run(count, task);
            }
            for (int index = 0; !sideBySide && index < count; index++) {
                task.run(index, 0);
            }
        } catch (CancellationException cancelled) {
            pool.freeIdle();
            throw cancelled;
        }
        if (firstFailed.get() < count) {
            throw failure[0];
        }
        List<R> ordered = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            ordered.add(results.get(index));
        }
        return ordered;
    }

    @Override
    public void close() {
        team.close();
        for (Workspace workspace : solo) {
            if (workspace != null) {
                workspace.close();
            }
        }
        pool.close();
    }

    private Workspace solo(int worker) {
        Workspace workspace = solo[worker];
        if (workspace == null) {
            workspace = new Workspace(1, pool, this::cancelled);
            solo[worker] = workspace;
        }
        return workspace;
    }

    private boolean cancelled() {
        return caller.isInterrupted();
    }
}
