package dev.onsager.kernels;

import static dev.onsager.kernels.CholeskyLoops.BAND;
import static dev.onsager.kernels.CholeskyLoops.TILE;

/**
 * Left-looking Cholesky on a packed copy of the triangle. The copy is cut into bands of rows, each stored column after
 * column, so both operands of the multiply tile are read in order. Every entry is summed in a fixed order by one
 * thread, and the caller's matrix is written only on success.
 */
final class CholeskyJob {
    /** Columns finished between hand-overs, and the depth of one tile call; a square of them fits the L2 cache. */
    private static final int BLOCK = 8 * BAND;

    /** Bands that take turns on the same square while it is in cache. */
    private static final int BANDS_PER_TASK = 4;

    /** Four inverse pivots, then the six entries below the diagonal, negated. */
    private static final int COEFFICIENTS = 10;

    private final Workers workers;
    private final Strip strip = new Strip();
    private final Workers.Task update = this::updateBands;
    private final Workers.Task solve = this::solveBands;
    private double[] l = {}, coefficients = {}, diagonal = {};

    private int size;
    private int bands;
    private int firstColumn;
    private int endColumn;
    private int rank;

    /** Pivots up to this share of their diagonal entry count as zero; negative if none may. */
    private double tolerance;

    CholeskyJob(Workers workers) {
        this.workers = workers;
    }

    int factor(Matrix a, Triangle triangle, double zeroTolerance) {
        size = (int) a.rows();
        rank = size;
        tolerance = zeroTolerance;
        bands = Math.ceilDiv(size, BAND);
        l = HeapVectors.atLeast(l, bandStart(bands));
        coefficients = HeapVectors.atLeast(coefficients, (long) bands * BAND / 4 * COEFFICIENTS);
        diagonal = HeapVectors.atLeast(diagonal, (long) bands * BAND);
        copy(a, triangle, true);
        for (firstColumn = 0; firstColumn < size; firstColumn += BLOCK) {
            endColumn = Math.min(size, firstColumn + BLOCK);
            int firstBand = firstColumn / BAND;
            int endBand = Math.ceilDiv(endColumn, BAND);
            if (firstColumn > 0) {
                workers.run(Math.ceilDiv(bands - firstBand, BANDS_PER_TASK), update);
            }
            for (int column = firstColumn; column < endColumn; column += 4) {
                finish(column, column / BAND, endBand);
            }
            if (endBand < bands) {
                workers.run(bands - endBand, solve);
            }
        }
        if (rank < size) {
            checkDroppedColumns(a, triangle);
        }
        copy(a, triangle, false);
        return rank;
    }

    private void updateBands(int task, int worker) {
        int first = firstColumn / BAND + task * BANDS_PER_TASK;
        for (int from = 0; from < firstColumn; from += BLOCK) {
            for (int band = first; band < Math.min(bands, first + BANDS_PER_TASK); band++) {
                for (int column = firstColumn; column < Math.min(endColumn, (band + 1) * BAND); column += 4) {
                    subtract(band, column, from, BLOCK);
                }
            }
        }
    }

    private void solveBands(int task, int worker) {
        int band = endColumn / BAND + task;
        for (int column = firstColumn; column < endColumn; column += 4) {
            finish(column, band, band + 1);
        }
    }

    /** Finishes four columns in some bands, given all earlier columns. */
    private void finish(int column, int firstBand, int endBand) {
        for (int band = firstBand; band < endBand; band++) {
            if (column > firstColumn) {
                subtract(band, column, firstColumn, column - firstColumn);
            }
            if (band == column / BAND) {
                factorDiagonalBlock(column);
            }
        }
        for (int band = firstBand; band < endBand; band++) {
            int from = Math.max(0, column - band * BAND) & -Lanes.COUNT;
            int to = Math.min(BAND, size - band * BAND);
            CholeskyLoops.solve(l, index(band * BAND, column), from, to, coefficients, column / 4 * COEFFICIENTS);
        }
    }

    private void subtract(int band, int column, int from, int depth) {
        int top = band * BAND;
        for (int row = 0; row < BAND; row += TILE * Lanes.COUNT) {
            if (top + row + TILE * Lanes.COUNT > column && top + row < size) {
                CholeskyLoops.subtractProduct(
                        l, index(top, from) + row, index(column, from), depth, index(top, column) + row);
            }
        }
    }

