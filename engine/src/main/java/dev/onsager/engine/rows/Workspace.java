package dev.onsager.engine.rows;

import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The threads, block buffers and borrowed memory of one trial or population at a time. */
public final class Workspace implements AutoCloseable {
    private final Workers workers;
    private final MemoryPool pool;

    @SuppressWarnings("MustBeClosedChecker") // Closed with this instance.
    private final Arena arena = Arena.ofShared();

    private final Block[] blocks;
    private final Set<MemorySegment> borrowed = Collections.newSetFromMap(new IdentityHashMap<>());

    public Workspace(int threads, MemoryPool pool, BooleanSupplier cancelled) {
        workers = Workers.of(threads);
        workers.stopWhen(cancelled);
        this.pool = pool;
        blocks = new Block[threads];
        Arrays.setAll(blocks, _ -> new Block(arena));
    }

    public Workers workers() {
        return workers;
    }

    /** Memory that is the caller's until {@link #reset}. */
    public MemorySegment borrow(long doubles) {
        MemorySegment buffer = pool.take(doubles * Double.BYTES);
        borrowed.add(buffer);
        return buffer;
    }

    /** The first normals of a stream, for the small algebra between passes. */
    public double[] normals(RandomStream stream, int count) {
        double[] normals = new double[count];
        for (int from = 0; from < count; from += Block.ROWS) {
            int taken = Math.min(Block.ROWS, count - from);
            MemorySegment buffer = blocks[0].slot(0);
            stream.normals(
                    blocks[0].scratch,
                    from,
                    blocks[0].out.clear().add(buffer, 0).column(0),
                    taken);
            MemorySegment.copy(buffer, ValueLayout.JAVA_DOUBLE, 0, normals, from, taken);
        }
        return normals;
    }

    /** Returns all borrowed memory, which ends the life of every column. */
    public void reset() {
        borrowed.forEach(pool::give);
        borrowed.clear();
    }

    @Override
    public void close() {
        workers.close();
        arena.close();
    }

    void giveBack(MemorySegment buffer) {
        borrowed.remove(buffer);
        pool.give(buffer);
    }

    Block block(int worker) {
        return blocks[worker];
    }
}
