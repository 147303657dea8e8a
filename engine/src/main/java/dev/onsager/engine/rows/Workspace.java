package dev.onsager.engine.rows;

import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The threads, block buffers and borrowed memory of one trial or population at a time. */
public final class Workspace implements SegmentAllocator, AutoCloseable {
    /** Small requests are cut from slabs of this size. The first slab is the workspace's own, and outside the limit. */
    public static final long OWN_BYTES = 1 << 20;

    private final Workers workers;
    private final MemoryPool pool;

    @SuppressWarnings("MustBeClosedChecker") // Closed with this instance.
    private final Arena arena = Arena.ofShared();

    private final Block[] blocks;
    private final Set<MemorySegment> borrowed =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private final MemorySegment ownSlab = arena.allocate(OWN_BYTES, 64);
    private MemorySegment slab = ownSlab;
    private long slabUsed;
    private Scratchpad pad;

    public Workspace(int threads, MemoryPool pool, BooleanSupplier cancelled) {
        workers = Workers.of(threads);
        workers.stopWhen(cancelled);
        this.pool = pool;
        pad = new Scratchpad(workers, this);
        blocks = new Block[threads];
        Arrays.setAll(blocks, _ -> new Block(arena));
    }

    /** For the coordinates of one trial or population. It lasts until {@link #reset}. */
    public Scratchpad pad() {
        return pad;
    }

    public Workers workers() {
        return workers;
    }

    /** Memory with unspecified contents, aligned to a cache line, that is the caller's until {@link #reset}. */
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        if (bytes > OWN_BYTES / 8) {
            return borrow(bytes);
        }
        synchronized (this) {
            if (slabUsed + bytes > OWN_BYTES) {
                slab = borrow(OWN_BYTES);
                slabUsed = 0;
            }
            MemorySegment piece = slab.asSlice(slabUsed, bytes);
            slabUsed += (bytes + 63) & -64;
            return piece;
        }
    }

    /** Returns all borrowed memory, which ends the life of every column. */
    public void reset() {
        borrowed.forEach(pool::give);
        borrowed.clear();
        slab = ownSlab;
        slabUsed = 0;
        pad = new Scratchpad(workers, this);
    }

    @Override
    public void close() {
        workers.close();
        arena.close();
    }

    MemorySegment borrow(long bytes) {
        MemorySegment buffer = pool.take(bytes);
        borrowed.add(buffer);
        return buffer;
    }

    void giveBack(MemorySegment buffer) {
        borrowed.remove(buffer);
        pool.give(buffer);
    }

    Block block(int worker) {
        return blocks[worker];
    }
}
