package dev.onsager.kernels;

/**
 * The singular values and vectors of an upper bidiagonal matrix, by divide and conquer (Gu and Eisenstat, 1995). Taking
 * out a middle row leaves two smaller matrices. The first has one column more than rows, and so may the second. Such a
 * matrix's last right vector spans its null space.
 */
final class BidiagonalSvd {
    private final RankOneUpdate update;
    private final RankOneUpdate.Vectors left = new RankOneUpdate.Vectors(), right = new RankOneUpdate.Vectors();
    private final WorkMatrix leftMemory, rightMemory;
    private double[] d = {}, e = {};

    BidiagonalSvd(Workers workers) {
        update = new RankOneUpdate(workers);
        leftMemory = new WorkMatrix(workers);
        rightMemory = new WorkMatrix(workers);
    }

    /**
     * Replaces the diagonal by the singular values, in descending order, and writes U and V with zeros in their padded
     * rows.
     */
    void decompose(double[] diagonal, double[] above, int size, Tile u, Tile v) {
        d = diagonal;
        e = above;
        update.begin(d, e, size);
        Blocks.identity(left.matrix.at(leftMemory.tile(size, size), 0, 0), Blocks.padded(size), size);
        Blocks.identity(right.matrix.at(rightMemory.tile(size, size), 0, 0), Blocks.padded(size), size);
        divide(0, size, false);
        update.copyInOrder(left, size, true, u);
        update.copyInOrder(right, size, true, v);
        update.sortValues(size, true);
    }

    private void divide(int first, int end, boolean extraColumn) {
        if (first == end) {
            return;
        }
        int row = (first + end) / 2, columnEnd = extraColumn ? end + 1 : end;
        divide(first, row, true);
        divide(row + 1, end, extraColumn);
        for (int j = first; j < columnEnd; j++) {
            update.z[j] = j <= row ? d[row] * right.matrix.get(row, j) : e[row] * right.matrix.get(row + 1L, j);
        }
        left.end = end;
        right.end = columnEnd;
        if (extraColumn) {
            update.concentrate(row, end, right, null, first);
        }
        if (end - first > 1) {
            update.mergeSingularValues(first, row + 1, end, left, right);
        } else {
            d[row] = Math.abs(update.z[row]);
            left.matrix.set(row, row, Math.copySign(1, update.z[row]));
            update.sort(first, end);
        }
    }
}
