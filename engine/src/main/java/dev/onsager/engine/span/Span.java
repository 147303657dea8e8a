package dev.onsager.engine.span;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The span of the long vectors that a run has met, on the kernels' {@link GrowingQr}. It turns a vector into
 * coordinates and back. The lazy matrix, the coupling and the state evolution are then algebra on short vectors, and
 * nothing that lies in the span is stored twice.
 *
 * <p>Its methods take over one reference to each column that they are given, so that a vector which nobody else holds
 * is written to memory only inside the span.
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
    public Span(Workspace workspace, Layout layout, IntFunction<Source> gaussians, boolean matched) {
        pad = workspace.pad();
        this.layout = layout;
        this.gaussians = gaussians;
        this.matched = matched;
        rows = new Rows(workspace, layout.shape);
        spares = new CoordinateList(pad);
    }

    public Rows rows() {
        return rows;
    }

    /** Queues the vector that has these coordinates. */
    public Column realise(Coordinates coordinates) {
        return rows.combination(coordinates);
    }

    /** A standard Gaussian vector, independent of all that came before. Valid until the span next grows. */
    public Coordinates fresh() {
        if (nextSpare == spares.size()) {
            append(List.of(), _ -> 0, 1);
        }
        gaussiansUsed++;
        return spares.get(nextSpare++);
    }

    /**
     * As {@link #realise}, for a vector that lies mostly along the newest directions. Their second projection is still
     * due, so this may take a pass.
     */
    public Column realiseExactly(Coordinates coordinates) {
        if (settled < rows.basis().rank()) {
            settled = rows.basis().rank();
            var _ = rows.project(List.of());
        }
        return realise(coordinates);
    }

    /** Forgets all directions but the first few. No queued vector may lie along the others. */
    public void keepFirst(int rank) {
        rows.basis().truncate(Math.min(rank, dropMatchedSpares()));
        anchors.forEach(Anchor::drop);
        absorbed = 0;
        settled = 0;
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

    /** Each {@code width} vectors are an operand and its differences, which have its rounding errors. */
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
            rows.basis().truncate(rows.basis().rank() - (spares.size() - nextSpare));
            spares.truncate(0);
            nextSpare = 0;
        }
        return rows.basis().rank();
    }

    private List<Coordinates> append(List<Column> vectors, IntToDoubleFunction scales, int leastSpares) {
        var _ = dropMatchedSpares();
        int ready = spares.size() - nextSpare;
        // A solver may need more than was planned.
        int planned = layout.shape.generated() - gaussiansUsed,
                wanted = Math.max(leastSpares, planned < 0 ? layout.spares : Math.min(layout.spares, planned));
        List<Source> sources = IntStream.range(ready, wanted)
                .mapToObj(i -> gaussians.apply(gaussiansUsed + i))
                .toList();
        List<Coordinates> found = rows.append(vectors, scales, sources);
        found.subList(vectors.size(), found.size()).forEach(spares::add);
        return found.subList(0, vectors.size());
    }
}
