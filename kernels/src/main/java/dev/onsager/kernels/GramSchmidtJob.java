package dev.onsager.kernels;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one Gram–Schmidt, under {@link GramSchmidt}, {@link GrowingQr} and {@link CoordinateQr}. It appends a block X of
 * columns to a {@link Factorisation} in rounds. A {@link Pass} measures the block, its {@link BlockFactor} gives [C;
 * T], and the next pass replaces X by (X − QC)T⁻¹ and measures it again. Rounds end once T was well conditioned.
 *
 * <p>A column whose pivot is lost in rounding is only projected in that round, and left out of the later columns'
 * projections. What remains of it is well determined in the next round, or negligible. A negligible column is dropped.
 */
final class GramSchmidtJob {
    static final Function<Workers, GramSchmidtJob> OF_WORKERS = GramSchmidtJob::new;
    static final double EPSILON = Math.ulp(1.0);

    /** A Gram matrix resolves a column only while the triangular solve magnifies it by far less than 1/√ε. */
    private static final double MAX_MAGNIFICATION = 1e6;

    /** A round loses orthogonality of ε‖T⁻¹‖², so it may be the last while that square is this small. */
    private static final double FINAL_MAGNIFICATION_SQUARED = 10;

    /**
     * The last round may be put off while the directions, good to ε times the squared magnification, can wait for their
     * correction, and the coordinates, which get none, are within this many negligible lengths.
     */
    private static final double DELAYED_MAGNIFICATION = 1e5, DELAYED_ERROR = 32;

    /** The error of a squared remainder, as a share of the column's square. */
    private static final double ROUNDING = 1e-14;

    /** Squared norms outside this range may have lost digits to underflow, or have overflowed. */
    private static final double TINY = 0x1p-800, HUGE = 0x1p800;

    private final Pass pass;
    private final BlockFactor block;
    private final Triangular solver;
    private final WorkMatrix coordinates, triangle;
    private final Tile tile = new Tile(), other = new Tile();
    private final Strip strip = new Strip();

    /**
     * The columns before the block, those in it, their sum; and how many of them, from the first, are not generated.
     */
    private int first, width, height, written;

    /** Column-major, {@code height} × {@code width}: the block's coordinates so far, and this round's [C; T]. */
    private double[] total = {}, factor = {};

    /** For each column, the length that counts as 0, and this round's magnification. */
    private double[] floors = {}, magnifications = {};

    private boolean[] dropped = {};

    /** Of this round: how many columns from the first must be replaced, and whether that is all that is left to do. */
    private int moved;

    private boolean isLast;

    private GramSchmidtJob(Workers workers) {
        pass = new Pass(workers);
        block = new BlockFactor(workers);
        solver = Triangular.of(workers);
        coordinates = new WorkMatrix(workers);
        triangle = new WorkMatrix(workers);
    }

    /**
     * Orthogonalises the last {@code count} columns of the store, and removes those that add no direction.
     *
     * @param work writes the first {@code writes} of them; null if they are in the store already
     * @param scales for each of those, a length that a remainder is compared with if the column's own is smaller
     */
    void append(
            Factorisation qr,
            int count,
            @Nullable RaggedColumns queued,
            RowBlock.@Nullable Work work,
            int writes,
            double negligible,
            @Nullable IntToDoubleFunction scales) {
        first = qr.columns.size() - count;
        reset(count, writes);
        double[] sums = firstPass(qr, queued, work, true);
        for (int j = 0; j < width; j++) {
            floors[j] = scales != null && j < writes ? negligible * scales.applyAsDouble(j) : 0;
        }
        int early = pass.early;
        if (rescale(qr, sums, early)) {
            load(qr, sums, early, 0);
            early = 0;
            beginOnBlock(qr, true);
            sums = pass.run(qr.parallel);
        }
        for (int j = 0; j < width; j++) {
            double length = Math.sqrt(sums[early * height + diagonal(j)]) * total[diagonal(j)];
            if (Double.isInfinite(length)) {
                throw new PivotException(qr.columns.slot(first + j), "its length overflows");
            }
            floors[j] = Math.max(floors[j], negligible * length);
        }
        // Every few rounds settle one more column at the least.
        for (int round = 0; round < 8 * width + 8; round++, early = 0) {
            factor(qr, load(qr, sums, early, width));
            accumulate(qr.r != null && isLast ? width : moved);
            if (!(isLast && (qr.r != null || moved == 0))) {
                sums = replace(qr, !isLast);
            }
            if (isLast) {
                finish(qr);
                return;
            }
        }
        throw new PivotException(first, "the earlier columns are not orthonormal");
    }

