package dev.onsager.kernels;

import org.jspecify.annotations.Nullable;

/**
 * What a Gram–Schmidt factorisation keeps from one block of columns to the next: columns W, and a triangular R for
 * which Q = W·R⁻¹ is orthonormal. Without an R, W is Q itself.
 *
 * <p>With one, the last round of a block is put off. Its columns stay in W as they came, with their coordinates in R.
 * The next pass replaces them by their remainders while it reads W anyway, and measures those, which corrects R. A
 * generated column that is nearly orthogonal to the others is never replaced, so it needs no memory. W stays well
 * conditioned.
 */
final class Factorisation {
    final ColumnStore columns;
    final @Nullable RaggedColumns r;
    boolean parallel;

    /** The columns before this one are final, and so are their columns of R. */
    int settled;

    /** How many columns after those are to be replaced, and whether that has been done. */
    int early;

    boolean replaced;

    Factorisation(ColumnStore columns, @Nullable RaggedColumns r) {
        this.columns = columns;
        this.r = r;
    }

    void truncate(int size) {
        while (columns.size() > size) {
            columns.remove(columns.size() - 1);
        }
        if (r != null) {
            r.truncate(size);
        }
        settled = Math.min(settled, size);
        early = Math.min(early, size - settled);
    }
}
