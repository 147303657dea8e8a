package dev.onsager.kernels;

import static dev.onsager.kernels.PackedMultiplyLoops.ROW;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The columns that a Cholesky factorisation or a triangular solve has finished, four at a time. Each later four
 * subtract a combination of all of them. On AVX2 a packed copy makes that much faster; elsewhere they are read where
 * they lie. The bits are the same either way.
 */
final class FinishedColumns {
    /** Fewer columns than this do not repay the copy. */
    private static final int LEAST_PACKED = 56;

    private final Tile x = new Tile(), from = new Tile(), to = new Tile(), weights = new Tile();
    private MemorySegment memory = MemorySegment.NULL;
    private int rows, count;
    private boolean packs;

    /** In doubles. One cache line more keeps the tiles out of each other's cache sets. */
    private long tileLength;

    /** What the rows of a matrix of this width should be a multiple of. */
    static int rowMultiple(int width) {
        return repaysPacking(width) ? ROW : Lanes.COUNT;
    }

    private static boolean repaysPacking(int width) {
        return PackedMultiplyLoops.SUPPORTED && width >= LEAST_PACKED;
    }

    /** Starts on a matrix whose rows are whole vectors. */
    void begin(Tile matrix, int height, int width) {
        x.at(matrix, 0, 0);
        rows = height;
        count = 0;
        packs = repaysPacking(width) && rows % ROW == 0;
        tileLength = (width | 1L) * ROW;
        long bytes = packs ? (rows / ROW + 1) * tileLength * Double.BYTES : 0;
        if (memory.byteSize() < bytes) {
            // Not from the Workers, since this may run on any of their threads.
            memory = Arena.ofAuto().allocate(2 * bytes, 64);
        }
    }

    /**
     * Subtracts X·B from the next columns, on the rows from {@code top}, which is a {@link #rowMultiple} and never
     * decreases.
     */
    void subtractFromNext(Tile b, int top, int width) {
        if (count > 0 && packs && width == 4) {
            Blocks.copy(b, weights.at(memory, rows / ROW * tileLength, ROW).transpose(), count, 4);
            subtractPacked(top);
        } else if (count > 0) {
            Blocks.multiply(-1, from.at(x, top, 0), b, to.at(x, top, count), rows - top, width, count);
        }
    }

    /** The same for a Cholesky factorisation, in which B is the next four rows of X, and so is packed already. */
    void subtractOwnRowsFromNext(int top) {
        if (count > 0 && packs) {
            weights.at(memory, count / ROW * tileLength + count % ROW, ROW);
            subtractPacked(top);
        } else {
            subtractFromNext(weights.at(x, count, 0).transpose(), top, 4);
        }
    }

    private void subtractPacked(int top) {
        PackedMultiplyLoops.subtract2x4(
                from.at(memory, top / ROW * tileLength, tileLength),
                (rows - top) / ROW,
                weights,
                to.at(x, top, count),
                count);
    }

    /** Takes in the next four columns, once they are finished. */
    void add(int top) {
        if (packs && (count + 4L) * ROW <= tileLength) {
            to.at(memory, top / ROW * tileLength + (long) count * ROW, ROW);
            BlockLoops.packTiles(from.at(x, top, count), rows - top, 4, to, tileLength * Double.BYTES);
        }
        count += 4;
    }
}
