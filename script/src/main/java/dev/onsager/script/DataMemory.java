package dev.onsager.script;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The off-heap memory of a script's arrays, within a limit. An automatic arena would count against MaxDirectMemorySize,
 * which is only the heap's size by default, so each array has a shared one. {@link DataFiles} lets one thread in at a
 * time.
 */
final class DataMemory {
    /** Starts its thread only for a program that has data. */
    private static final class Freeing {
        static final Cleaner CLEANER = Cleaner.create();

        private Freeing() {}
    }

    /** Empty for the machine's memory, which is slow to ask for and which most programs never need. */
    private final OptionalLong limit;

    private final List<Cleaner.Cleanable> arrays = new ArrayList<>();
    private final AtomicLong held = new AtomicLong();

    DataMemory(OptionalLong limit) {
        this.limit = limit;
    }

    /** Also marks the thread as interrupted again, for its callers to see. */
    static CancellationException cancellation(String file) {
        Thread.currentThread().interrupt();
        return new CancellationException("loading " + file + " was interrupted");
    }

    long held() {
        return held.get();
    }

    void free() {
        arrays.forEach(Cleaner.Cleanable::clean);
        arrays.clear();
        held.set(0);
    }

    /** The memory of one array while it is loaded. Closing it frees that memory, unless it has been kept. */
    final class Loan implements SegmentAllocator, AutoCloseable {
        @SuppressWarnings("MustBeClosedChecker") // Closed by close, or by the cleaner.
        private final Arena arena = Arena.ofShared();

        private final String file;
        private final CompletableFuture<MemorySegment> allocation = new CompletableFuture<>();
        private long bytes;
        private boolean kept;

        Loan(String file) {
            this.file = file;
        }

        /** Java fills new memory with zeros, which takes seconds and ignores interrupts, so another thread does it. */
        @Override
        public MemorySegment allocate(long size, long alignment) {
            long available = limit.orElseGet(Onsager::availableMemory) - held();
            if (size > available) {
                throw new InsufficientMemoryException(
                        needs(size) + ", and " + (available >> 20) + " MiB are available");
            }
            bytes = size;
            try {
                return allocation
                        .completeAsync(
                                () -> arena.allocate(size, alignment),
                                Thread.ofPlatform().daemon()::start)
                        .get();
            } catch (InterruptedException e) {
                throw cancellation(file);
            } catch (ExecutionException e) {
                throw new InsufficientMemoryException(needs(size) + ", which the system refused");
            }
        }

        /** Keeps the array until {@link #free}, or until nothing refers to the object that programs hold on to. */
        void keep(Object heldByPrograms) {
            arrays.add(Freeing.CLEANER.register(heldByPrograms, arena::close));
            held.addAndGet(bytes);
            kept = true;
        }

        @Override
        public void close() {
            if (bytes == 0) {
                arena.close();
            } else if (!kept) {
                // After an interrupt, the zeros may still be on their way.
                var _ = allocation.whenComplete((_, _) -> arena.close());
            }
        }

        private String needs(long size) {
            return file + " needs " + Math.ceilDiv(size, 1 << 20) + " MiB as doubles";
        }
    }
}
