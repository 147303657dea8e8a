package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Statistics;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.RandomStream;
import java.util.function.Function;

/**
 * Tests a loss or a penalty at two random points in each row: its slope must not fall from the lower point to the
 * higher, nor its curvature be negative. The points are cubes of normals, which crowd near 0 and reach about ±60.
 */
final class Convexity {
    /** Rounding may make a flat slope fall by this share of the derivatives there and at 0. */
    private static final double SLACK = 1e-9;

    private Convexity() {}

    static void require(Rows rows, String name, Function<Column, Column[]> derivatives) {
        try (var low = new ColumnVariable(cubedNormals(rows, 0));
                var high = new ColumnVariable(cubedNormals(rows, 1));
                var fall = new ColumnVariable();
                var slack = new ColumnVariable()) {
            high.set(rows.apply(Entrywise.ABS, high.get()));
            high.update(1, 1, low.get());
            Column[] below = derivatives.apply(low.get());
            Column[] above = derivatives.apply(high.get());
            Column[] central = derivatives.apply(low.set(rows.constant(0)));
            fall.set(rows.sum(1, below[0], -1, above[0]));
            fall.set(rows.apply(Entrywise.MAXIMUM, fall.get(), slack.set(rows.affine(0, -1, below[1]))));
            slack.set(rows.constant(0));
            for (Column[] pair : new Column[][] {below, above, central}) {
                for (Column column : pair) {
                    slack.update(1, SLACK, high.set(rows.apply(Entrywise.ABS, column)));
                    column.release();
                }
            }
            Statistics violations = rows.statistics(fall.set(rows.apply(Entrywise.LESS, slack.get(), fall.get())));
            if (violations.mean() > 0) {
                throw new Unsolvable(
                        name + " of argmin is not convex: its slope falls somewhere; check its signs and weights");
            }
        }
    }

    private static Column cubedNormals(Rows rows, int stream) {
        try (var normals = new ColumnVariable(rows.generate(new RandomStream(0, -1, stream)::normals));
                var squares = new ColumnVariable(rows.apply(Entrywise.MULTIPLY, normals.get(), normals.get()))) {
            return rows.apply(Entrywise.MULTIPLY, squares.get(), normals.get());
        }
    }
}
