package dev.onsager.kernels;

import java.util.Arrays;

/** X ← X·T⁻¹ for a scratch matrix X with padded rows and an upper triangular T, shared out by rows. */
final class RightDivision implements Workers.Task {
    private static final int ROWS = 48;

    /** Fewer multiplications than this take less time than handing them to another thread. */
    private static final long PARALLEL_PRODUCTS = 400_000;

    private final Workers workers;
    private final Buffers[] buffers;
    private final Tile x = new Tile(), t = new Tile();
    private int rows, size;
    private boolean isIdentity;

    /** One thread's buffers. */
    private record Buffers(Triangular solver, WorkMatrix memory, Tile rows, Tile factor) {}

    RightDivision(Workers workers) {
        this.workers = workers;
        buffers = new Buffers[workers.threads()];
        Arrays.setAll(buffers, _ -> new Buffers(new Triangular(), new WorkMatrix(workers), new Tile(), new Tile()));
    }

    void divide(Tile matrix, int height, Tile triangle, int order) {
        run(matrix, height, triangle, order, false);
    }

    /** Writes T⁻¹ to {@code out}. */
    void invert(Tile triangle, int order, Tile out) {
        Blocks.identity(out, Blocks.padded(order), order);
        run(out, order, triangle, order, true);
    }

    private void run(Tile matrix, int height, Tile triangle, int order, boolean identity) {
        x.at(matrix, 0, 0);
        t.at(triangle, 0, 0);
        rows = Blocks.padded(height);
        size = order;
        isIdentity = identity;
        for (Buffers own : buffers) {
            var _ = own.memory.tile(ROWS, size);
        }
        workers.run(Math.ceilDiv(rows, ROWS), (double) rows * size * size >= PARALLEL_PRODUCTS, this);
    }

    @Override
    public void run(int index, int worker) {
        Buffers own = buffers[worker];
        int top = index * ROWS, height = Math.min(ROWS, rows - top), skipped = isIdentity ? top : 0;
        own.rows.at(x, top, skipped);
        own.factor.at(t, skipped, skipped);
        if (rows <= 2 * ROWS) {
            own.solver.solveRight(own.rows, height, size - skipped, own.factor);
            return;
        }
        // The rows are read again for each four columns, which is faster where they lie close together.
        Tile copy = own.memory.tile(ROWS, size);
        Blocks.copy(own.rows, copy, height, size - skipped);
        own.solver.solveRight(copy, height, size - skipped, own.factor);
        Blocks.copy(copy, own.rows, height, size - skipped);
    }
}
