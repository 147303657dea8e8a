package dev.onsager.engine.span;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.PivotException;
import dev.onsager.kernels.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The span of the long vectors that a run has met, on the kernels' {@link GrowingQr}. It turns a vector into coordinates
 * and back. The lazy matrix, the coupling and the state evolution are then algebra on short vectors, and nothing that lies
 * in the span is stored twice.
 *
 * <p>Its methods take over one reference to each column that they are given, so that a vector which nobody else holds is
 * written to memory only inside the span.
 */
public final class Span {
    /** A span that takes operands no more often than this keeps no anchors, which cost a large run a column each. */
    private static final int SHORT_RUN = 12;

    /**
     * The size of a span, as planned.
     *
     * @param operands the products whose operands it takes
     * @param atOnce the most vectors that one pass writes into it
     * @param spares the Gaussian vectors to have ready, which saves them a pass of their own
     * @param lists the columns of all lists of coordinates in it
     */
    public record Layout(GrowingQr.Shape shape, long operands, int atOnce, int spares, long lists) {
        /** Its memory, with that of so many columns outside it. */
        public long bytes(long otherColumns) {
            double rank = Math.min((double) shape.rows(), shape.written() + shape.generated());
            // A list's columns grow to the rank, or stay there once the span is everything.
            double coordinates =
                    (rank + (double) lists) * (rank < (double) shape.rows() ? 0.6 : 1.1) * rank * Double.BYTES;
            long anchors = operands > SHORT_RUN ? 2L * atOnce : 0;
            return (long) ((double) shape.bytes()
                    + (double) (otherColumns + anchors) * (double) Rows.bytes(shape.rows())
                    + (coordinates > Workspace.OWN_BYTES / 8.0 ? 1.5 * coordinates : 0));
        }
    }

    private final Rows rows;
    private final Scratchpad pad;
    private final Layout layout;
    private final IntFunction<Source> gaussians;
    private final boolean matched;
    private final CoordinateList spares;
    private final List<Anchor> anchors = new ArrayList<>();
    private int nextSpare, gaussiansUsed, absorbed, settled;

    /**
     * Creates an empty span.
     *
     * @param gaussians the source of each fresh Gaussian vector, by its number
     * @param matched whether each of them must enter the span after all operands before it
     */
    public Span(Scratchpad pad, Layout layout, IntFunction<Source> gaussians, boolean matched) {
        this.pad = pad;
        this.layout = layout;
        this.gaussians = gaussians;
        this.matched = matched;
        rows = new Rows(pad.workspace, layout.shape);
        spares = new CoordinateList(pad);
    }

    public Rows rows() {
        return rows;
    }

    /** Queues the vector that has these coordinates. */
    public Column realise(Coordinates coordinates) {
        return rows.combination(coordinates.entries());
    }

    /** A standard Gaussian vector that is independent of all that came before. Its last coordinate is its new part. */
    public Coordinates fresh() {
        if (nextSpare == spares.size()) {
            append(List.of(), _ -> 0, 1);
        }
        gaussiansUsed++;
        Coordinates next = spares.get(nextSpare++);
        return next.copy(0, next.size());
    }

    /** The coordinates of a vector's projection, followed by its squared length. The span stays as it is. */
    public Coordinates project(Column vector) {
        Coordinates measured = pad.blank(rows.rank() + 1);
        rows.project(List.of(vector), Matrix.of(measured.entries(), measured.size(), 1, measured.size()));
        return measured;
    }

    /**
     * As {@link #realise}, for a vector that lies mostly along the newest directions. Their second projection is still due,
     * so this may take a pass.
     */
    public Column realiseExactly(Coordinates coordinates) {
        if (settled < rows.rank()) {
            settled = rows.rank();
            rows.project(List.of(), Matrix.of(pad.blank(0).entries(), settled + 1L, 0, settled + 1L));
        }
        return realise(coordinates);
    }

    /** Extends the span by some vectors in one pass, and returns their coordinates. */
    public List<Coordinates> absorb(List<Column> vectors) {
        return append(vectors, _ -> 0, 0);
    }

