package dev.onsager.kernels;

import org.jspecify.annotations.Nullable;

/**
 * The merging step of divide and conquer, for eigenvalues and for singular values (Gu and Eisenstat, 1995). Two halves
 * have values D and vectors, and the whole has the eigenvalues of D + z·zᵀ, or the squared singular values of D² +
 * z·zᵀ.
 *
 * <p>A value whose z is negligible, or that nearly equals another, is deflated: it and its vector stay as they are. The
 * others are the poles of a {@link SecularEquation}, and their vectors are combined by a matrix product. The columns
 * are never sorted, but a list keeps their order.
 */
final class RankOneUpdate {
    private static final double TOLERANCE = 2 * Math.ulp(1.0);

    /** Which half of the rows a column fills. Grouped by this, the columns form two blocks without zeros. */
    private static final int TOP = 1, BOTH = 3, BOTTOM = 2;

    /** The vectors of one side. Those of a merge fill the rows from its first column to {@link #end}. */
    static final class Vectors {
        final Tile matrix = new Tile();
        int end;
    }

    /** Indexed by column. The caller fills in a merge's part. */
    double[] z = {};

    /** Far below the rounding errors of the whole matrix. It keeps tiny parts from underflowing. */
    double floor;

    private final GemmJob gemm;
    private final SecularEquation secular = new SecularEquation();
    private final WorkMatrix keptMemory, weightMemory;
    private final Tile from = new Tile(), to = new Tile(), weights = new Tile();
    private final double[] cosine = new double[1], sine = new double[1];
    private double[] values = {}, spare = {};

    /** The columns of each solved part, by ascending value; and the half that each column fills. */
    private int[] order = {}, halves = {};

    /** Of this merge, by ascending value: the columns that are kept and deflated, and each kept one's place by half. */
    private int[] kept = {}, deflated = {}, places = {};

    private int first, middle, end, keptCount, deflatedCount, topOnly, bottomOnly;

    RankOneUpdate(Workers workers) {
        gemm = workers.state(GemmJob.OF_WORKERS);
        keptMemory = new WorkMatrix(workers);
        weightMemory = new WorkMatrix(workers);
    }

    /** The merges will replace the diagonal by the values. */
    void begin(double[] diagonal, double[] beside, int size) {
        values = diagonal;
        z = HeapVectors.atLeast(z, size + 1L);
        spare = HeapVectors.atLeast(spare, size);
        if (order.length < size) {
            order = new int[size];
            halves = new int[size];
            kept = new int[size];
            deflated = new int[size];
            places = new int[size];
        }
        double sum = 0;
        for (int i = 0; i < size; i++) {
            sum += diagonal[i] * diagonal[i] + (i + 1 < size ? beside[i] * beside[i] : 0);
        }
        floor = 0x1p-64 * Math.sqrt(sum);
    }

    /** Finds the order of a part that is short, or nearly sorted. */
    void sort(int start, int stop) {
        for (int column = start; column < stop; column++) {
            int at = column;
            for (; at > start && values[order[at - 1]] > values[column]; at--) {
                order[at] = order[at - 1];
            }
            order[at] = column;
        }
    }

    /** Call this before {@link #sortValues}. */
    void copyInOrder(Vectors vectors, int size, boolean descending, Tile out) {
        for (int j = 0; j < size; j++) {
            Blocks.scale(1, vectors.matrix, order[descending ? size - 1 - j : j], out, j, Blocks.padded(size));
        }
    }

    void sortValues(int size, boolean descending) {
        for (int j = 0; j < size; j++) {
            spare[j] = values[order[descending ? size - 1 - j : j]];
        }
        System.arraycopy(spare, 0, values, 0, size);
    }

    void mergeEigenvalues(int start, int split, int stop, Vectors vectors) {
        merge(start, split, stop, vectors, null);
    }

    /**
     * The last column of the first half stands for the row that joins the halves. Its value is 0, its left vector is
     * that row, and its right vector is a null vector of both halves.
     */
    void mergeSingularValues(int start, int split, int stop, Vectors left, Vectors right) {
        System.arraycopy(order, start, order, start + 1, split - 1 - start);
        order[start] = split - 1;
        values[split - 1] = 0;
        merge(start, split, stop, right, left);
    }

    /** Turns the vectors of two columns so that all of their z is in the first. */
    void concentrate(int into, int outOf, Vectors vectors, @Nullable Vectors more, int top) {
        double length = Math.sqrt(z[into] * z[into] + z[outOf] * z[outOf]);
        if (Math.abs(z[outOf]) <= floor * 0x1p-100) {
            return;
        }
        cosine[0] = z[into] / length;
        sine[0] = z[outOf] / length;
        z[into] = length;
        rotate(vectors, top & -8, into, outOf);
        if (more != null) {
            rotate(more, top & -8, into, outOf);
        }
    }

    private void rotate(Vectors vectors, int top, int into, int outOf) {
        BlockLoops.rotate(
                to.at(vectors.matrix, top, 0), Blocks.padded(vectors.end) - top, into, outOf - into, 1, cosine, sine);
    }

