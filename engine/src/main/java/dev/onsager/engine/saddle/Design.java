package dev.onsager.engine.saddle;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Multiplier;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.RandomStream;
import org.jspecify.annotations.Nullable;

/** The real matrix X of a saddle update, as its solvers use it. */
final class Design {
    /** A Gaussian matrix's norm exceeds σ(√n + √d + t) with probability below exp(−t²/2). */
    private static final double TAIL = 6;

    private static final int POWER_STEPS = 30;

    private final Multiplier matrix;
    private final Direction direction;
    private final double norm;

    /** Null on a lazy or a wide matrix. */
    final @Nullable Hessian hessian;

    Design(Multiplier matrix, Direction direction, Rows columns, Workspace workspace) {
        hessian = Hessian.of(matrix, direction, workspace);
        this.matrix = matrix;
        this.direction = direction;
        norm = !direction.matrix().isInvariant()
                ? measuredNorm(columns)
                : Math.sqrt(direction.matrix().variance())
                        * (Math.sqrt((double) direction.rows()) + Math.sqrt((double) direction.columns()) + TAIL);
    }

    Column times(Column v) {
        return matrix.times(direction, v);
    }

    Column transposedTimes(Column u) {
        return matrix.times(direction.opposite(), u);
    }

    /** Xv, and XᵀDXv for a diagonal D. */
    Column[] thereAndBack(Column weights, Column v) {
        return matrix.thereAndBack(direction, weights, v);
    }

    /** The squared length of a typical column. */
    double gain() {
        return direction.opposite().gain();
    }

    /** An upper bound on ‖X‖₂. */
    double norm() {
        return norm;
    }

    /** Power iteration falls short of the norm by a few per cent at most after this many steps. */
    private double measuredNorm(Rows columns) {
        double square = 1;
        try (var v = new ColumnVariable(columns.generate(new RandomStream(0, -1, 2)::normals))) {
            for (int step = 0; step < POWER_STEPS && square > 0; step++) {
                v.set(columns.affine(0, 1 / square, v.get()));
                v.set(transposedTimes(v.set(times(v.get()))));
                square = Math.sqrt(columns.dot(v.get(), v.get()).get());
            }
        }
        return square > 0 ? 1.1 * Math.sqrt(square) : 1;
    }
}