    /**
     * Runs a pass whose incoming columns, if any, are measured and not kept. Returns their coordinates, then their
     * squares.
     */
    Tile project(Factorisation qr, int count, RaggedColumns queued, RowBlock.Work work, boolean measures) {
        first = qr.columns.size();
        reset(count, count);
        double[] sums = firstPass(qr, queued, work, measures);
        int pending = measures ? load(qr, sums, pass.early, width) : 0;
        for (int j = 0; j < width; j++) {
            var _ = block.border(pending + j);
            block.setPivot(pending + j, Double.POSITIVE_INFINITY);
        }
        for (int j = 0; j < width; j++) {
            block.all.set(first, (long) pending + j, sums[pass.early * height + diagonal(j)]);
        }
        return tile.at(block.all, 0, pending);
    }

    /** Whether a column of the latest block added a direction. */
    boolean isNew(int j) {
        return !dropped[j];
    }

    /** Writes a column's coordinates, along the directions up to its own, and returns their number. */
    int copyCoordinates(int j, Strip out) {
        return copy(total, j, out);
    }

    private void reset(int count, int writes) {
        width = count;
        written = writes;
        height = first + width;
        int size = Math.multiplyExact(height, width);
        total = HeapVectors.atLeast(total, size);
        factor = HeapVectors.atLeast(factor, size);
        floors = HeapVectors.atLeast(floors, width);
        magnifications = HeapVectors.atLeast(magnifications, width);
        dropped = dropped.length < width ? new boolean[width] : dropped;
        Arrays.fill(total, 0, size, 0);
        for (int j = 0; j < width; j++) {
            total[diagonal(j)] = 1;
            dropped[j] = false;
        }
    }

    /**
     * The pass that brings the block in. It also forms the queued combinations, and does what the last block put off.
     */
    private double[] firstPass(
            Factorisation qr, @Nullable RaggedColumns queued, RowBlock.@Nullable Work work, boolean measures) {
        int combinations = queued == null ? 0 : queued.size();
        pass.begin(qr.columns, measures || combinations > 0 ? first : 0);
        pass.combinations = combinations;
        pass.incoming = width;
        pass.written = written;
        pass.work = work;
        pass.measures = measures;
        pass.earlyFirst = qr.settled;
        pass.replaced = qr.replaced || pass.known == 0 ? 0 : qr.early;
        pass.early = measures ? qr.early : pass.replaced;
        RaggedColumns r = qr.r;
        if (r != null && queued != null && combinations + pass.replaced > 0) {
            zeroCoordinates();
            for (int j = 0; j < combinations; j++) {
                tile.strip(0, j, strip).copyFrom(queued.column(j), Math.min(first, queued.longest(j + 1)));
            }
            for (int j = 0; j < pass.replaced; j++) {
                r.locate(0, qr.settled + j, other);
                for (int i = 0; i <= qr.settled + j; i++) {
                    setReplacement(qr.settled, i, j, other.get(i, 0));
                }
            }
            solveForWeights(qr);
            for (int j = 0; j < pass.replaced; j++) {
                pass.weights[(combinations + j) * first + qr.settled + j] = 1;
                r.column(qr.settled + j).fill(qr.settled + j, 0);
                r.column(qr.settled + j).set((long) qr.settled + j, 1);
            }
            qr.replaced |= pass.replaced > 0;
        }
        return pass.run(qr.parallel);
    }

    /** Replaces the columns that move by (X − QC)T⁻¹. */
    private double[] replace(Factorisation qr, boolean measures) {
        materialise(qr);
        beginOnBlock(qr, measures);
        pass.replaced = moved;
        zeroCoordinates();
        for (int j = 0; j < moved; j++) {
            for (int i = 0; i <= first + j; i++) {
                setReplacement(first, i, j, factor[i + j * height]);
            }
        }
        solveForWeights(qr);
        return pass.run(qr.parallel);
    }

