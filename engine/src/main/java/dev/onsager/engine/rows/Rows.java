package dev.onsager.engine.rows;

import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.MonotoneNewton;
import dev.onsager.kernels.Panel;
import dev.onsager.kernels.RowBlock;
import dev.onsager.kernels.Source;
import dev.onsager.kernels.Strip;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * All work on vectors of one length. Operations are queued, and run only when a number or an entry is needed: then one
 * pass takes each block of rows through the whole queue. So the end of one product, the entrywise work after it and the
 * start of the next share a single pass over memory.
 *
 * <p>Each method returns a column with one reference, which the caller must release.
 */
public final class Rows {
    private final Workspace workspace;
    private final long length;
    /** The basis of this length's span, whose passes all row-wise work rides in. */
    private final GrowingQr basis;

    private final List<RowOperation> queue = new ArrayList<>();
    private final List<Reduction> reductions = new ArrayList<>();
    /** For each part of the rows, the running sums of the reductions. */
    private final double[][] sums;

    public Rows(Workspace workspace, GrowingQr.Shape shape) {
        this.workspace = workspace;
        length = shape.rows();
        basis = new GrowingQr(workspace.pad(), shape);
        sums = new double[basis.parts()][0];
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
        return define(
                (block, out) -> source.write(block.scratch, block.source.first(), block.strip(out[0]), block.count));
    }

    public Column constant(double value) {
        return combine(value, RowOperation.NONE, new double[0]);
    }

    public Column apply(Entrywise function, Column... arguments) {
        return define((block, out) ->
                function.apply(block.scratch, block.point(block.in, arguments), block.strip(out[0]), block.padded()));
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
        return define((block, out) -> block.point(block.in, terms)
                .combine(constant, weights, 0, block.point(block.out, out), block.padded()));
    }

    /** The vector that has these coordinates in the basis. */
    public Column combination(Coordinates coordinates) {
        int index = basis.queue(coordinates);
        return define((block, out) -> block.strip(out[0]).copyFrom(block.source.combination(index), block.padded()));
    }

    public Dot dot(Column x, Column y) {
        return reduce(new Dot(x, y));
    }

    /** Sees the entries of one block of rows. Blocks come in any order, and on several threads at once. */
    @FunctionalInterface
    public interface Visitor {
        void visit(int worker, long first, Strip entries, int count);
    }

    public void visit(Column x, Visitor visitor) {
        queue.add(new RowOperation() {
            @Override
            int run(Block block) {
                visitor.visit(block.source.worker(), block.source.first(), block.strip(x), block.count);
                return 0;
            }
        });
    }

    public Statistics statistics(Column x) {
        return reduce(new Statistics(x));
    }

    /**
     * Solves a·s + b·g(s) = m for each row, repeating on each block until that block is solved.
     *
     * @param state s, its two bounds and a column for g, all fresh, since they are changed in place
     * @param derivatives queues g and g′ at s, without running a pass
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
        if (!queue.isEmpty()) {
            var _ = pass(List.of(), work -> {
                basis.run(work);
                return List.of();
            });
        }
    }

    /** For its rank, to truncate it, and to count its passes. Passes themselves must go through this class. */
    public GrowingQr basis() {
        return basis;
    }

    /** Runs {@link GrowingQr#append} as the next pass, and releases the vectors. A scale may read that pass's sums. */
    public List<Coordinates> append(List<Column> vectors, IntToDoubleFunction scales, List<Source> sources) {
        IntToDoubleFunction afterMerging = j -> {
            merge();
            return scales.applyAsDouble(j);
        };
        return pass(vectors, work -> basis.append(work, vectors.size(), afterMerging, sources));
    }

    /** Runs {@link GrowingQr#project} as the next pass, and releases the vectors. */
    public List<Coordinates> project(List<Column> vectors) {
        return pass(vectors, work -> basis.project(work, vectors.size()));
    }

    void released(Column column) {
        if (!queue.isEmpty()) {
            queue.getLast().lastReaderOf.add(column);
        } else if (column.buffer != null) {
            workspace.giveBack(column.buffer);
        }
    }

    /** Gives memory to the columns that outlive the pass and block buffers to the rest, reusing both. */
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

    private List<Coordinates> pass(List<Column> incoming, Function<RowBlock.Work, List<Coordinates>> runner) {
        for (int i = 0; i < incoming.size(); i++) {
            handOver(incoming.get(i), i);
        }
        Deque<MemorySegment> freed = place();
        RowOperation[] operations = queue.toArray(new RowOperation[0]);
        queue.clear();
        // The padding keeps two threads' sums out of one cache line.
        int size = reductions.size() * Reduction.WIDTH + 8;
        for (int part = 0; part < sums.length; part++) {
            sums[part] = sums[part].length < size ? new double[2 * size] : sums[part];
            for (int i = 0; i < reductions.size(); i++) {
                reductions.get(i).start(sums[part]);
            }
        }
        List<Coordinates> found = runner.apply(rows -> run(operations, rows));
        merge();
        freed.forEach(workspace::giveBack);
        return found;
    }

    private void handOver(Column vector, int index) {
        queue.add(new RowOperation() {
            @Override
            int run(Block block) {
                block.source.incoming(index).copyFrom(block.strip(vector), block.count);
                return 0;
            }
        });
        vector.release();
    }

    private void run(RowOperation[] operations, RowBlock rows) {
        Block block = workspace.block(rows.worker());
        block.source = rows;
        block.scratch = rows.scratch();
        block.count = rows.count();
        block.sums = sums[rows.part()];
        block.repeats = 0;
        for (int next = 0; next < operations.length; ) {
            next += 1 - operations[next].run(block);
        }
    }

    private void merge() {
        for (Reduction reduction : reductions) {
            for (double[] part : sums) {
                reduction.merge(part);
            }
            reduction.merged = true;
        }
        reductions.clear();
    }

    private <R extends Reduction> R reduce(R reduction) {
        reduction.at = reductions.size() * Reduction.WIDTH;
        reductions.add(reduction);
        queue.add(reduction);
        return reduction;
    }

    /** Queues work that writes one new column. */
    private Column define(BiConsumer<Block, Column[]> work) {
        Column column = new Column(this);
        queue.add(new RowOperation(column) {
            @Override
            int run(Block block) {
                work.accept(block, results);
                return 0;
            }
        });
        return column;
    }

    private MemorySegment borrow() {
        return workspace.borrow(bytes(length));
    }
}
