package dev.onsager.kernels;

/**
 * A product of Householder reflections I − τ·v·vᵀ, each of which leaves one more leading row alone than the one before.
 */
final class Reflectors {
    /** Entries of a {@link ScaledCopy} with a sum of squares below this count as 0. */
    private static final double NEGLIGIBLE_SQUARE = 0x1p-600;

    private final GemmJob gemm;
    private final Triangular solver = new Triangular();
    private final WorkMatrix vectorMemory, triangleMemory, solvedMemory, productMemory;
    private final Tile vectors = new Tile(), column = new Tile(), part = new Tile(), transposed = new Tile();
    private double[] taus = {};
    private int rows, firstRow, count;

    Reflectors(Workers workers) {
        gemm = workers.state(GemmJob.OF_WORKERS);
        vectorMemory = new WorkMatrix(workers);
        triangleMemory = new WorkMatrix(workers);
        solvedMemory = new WorkMatrix(workers);
        productMemory = new WorkMatrix(workers);
    }

    /** Starts an empty product, whose first reflection will leave {@code skipped} rows alone. */
    void begin(int length, int skipped, int most) {
        rows = Blocks.padded(length);
        firstRow = skipped;
        count = 0;
        vectors.at(vectorMemory.tile(rows, most), 0, 0);
        Blocks.zero(vectors, rows, most);
        taus = HeapVectors.atLeast(taus, most);
    }

    /** Where the caller writes the next vector to be reflected, and finds v afterwards. */
    Tile next() {
        return column.at(vectors, 0, count);
    }

    /**
     * Adds the reflection that takes the next vector, from this reflection's first row on, to a multiple of a unit
     * vector, and returns that multiple. Up to eight entries before that row may have been written, and are cleared.
     */
    double add() {
        int row = firstRow + count, top = Math.max(0, row - 1) & -8;
        double head = column.get(row, 0);
        for (int i = top; i <= row; i++) {
            column.set(i, 0, 0);
        }
        double tail = BlockLoops.squaredNorm(part.at(column, top, 0), rows - top, 1);
        if (tail < NEGLIGIBLE_SQUARE) {
            taus[count++] = 0;
            return head;
        }
        double image = -Math.copySign(Math.sqrt(head * head + tail), head);
        Blocks.scale(1 / (head - image), part, 0, part, 0, rows - top);
        column.set(row, 0, 1);
        taus[count++] = (image - head) / image;
        return image;
    }

    /** Of the last reflection. */
    double tau() {
        return taus[count - 1];
    }

    /**
     * Multiplies Z, with padded rows, by the product from the left. A block of reflections is I − V·T⁻¹·Vᵀ, where T is
     * the upper triangle of VᵀV with 1/τ on its diagonal (Puglisi, 1992).
     */
    void applyTo(Tile z, int columns) {
        int block = count > 200 ? 48 : 24;
        for (int first = Math.floorDiv(count - 1, block) * block; first >= 0; first -= block) {
            int width = Math.min(block, count - first), top = (firstRow + first) & -8, height = rows - top;
            Tile v = column.at(vectors, top, first), t = triangleMemory.tile(width, width);
            transposed.at(v, 0, 0).transpose();
            gemm.multiply(1, transposed, v, 0, t, width, width, height, GemmJob.Part.ALL);
            for (int j = 0; j < width; j++) {
                t.set(j, j, 1 / taus[first + j]);
            }
            Tile solved = solvedMemory.tile(height, width), products = productMemory.tile(width, columns);
            Blocks.copy(v, solved, height, width);
            solver.solveRight(solved, height, width, t);
            gemm.multiply(1, transposed, part.at(z, top, 0), 0, products, width, columns, height, GemmJob.Part.ALL);
            gemm.multiply(-1, solved, products, 1, part, height, columns, width, GemmJob.Part.ALL);
        }
    }
}
