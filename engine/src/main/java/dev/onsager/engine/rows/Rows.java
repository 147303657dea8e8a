package dev.onsager.engine.rows;

import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.MonotoneNewton;
import dev.onsager.kernels.Panel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/**
 * All work on vectors of one length. Operations are queued, and run only when a number or an entry is needed: then one
 * sweep takes each block of rows through the whole queue. So the end of one product, the entrywise work after it and the
 * start of the next share a single pass over memory.
 *
 * <p>Each method returns a column with one reference, which the caller must release.
 */
public final class Rows {
    private static final int MAX_PARTS = 64;

    private final Workspace workspace;
    private final long length;
    private final long blocks;
    private final int parts;

    private final List<RowOperation> queue = new ArrayList<>();
    private long sweeps;

    public Rows(Workspace workspace, long length) {
        this.workspace = workspace;
        this.length = length;
        blocks = Math.ceilDiv(length, Block.ROWS);
        parts = Math.clamp(blocks / 8 * 2, blocks > 1 ? 2 : 1, MAX_PARTS);
    }

    /** The bytes of a column that reaches memory. */
    public static long bytes(long length) {
        return Math.ceilDiv(length, 8) * 8 * Double.BYTES;
    }

    public long length() {
        return length;
    }

    /** A column in memory, for the caller to write through {@link Column#entries}. */
    public Column allocate() {
        flush();
        Column column = new Column(this);
        column.buffer = borrow();
        return column;
    }

    public Column generate(Source source) {
        return define(new RowOperation(new Column(this)) {
            @Override
            int run(Block block) {
                source.write(
                        block.scratch,
                        block.row,
                        block.point(block.out, results).column(0),
                        block.count);
                return 0;
            }
        });
    }

    public Column constant(double value) {
        return combine(value, RowOperation.NONE, new double[0]);
    }

    public Column apply(Entrywise function, Column... arguments) {
        return define(new RowOperation(new Column(this)) {
            @Override
            int run(Block block) {
                Panel in = block.point(block.in, arguments);
                function.apply(
                        block.scratch, in, block.point(block.out, results).column(0), block.padded());
                return 0;
            }
        });
    }

    /** a·x + b·y. */
    public Column sum(double a, Column x, double b, Column y) {
        return combine(0, new Column[] {x, y}, new double[] {a, b});
    }

    /** constant + a·x. */
    public Column affine(double constant, double a, Column x) {
        return combine(constant, new Column[] {x}, new double[] {a});
    }

    public Column combine(double constant, Column[] terms, double[] weights) {
        return define(new RowOperation(new Column(this)) {
            @Override
            int run(Block block) {
                block.point(block.in, terms)
                        .combine(constant, weights, 0, block.point(block.out, results), block.padded());
                return 0;
            }
        });
    }

    /** Several combinations of the same terms, which are read once. {@code weights} holds one after another. */
    public Column[] combineAll(Column[] terms, double[] weights, int count) {
        Column[] columns = new Column[count];
        Arrays.setAll(columns, _ -> new Column(this));
        queue.add(new RowOperation(columns) {
            @Override
            int run(Block block) {
                Panel out = block.point(block.out, results);
                for (int j = 0; j < count; j++) {
                    out.column(j).fill(block.padded(), 0);
                }
                block.point(block.in, terms).addCombinations(weights, 0, terms.length, out, block.padded());
                return 0;
            }
        });
        return columns.clone();
    }

    public Dots dots(Column[] left, Column... right) {
        Dots dots = new Dots(this, left, right, parts, sweeps);
        queue.add(dots);
        return dots;
    }

    public Dots dot(Column x, Column y) {
        return dots(new Column[] {x}, y);
    }

    public Statistics statistics(Column x) {
        Statistics statistics = new Statistics(this, x, parts, sweeps);
        queue.add(statistics);
        return statistics;
    }

    /**
     * Solves a·s + b·g(s) = m for each row, repeating on each block until that block is solved.
     *
     * @param state s, its two bounds and a column for g, all fresh, since they are changed in place
     * @param derivatives queues g and g′ at s, without running a sweep
     */
    public void solve(double a, double b, double tolerance, Column m, Column[] state, Supplier<Column[]> derivatives) {
        int start = queue.size();
        Column[] slopes = derivatives.get();
        Column[] given = {m, slopes[0], slopes[1]};
        int loopLength = queue.size() - start + 1;
        queue.add(new RowOperation() {
            @Override
            int run(Block block) {
                Panel in = block.point(block.in, given);
                boolean solved = MonotoneNewton.step(
                        a, b, tolerance, block.repeats, in, block.point(block.out, state), block.count);
                block.repeats = solved ? 0 : block.repeats + 1;
                return solved ? 0 : loopLength;
            }
        });
        slopes[0].release();
        slopes[1].release();
    }

    public void flush() {
        if (queue.isEmpty()) {
            return;
        }
        Deque<MemorySegment> freed = place();
        RowOperation[] operations = queue.toArray(new RowOperation[0]);
        queue.clear();
        sweeps++;
        workspace.workers().run(parts, (part, worker) -> sweep(operations, part, workspace.block(worker)));
        freed.forEach(workspace::giveBack);
    }

    long sweeps() {
        return sweeps;
    }

    void released(Column column) {
        if (!queue.isEmpty()) {
            queue.getLast().lastReaderOf.add(column);
        } else if (column.buffer != null) {
            workspace.giveBack(column.buffer);
        }
    }

    /** Gives memory to the columns that outlive the sweep and block buffers to the rest, reusing both as they free up. */
    private Deque<MemorySegment> place() {
        Deque<MemorySegment> freed = new ArrayDeque<>();
        Deque<Integer> freeSlots = new ArrayDeque<>();
        int slots = 0;
        for (RowOperation operation : queue) {
            for (Column column : operation.results) {
                if (column.references > 0) {
                    column.buffer = freed.isEmpty() ? borrow() : freed.pop();
                } else {
                    column.slot = freeSlots.isEmpty() ? slots++ : freeSlots.pop();
                }
            }
            for (Column column : operation.lastReaderOf) {
                if (column.buffer != null) {
                    freed.push(column.buffer);
                } else {
                    freeSlots.push(column.slot);
                }
            }
        }
        return freed;
    }

    private void sweep(RowOperation[] operations, int part, Block block) {
        block.part = part;
        block.repeats = 0;
        for (long index = blocks * part / parts; index < blocks * (part + 1) / parts; index++) {
            workspace.workers().checkStop();
            block.row = index * Block.ROWS;
            block.count = (int) Math.min(Block.ROWS, length - block.row);
            for (int next = 0; next < operations.length; ) {
                next += 1 - operations[next].run(block);
            }
        }
    }

    private Column define(RowOperation operation) {
        queue.add(operation);
        return operation.results[0];
    }

    private MemorySegment borrow() {
        return workspace.borrow(bytes(length) / Double.BYTES);
    }
}