    private void beginOnBlock(Factorisation qr, boolean measures) {
        pass.begin(qr.columns, first);
        pass.incoming = width;
        pass.measures = measures;
    }

    /** Stores the unstored columns among those that move. Such a column is rare: its span fills half of the space. */
    private void materialise(Factorisation qr) {
        for (int j = written; j < moved; j++) {
            if (qr.columns.slot(first + j) == ColumnStore.UNSTORED) {
                qr.columns.materialise(first + j);
                pass.begin(qr.columns, first + j);
                pass.incoming = 1;
                pass.work = _ -> {};
                var _ = pass.run(qr.parallel);
            }
        }
    }

    private void zeroCoordinates() {
        int count = pass.combinations + pass.replaced;
        tile.at(coordinates.atLeast(first + 1L, count), 0, 0);
        for (int j = 0; j < count; j++) {
            tile.strip(0, j, strip).fill(first, 0);
        }
        pass.triangle.at(triangle.tile(pass.replaced, pass.replaced), 0, 0);
    }

    /** Takes entry (i, j) of [C; T], where T starts at row {@code top}. */
    private void setReplacement(int top, int i, int j, double entry) {
        if (i < top) {
            tile.set(i, (long) pass.combinations + j, -entry);
        } else {
            pass.triangle.set((long) i - top, j, entry);
        }
    }

    /** Q·c is W·R⁻¹c. */
    private void solveForWeights(Factorisation qr) {
        int count = pass.combinations + pass.replaced;
        if (qr.r != null) {
            solver.solve(qr.r, first, Triangle.UPPER, false, tile, count);
        }
        pass.weights = HeapVectors.atLeast(pass.weights, (long) first * count);
        for (int j = 0; j < count; j++) {
            tile.strip(0, j, strip).copyTo(pass.weights, j * first, first);
        }
    }

    /**
     * Hands the inner products of the first {@code count} incoming columns to the block factor. Ahead of them go the
     * columns that the last block left unsettled, whose part of R is corrected here. Returns how many those are.
     */
    private int load(Factorisation qr, double[] sums, int early, int count) {
        RaggedColumns r = qr.r;
        int top = r == null || early == 0 ? first : qr.settled, pending = first - top;
        block.shape(top, pending + count);
        for (int j = 0; j < pending + count; j++) {
            if (r == null || j < early || j >= pending) {
                block.column(j).copyFrom(sums, (j < early ? j : j - pending + early) * height, top + j + 1);
                continue;
            }
            // The products among the columns that stayed as they came follow from R.
            block.column(j).fill(top, 0);
            for (int i = 0; i <= j; i++) {
                block.all.set((long) top + i, j, i < early ? sums[i * height + top + j] : dot(r, top + i, top + j));
            }
        }
        if (r != null) {
            // One reading of R serves all columns. Those that stayed as they came have their C already.
            block.solve(r);
            for (int j = early; j < pending; j++) {
                block.column(j).copyFrom(r.column(top + j), top);
            }
        }
        block.project();
        for (int j = 0; r != null && j < pending; j++) {
            block.setPivot(j, Math.sqrt(block.border(j)));
            r.column(top + j).copyFrom(block.column(j), top + j + 1L);
        }
        qr.settled = first;
        qr.early = 0;
        return pending;
    }

    private double dot(RaggedColumns r, int i, int j) {
        r.locate(0, i, tile);
        r.locate(0, j, other);
        double sum = 0;
        for (int k = 0; k <= i; k++) {
            sum += tile.get(k, 0) * other.get(k, 0);
        }
        return sum;
    }

