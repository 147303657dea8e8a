package dev.onsager.engine.rows;

import dev.onsager.kernels.HeapVectors;
import java.util.Arrays;

/** Promised inner products. Each part of the rows has its own sums, added in order, so threads do not change the bits. */
public final class Dots extends RowOperation {
    private final Rows rows;
    private final Column[] left;
    private final Column[] right;
    private final double[][] sums;
    private final long sweep;
    private boolean summed;

    Dots(Rows rows, Column[] left, Column[] right, int parts, long sweep) {
        super(NONE);
        this.rows = rows;
        this.left = left;
        this.right = right;
        this.sweep = sweep;
        // Padded, so that two threads' sums do not share a cache line.
        sums = new double[parts][left.length * right.length + (parts > 1 ? 8 : 0)];
    }

    /** The product of left column i and right column j; runs the sweep if it has not run yet. */
    public double get(int i, int j) {
        return total()[i + j * left.length];
    }

    /** The products of all left columns with right column j. */
    public double[] with(int j) {
        return Arrays.copyOfRange(total(), j * left.length, (j + 1) * left.length);
    }

    @Override
    int run(Block block) {
        block.point(block.in, left)
                .addDots(block.point(block.out, right), block.count, sums[block.part], 0, left.length);
        return 0;
    }

    private double[] total() {
        if (!summed) {
            if (rows.sweeps() == sweep) {
                rows.flush();
            }
            for (int part = 1; part < sums.length; part++) {
                HeapVectors.addMultiple(1, sums[part], 0, sums[0], 0, sums[0].length);
            }
            summed = true;
        }
        return sums[0];
    }
}
