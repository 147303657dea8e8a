package dev.onsager.kernels;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The threads and scratch memory that kernels run on. The calling thread is worker 0, so {@code Workers.of(1)} starts
 * none.
 *
 * <p>Any thread may use an instance, and calls on one instance take turns: give each thread its own to run side by
 * side. No kernel's result depends on the number of threads. Scratch grows to the largest call made and is freed by
 * {@link #close}.
 */
public final class Workers implements AutoCloseable {
    /** Waking a parked thread takes tens of microseconds, longer than the gap between most kernel calls. */
    private static final long SPIN_NANOS = 200_000;

    private static final int ALIGNMENT = 64;

    /** One of several independent pieces of work. */
    @FunctionalInterface
    public interface Task {
        /**
         * Runs one piece.
         *
         * @param index which piece
         * @param worker which thread runs it, below {@link Workers#threads()}
         */
        void run(int index, int worker);
    }

    private final @Nullable Thread[] helpers;
    private final IdentityHashMap<Function<Workers, ?>, Object> states = new IdentityHashMap<>();
    private final IdentityHashMap<Object, Arena> arenas = new IdentityHashMap<>();

    /** Pieces in the high half and the next unclaimed one in the low half, so one swap claims a piece. */
    private final AtomicLong claims = new AtomicLong();

    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile Task task = (index, worker) -> {};
    private volatile @Nullable Thread caller;
    private volatile BooleanSupplier stop = () -> false;
    private volatile boolean closed;

    private Workers(int threads) {
        helpers = new Thread[threads - 1];
    }

    /**
     * Creates a team whose threads start when first needed.
     *
     * @param threads the most threads that one call may use, the caller's included
     * @return the team, to be closed
     * @throws IllegalStateException if the JVM lacks {@code --add-modules jdk.incubator.vector}
     */
    public static Workers of(int threads) {
        Checks.vectorApi();
        if (threads < 1) {
            throw new IllegalArgumentException("threads must be at least 1, not " + threads);
        }
        return new Workers(threads);
    }

    /** {@return the most threads that one call uses} */
    public int threads() {
        return helpers.length + 1;
    }

    /**
     * Makes long calls cancellable: one that finds the condition true between two pieces of its work throws
     * {@link CancellationException}, and leaves its outputs unspecified.
     *
     * @param condition asked from every thread of the team
     */
    public void stopWhen(BooleanSupplier condition) {
        stop = condition;
    }

    /**
     * Runs pieces 0 to {@code count - 1}, claimed in that order, and waits for all. After a piece throws, those not yet
     * started are skipped and its exception is rethrown here. A piece must not use this instance.
     *
     * @param count the number of pieces
     * @param work runs one piece
     */
    public synchronized void run(int count, Task work) {
        requireOpen();
        if (count < 2 || helpers.length == 0) {
            runOnCaller(count, work);
            return;
        }
        task = work;
        caller = Thread.currentThread();
        unfinished.set(count);
        claims.set((long) count << 32);
        for (int i = 0; i < Math.min(helpers.length, count - 1); i++) {
            LockSupport.unpark(helper(i));
        }
        drain(0);
        for (long start = System.nanoTime(); unfinished.get() > 0; ) {
            pause(start);
        }
        switch (failure.getAndSet(null)) {
            case null -> {}
            case RuntimeException exception -> throw exception;
            case Error error -> throw error;
            case Throwable other -> throw new IllegalStateException(other);
        }
    }

    /** As {@link #run(int, Task)}, but on the calling thread alone unless {@code parallel}. */
    void run(int count, boolean parallel, Task work) {
        if (parallel) {
            run(count, work);
        } else {
            runOnCaller(count, work);
        }
    }

    /** Whether other threads may touch the segment, which a confined arena forbids. */
    boolean canShare(MemorySegment segment) {
        return helpers.length > 0 && segment.isAccessibleBy(helper(0));
    }

    /**
     * A kernel's reusable state, so that a warm call allocates nothing. {@code factory} is the key and must be a
     * constant. Hold this instance's monitor while using the state.
     */
    @SuppressWarnings("unchecked")
    <T> T state(Function<Workers, T> factory) {
        requireOpen();
        Object state = states.get(factory);
        if (state == null) {
            state = factory.apply(this);
            states.put(factory, state);
        }
        return (T) state;
    }

    /** Returns {@code scratch} if it holds {@code doubles}; otherwise frees it and returns a larger one. */
    @SuppressWarnings("MustBeClosedChecker") // Closed when outgrown, or with this instance.
    MemorySegment grow(MemorySegment scratch, long doubles) {
        long bytes = doubles * Double.BYTES;
        if (scratch.byteSize() >= bytes) {
            return scratch;
        }
        Arena outgrown = arenas.remove(scratch);
        if (outgrown != null) {
            outgrown.close();
        }
        Arena arena = Arena.ofShared();
        MemorySegment grown = arena.allocate(Math.max(bytes, scratch.byteSize() * 3 / 2), ALIGNMENT);
        arenas.put(grown, arena);
        return grown;
    }

    /** Stops the threads and frees the scratch memory. */
    @Override
    public synchronized void close() {
        closed = true;
        for (Thread helper : helpers) {
            LockSupport.unpark(helper);
            while (helper != null && helper.isAlive()) {
                LockSupport.parkNanos(20_000);
            }
        }
        arenas.values().forEach(Arena::close);
        arenas.clear();
        states.clear();
    }

    /**
     * Lets a long piece of work stop early.
     *
     * @throws CancellationException if the condition of {@link #stopWhen} holds
     */
    public void checkStop() {
        if (stop.getAsBoolean()) {
            throw new CancellationException("cancelled");
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("these Workers are closed");
        }
    }

    private void runOnCaller(int count, Task work) {
        for (int index = 0; index < count; index++) {
            checkStop();
            work.run(index, 0);
        }
    }

    private Thread helper(int i) {
        Thread helper = helpers[i];
        if (helper == null) {
            helper = Thread.ofPlatform().daemon().name("onsager-" + (i + 1)).start(() -> serve(i + 1));
            helpers[i] = helper;
        }
        return helper;
    }

    private void serve(int worker) {
        for (long idleSince = System.nanoTime(); !closed; ) {
            if (drain(worker)) {
                idleSince = System.nanoTime();
            } else {
                pause(idleSince);
            }
        }
    }

    /** Runs pieces until none is left, and tells whether it ran any. */
    private boolean drain(int worker) {
        boolean ran = false;
        for (long seen = claims.get(); (int) seen < (int) (seen >>> 32); seen = claims.get()) {
            if (claims.compareAndSet(seen, seen + 1)) {
                runPiece((int) seen, worker);
                ran = true;
            }
        }
        return ran;
    }

    private void runPiece(int index, int worker) {
        try {
            if (failure.get() == null) {
                checkStop();
                task.run(index, worker);
            }
        } catch (Throwable thrown) {
            failure.compareAndSet(null, thrown);
        }
        if (unfinished.decrementAndGet() == 0 && worker != 0) {
            LockSupport.unpark(caller);
        }
    }

    private static void pause(long since) {
        if (System.nanoTime() - since < SPIN_NANOS) {
            Thread.onSpinWait();
        } else {
            LockSupport.park();
        }
    }
}