    /** Fills {@code factor}, drops the negligible columns, and decides what is left to do. */
    private void factor(Factorisation qr, int pending) {
        boolean resolved = true, mayWait = true;
        double largest = 0, projected = 0;
        moved = 0;
        for (int j = 0; j < width; j++) {
            int column = pending + j, at = j * height;
            double square = dropped[j] ? 0 : block.border(column),
                    norm = block.norm(column),
                    scale = total[diagonal(j)];
            if (!Double.isFinite(square)) {
                throw new PivotException((long) first + j, "an earlier column holds NaN or an infinity");
            }
            block.column(column).copyTo(factor, at, first + j);
            block.setPivot(column, Math.sqrt(square));
            double magnification = dropped[j] ? 0 : block.magnification(column), inherited = 0;
            for (int i = 0; i < j; i++) {
                inherited += magnifications[i] * magnifications[i] * Math.abs(factor[at + first + i]);
            }
            boolean isResolved = magnification < MAX_MAGNIFICATION;
            double remainder = Math.sqrt(Math.abs(square) + ROUNDING * norm * (norm + inherited));
            dropped[j] |= Math.min(norm, remainder) * scale <= floors[j] && !carriesLaterColumns(j);
            magnifications[j] = isResolved && !dropped[j] ? magnification : 0;
            factor[diagonal(j)] = dropped[j] ? 1 : isResolved ? Math.sqrt(square) : norm;
            if (dropped[j] || !isResolved) {
                block.setPivot(column, Double.POSITIVE_INFINITY);
            }
            if (!dropped[j]) {
                boolean stays = j >= written && isResolved && square > norm * norm / 2;
                moved = stays ? moved : j + 1;
                resolved &= isResolved;
                mayWait &= magnification < DELAYED_MAGNIFICATION
                        && (j >= written
                                || EPSILON / 2 * (norm * magnification + inherited) * scale
                                        <= DELAYED_ERROR * floors[j]);
                largest = Math.max(largest, magnification);
                projected = Math.max(projected, block.projectedSquare(column) / (norm * norm));
            }
        }
        // ‖M‖₂² ≤ ‖M‖₁‖M‖∞. Q's own errors pass to X through C·T⁻¹, and must not grow from block to block.
        double squared = largest * block.largestRowSum();
        isLast = resolved
                && (qr.r != null ? mayWait : squared <= FINAL_MAGNIFICATION_SQUARED && squared * projected <= 1);
    }

    private boolean carriesLaterColumns(int j) {
        boolean carries = false;
        for (int later = j + 1; later < width; later++) {
            carries |= total[later * height + first + j] != 0;
        }
        return carries;
    }

    /**
     * With X = Q·C + X′·T for the first {@code count} columns, coordinates along those become coordinates along Q and
     * X′.
     */
    private void accumulate(int count) {
        for (int j = 0; j < width; j++) {
            int at = j * height;
            for (int i = 0; i <= j; i++) {
                double entry = total[at + first + i];
                if (entry != 0 && (i < count || dropped[i])) {
                    total[at + first + i] = 0;
                    HeapVectors.addMultiple(entry, factor, i * height, total, at, first + i + (dropped[i] ? 0 : 1));
                }
            }
        }
    }

    private void finish(Factorisation qr) {
        RaggedColumns r = qr.r;
        if (r != null) {
            materialise(qr);
            qr.replaced = false;
            for (int j = 0; j < width; j++) {
                if (!dropped[j]) {
                    qr.early += j < moved ? 1 : 0;
                    var _ = copy(factor, j, r.addColumn(r.size() + 1));
                }
            }
        }
        for (int j = width - 1; j >= 0; j--) {
            if (dropped[j]) {
                qr.columns.remove(first + j);
            }
        }
    }

    /** Copies a column without the rows of dropped ones. */
    private int copy(double[] matrix, int j, Strip out) {
        out.copyFrom(matrix, j * height, first);
        int count = first;
        for (int i = 0; i <= j; i++) {
            if (!dropped[i]) {
                out.set(count++, matrix[j * height + first + i]);
            }
        }
        return count;
    }

    /** Brings columns of extreme scale near 1 by a power of two, and tells whether there was one. */
    private boolean rescale(Factorisation qr, double[] sums, int early) {
        boolean changed = false;
        for (int j = 0; j < written; j++) {
            double square = sums[early * height + diagonal(j)];
            if (!(square < HUGE && (square > TINY || floors[j] * floors[j] > TINY))) {
                double normaliser = qr.columns.normalise(first + j, tile);
                total[diagonal(j)] = 1 / normaliser;
                changed |= normaliser != 1;
            }
        }
        return changed;
    }

    private int diagonal(int j) {
        return j * height + first + j;
    }
}