    /** Works with squared pivots, so that only divisions and no square roots wait for one another. */
    private void factorDiagonalBlock(int column) {
        int c0 = index(column, column), c1 = c0 + BAND, c2 = c1 + BAND, c3 = c2 + BAND;
        double a10 = l[c0 + 1], a20 = l[c0 + 2], a30 = l[c0 + 3];
        double i0 = inverse(l[c0], column);
        double a21 = l[c1 + 2] - a20 * i0 * a10, a31 = l[c1 + 3] - a30 * i0 * a10;
        double i1 = inverse(l[c1 + 1] - a10 * i0 * a10, column + 1);
        double a32 = l[c2 + 3] - a30 * i0 * a20 - a31 * i1 * a21;
        double i2 = inverse(l[c2 + 2] - a20 * i0 * a20 - a21 * i1 * a21, column + 2);
        double i3 = inverse(l[c3 + 3] - a30 * i0 * a30 - a31 * i1 * a31 - a32 * i2 * a32, column + 3);
        double r0 = Math.sqrt(i0), r1 = Math.sqrt(i1), r2 = Math.sqrt(i2);
        double[] t = coefficients;
        int at = column / 4 * COEFFICIENTS;
        t[at] = r0;
        t[at + 1] = r1;
        t[at + 2] = r2;
        t[at + 3] = Math.sqrt(i3);
        t[at + 4] = -a10 * r0;
        t[at + 5] = -a20 * r0;
        t[at + 6] = -a30 * r0;
        t[at + 7] = -a21 * r1;
        t[at + 8] = -a31 * r1;
        t[at + 9] = -a32 * r2;
    }

    private double inverse(double pivot, int column) {
        if (column >= size) {
            return 0;
        }
        double floor = tolerance < 0 ? 0 : tolerance * diagonal[column];
        if (pivot >= Double.MIN_NORMAL && pivot > floor && pivot <= Double.MAX_VALUE) {
            return 1 / pivot;
        }
        if (tolerance < 0 || !(Math.abs(pivot) <= Math.max(floor, Double.MIN_NORMAL)) || Double.isInfinite(pivot)) {
            throw Cholesky.badPivot(column, pivot);
        }
        rank--;
        return 0;
    }

    /** In a semidefinite matrix, a zero pivot's whole column is zero: |sᵢⱼ|² ≤ sᵢᵢ·sⱼⱼ. */
    private void checkDroppedColumns(Matrix a, Triangle triangle) {
        for (int j = 0; j < size; j++) {
            for (int i = j + 1; l[index(j, j)] == 0 && i < size; i++) {
                double rest = triangle == Triangle.LOWER ? a.get(i, j) : a.get(j, i);
                for (int k = 0; k < j; k++) {
                    rest -= l[index(i, k)] * l[index(j, k)];
                }
                if (!(Math.abs(rest) <= 2 * Math.sqrt(tolerance * diagonal[i]) * Math.sqrt(diagonal[j]))) {
                    throw new PivotException(j, "the pivot is 0 but row " + i + " is not, so the matrix is indefinite");
                }
            }
        }
    }

    private void copy(Matrix a, Triangle triangle, boolean in) {
        long stride = a.leadingDimension() * Double.BYTES;
        for (int top = 0; top < size; top += BAND) {
            int bottom = Math.min(size, top + BAND);
            boolean whole = triangle == Triangle.LOWER && bottom - top == BAND;
            if (whole && in) {
                CholeskyLoops.pack(a.segment(), (long) top * Double.BYTES, stride, bottom, l, index(top, 0));
            } else if (whole) {
                CholeskyLoops.unpack(l, index(top, 0), top, a.segment(), (long) top * Double.BYTES, stride);
            }
            if (triangle == Triangle.UPPER) {
                copyRows(a, top, bottom, in);
            } else if (!whole || !in) {
                copyColumns(a, whole ? top : 0, top, bottom, in);
            }
            for (int row = top; in && tolerance >= 0 && row < bottom; row++) {
                diagonal[row] = l[index(row, row)];
            }
        }
    }

    private void copyColumns(Matrix a, int first, int top, int bottom, boolean in) {
        int at = index(top, 0) - top;
        for (int column = first; column < bottom; column++) {
            int from = Math.max(top, column);
            strip.at(a.segment(), a.index(from, column));
            if (in) {
                strip.copyTo(l, at + column * BAND + from, bottom - from);
            } else {
                strip.copyFrom(l, at + column * BAND + from, bottom - from);
            }
        }
    }

    private void copyRows(Matrix a, int top, int bottom, boolean in) {
        for (int row = top; row < bottom; row++) {
            strip.at(a.segment(), a.index(0, row));
            int at = index(row, 0);
            for (int column = 0; column <= row; column++) {
                if (in) {
                    l[at + column * BAND] = strip.get(column);
                } else {
                    strip.set(column, l[at + column * BAND]);
                }
            }
        }
    }

    private static int index(int row, int column) {
        return bandStart(row / BAND) + column * BAND + row % BAND;
    }

    private static int bandStart(int band) {
        return band * (band + 1) / 2 * BAND * BAND;
    }
}