    public Coordinates absorbOperand(Column operand) {
        return absorbOperands(List.<Column[]>of(new Column[] {operand})).getFirst()[0];
    }

    /**
     * Does so for the operands of a batch, each given in one process or two. The two may be very close, so their
     * difference goes in, and nothing cancels.
     */
    public List<Coordinates[]> absorbOperands(List<Column[]> operands) {
        int width = operands.getFirst().length;
        List<Column> vectors = new ArrayList<>();
        for (Column[] operand : operands) {
            vectors.add(operand[0]);
            if (width == 2) {
                vectors.add(rows.sum(1, operand[1], -1, operand[0]));
                operand[1].release();
            }
        }
        List<Coordinates> found = absorbFromAnchors(vectors, width);
        List<Coordinates[]> coordinates = new ArrayList<>();
        for (int i = 0; i < found.size(); i += width) {
            Coordinates first = found.get(i);
            coordinates.add(
                    width == 1 ? new Coordinates[] {first} : new Coordinates[] {first, first.plus(found.get(i + 1))});
        }
        return coordinates;
    }

    /** Each {@code width} vectors are an operand and its differences, whose rounding errors are on the operand's scale. */
    private List<Coordinates> absorbFromAnchors(List<Column> vectors, int width) {
        boolean anchored = ++absorbed > SHORT_RUN;
        List<Dot> squares = new ArrayList<>();
        List<Column> offsets = new ArrayList<>();
        for (int i = 0; i < vectors.size(); i++) {
            if (i == anchors.size()) {
                anchors.add(new Anchor(pad));
            }
            squares.add(i % width == 0 ? rows.dot(vectors.get(i), vectors.get(i)) : squares.getLast());
            offsets.add(anchors.get(i).offset(vectors.get(i)));
            if (!anchored) {
                vectors.get(i).release();
            }
        }
        int rank = dropMatchedSpares();
        List<Coordinates> found =
                append(offsets, i -> Math.sqrt(NotFinite.check(squares.get(i).get())), 0);
        if (!anchored) {
            return found;
        }
        for (int i = 0; i < found.size(); i++) {
            found.set(i, found.get(i).plus(anchors.get(i).coordinates()));
            if (i % width == 0 && anchors.get(i).dwarfs(found.get(i))) {
                anchors.forEach(Anchor::drop);
                return absorbFromAnchors(vectors, width);
            }
        }
        for (int i = 0; i < found.size(); rank = found.get(i++).size()) {
            if (found.get(i).size() > rank) {
                anchors.get(i).follow(vectors.get(i), found.get(i));
            }
            vectors.get(i).release();
        }
        return found;
    }

    /** Returns the rank. */
    private int dropMatchedSpares() {
        if (matched || nextSpare == spares.size()) {
            rows.truncate(rows.rank() - (spares.size() - nextSpare));
            spares.truncate(0);
            nextSpare = 0;
        }
        return rows.rank();
    }

    private List<Coordinates> append(List<Column> vectors, IntToDoubleFunction scales, int leastSpares) {
        int rank = dropMatchedSpares(), ready = spares.size() - nextSpare;
        int wanted = Math.max(leastSpares, Math.min(layout.spares, layout.shape.generated() - gaussiansUsed));
        List<Source> sources = IntStream.range(ready, wanted)
                .mapToObj(i -> gaussians.apply(gaussiansUsed + i))
                .toList();
        int count = vectors.size() + sources.size(), height = rank + count;
        Coordinates all = pad.blank(height * count);
        int[] ranks;
        try {
            ranks = rows.append(vectors, scales, sources, Matrix.of(all.entries(), height, count, height));
        } catch (PivotException _) {
            throw new NotFinite();
        }
        List<Coordinates> found = new ArrayList<>();
        for (int j = 0; j < count; j++) {
            Coordinates column = all.slice(j * height, j * height + ranks[j]);
            if (j < vectors.size()) {
                found.add(column);
            } else {
                spares.add(column);
            }
        }
        return found;
    }
}