    private void merge(int start, int split, int stop, Vectors right, @Nullable Vectors left) {
        first = start;
        middle = split;
        end = stop;
        deflate(right, left);
        secular.begin(keptCount, left != null);
        groupByHalf();
        for (int i = 0; i < keptCount; i++) {
            secular.setPole(i, places[i], values[kept[i]], z[kept[i]]);
        }
        secular.solve();
        combine(right, false);
        if (left != null) {
            combine(left, true);
        }
        reorder();
    }

    private void deflate(Vectors right, @Nullable Vectors left) {
        double squares = 0, largest = 0;
        for (int j = first; j < end; j++) {
            halves[j] = j < middle ? TOP : BOTTOM;
            squares += z[j] * z[j];
            largest = Math.abs(values[j]) > largest ? Math.abs(values[j]) : largest;
        }
        // An entry of z changes D + z·zᵀ by its product with ‖z‖, and the matrix of the singular values by itself.
        double length = Math.sqrt(squares), effect = left == null ? length : 1;
        double tolerance = TOLERANCE * Math.max(largest, length * effect) + floor;
        keptCount = deflatedCount = 0;
        int next = first;
        if (left != null) {
            // The joining row is always kept.
            int zero = order[next++];
            z[zero] = Math.copySign(Math.max(Math.abs(z[zero]), tolerance * 0x1p-10 + Double.MIN_NORMAL), z[zero]);
            halves[zero] = BOTH;
            kept[keptCount++] = zero;
        }
        for (int i = next, j = middle; i < middle || j < end; ) {
            int column = j == end || (i < middle && values[order[i]] <= values[order[j]]) ? order[i++] : order[j++];
            int before = keptCount > 0 ? kept[keptCount - 1] : column;
            if (Math.abs(z[column]) * effect <= tolerance) {
                deflated[deflatedCount++] = column;
            } else if (keptCount > 0 && values[column] - values[before] <= tolerance) {
                concentrate(before, column, right, keptCount > 1 ? left : null, first);
                halves[before] |= halves[column];
                deflated[deflatedCount++] = column;
            } else {
                kept[keptCount++] = column;
            }
        }
    }

    private void groupByHalf() {
        topOnly = bottomOnly = 0;
        for (int i = 0; i < keptCount; i++) {
            topOnly += halves[kept[i]] == TOP ? 1 : 0;
            bottomOnly += halves[kept[i]] == BOTTOM ? 1 : 0;
        }
        for (int i = 0, top = 0, both = topOnly, bottom = keptCount - bottomOnly; i < keptCount; i++) {
            places[i] = halves[kept[i]] == TOP ? top++ : halves[kept[i]] == BOTH ? both++ : bottom++;
        }
    }

    /** The new vectors take the merge's first columns. Deflated ones that were there move to columns that come free. */
    private void combine(Vectors vectors, boolean isLeft) {
        int rows = vectors.end - first;
        Tile block = from.at(vectors.matrix, first, 0), old = keptMemory.tile(rows, keptCount);
        for (int i = 0; i < keptCount; i++) {
            Blocks.scale(1, block, kept[i], old, places[i], rows);
        }
        for (int i = 0, free = -1; i < deflatedCount; i++) {
            if (deflated[i] < first + keptCount) {
                free = nextFree(free);
                Blocks.scale(1, block, deflated[i], block, kept[free], rows);
            }
        }
        Tile all = weightMemory.tile(keptCount, keptCount);
        secular.writeVectors(isLeft, all);
        int top = middle - first;
        gemm.multiply(
                1,
                old,
                all,
                0,
                to.at(vectors.matrix, first, first),
                top,
                keptCount,
                keptCount - bottomOnly,
                GemmJob.Part.ALL);
        gemm.multiply(
                1,
                from.at(old, top, topOnly),
                weights.at(all, topOnly, 0),
                0,
                to.at(vectors.matrix, middle, first),
                rows - top,
                keptCount,
                keptCount - topOnly,
                GemmJob.Part.ALL);
    }

    private int nextFree(int after) {
        int free = after + 1;
        while (kept[free] < first + keptCount) {
            free++;
        }
        return free;
    }

    /** Moves the values as {@link #combine} moved their vectors, and merges the two ascending lists. */
    private void reorder() {
        for (int i = 0, free = -1; i < deflatedCount; i++) {
            if (deflated[i] < first + keptCount) {
                free = nextFree(free);
                values[kept[free]] = values[deflated[i]];
                deflated[i] = kept[free];
            }
        }
        for (int i = 0; i < keptCount; i++) {
            values[first + i] = secular.root(i);
        }
        for (int at = first, i = 0, j = 0; at < end; at++) {
            boolean takesRoot = j == deflatedCount || (i < keptCount && values[first + i] <= values[deflated[j]]);
            order[at] = takesRoot ? first + i++ : deflated[j++];
        }
    }
}
