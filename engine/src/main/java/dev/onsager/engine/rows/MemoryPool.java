package dev.onsager.engine.rows;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;

/**
 * Off-heap buffers, kept by size and handed out again, since the first touch of fresh memory costs more than many
 * passes over it. Arenas ignore the JVM's memory limits, so this pool enforces one. Safe from several threads.
 */
public final class MemoryPool implements AutoCloseable {
    /** Long columns start at different offsets within so many bytes, to spread a block over the cache. */
    private static final int STAGGER = 1 << 16;

    /** Java fills new memory with zeros and ignores interrupts meanwhile, so from this size another thread does it. */
    private static final long SLOW_BYTES = 1L << 30;

    private static final class SizeClass {
        @SuppressWarnings("MustBeClosedChecker") // Closed when the class is dropped.
        final Arena arena = Arena.ofShared();

        final Deque<MemorySegment> idle = new ArrayDeque<>();
        int count;
        boolean usedInThisRun;
    }

    private final long limit;
    private final Map<Long, SizeClass> classes = new HashMap<>();
    private long held;

    public MemoryPool(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    /** The bytes allocated now. */
    public synchronized long held() {
        return held;
    }

    /** The bytes of the sizes that this run has asked for. */
    public synchronized long inThisRun() {
        return classes.entrySet().stream()
                .filter(entry -> entry.getValue().usedInThisRun)
                .mapToLong(entry -> entry.getKey() * entry.getValue().count)
                .sum();
    }

    /** From here on, a request for a new size frees what only earlier runs used. */
    public synchronized void beginRun() {
        classes.values().forEach(sizeClass -> sizeClass.usedInThisRun = false);
    }

    /** A buffer with unspecified contents. */
    public MemorySegment take(long bytes) {
        SizeClass sizeClass;
        long offset;
        synchronized (this) {
            if (!classes.containsKey(bytes)) {
                drop(other -> !other.usedInThisRun);
            }
            SizeClass found = classes.computeIfAbsent(bytes, _ -> new SizeClass());
            found.usedInThisRun = true;
            if (!found.idle.isEmpty()) {
                return found.idle.pop();
            }
            found.count++;
            if (held + bytes > limit) {
                freeIdle();
            }
            if (held + bytes > limit) {
                found.count--;
                throw new MemoryShortage("the run needs more than the " + format(limit) + " of memory it may use");
            }
            held += bytes;
            sizeClass = found;
            offset = bytes < 16 * STAGGER ? 0 : found.count * 8512L % STAGGER;
        }
        // Outside the lock, so that threads touch their fresh pages side by side.
        CompletableFuture<MemorySegment> buffer = CompletableFuture.supplyAsync(
                () -> sizeClass.arena.allocate(bytes + offset, 64).asSlice(offset),
                bytes < SLOW_BYTES ? Runnable::run : Thread.ofPlatform().daemon()::start);
        try {
            return buffer.get();
        } catch (InterruptedException _) {
            var _ = buffer.thenAccept(this::give);
            Thread.currentThread().interrupt();
            throw new CancellationException("cancelled");
        } catch (ExecutionException refused) {
            synchronized (this) {
                held -= bytes;
                sizeClass.count--;
            }
            throw new MemoryShortage("the system refused " + format(bytes) + " more memory");
        }
    }

    public synchronized void give(MemorySegment buffer) {
        Objects.requireNonNull(classes.get(buffer.byteSize())).idle.push(buffer);
    }

    /** Frees each size of which no buffer is in use. */
    public synchronized void freeIdle() {
        drop(_ -> true);
    }

    @Override
    public synchronized void close() {
        classes.values().forEach(sizeClass -> sizeClass.arena.close());
        classes.clear();
        held = 0;
    }

    public static String format(long bytes) {
        return bytes < 1L << 30
                ? String.format(Locale.ROOT, "%.1f MiB", bytes / 0x1p20)
                : String.format(Locale.ROOT, "%.1f GiB", bytes / 0x1p30);
    }

    private void drop(Predicate<SizeClass> unwanted) {
        classes.entrySet().removeIf(entry -> {
            SizeClass sizeClass = entry.getValue();
            boolean dropped = sizeClass.idle.size() == sizeClass.count && unwanted.test(sizeClass);
            if (dropped) {
                sizeClass.arena.close();
                held -= entry.getKey() * sizeClass.count;
            }
            return dropped;
        });
    }
}
