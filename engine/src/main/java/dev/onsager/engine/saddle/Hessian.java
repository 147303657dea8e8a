package dev.onsager.engine.saddle;

import dev.onsager.engine.matrix.DenseMatrix;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Ensemble;
import dev.onsager.engine.matrix.Multiplier;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.kernels.Cholesky;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.PivotException;
import dev.onsager.kernels.Triangle;
import dev.onsager.kernels.Triangular;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Cholesky factor of XᵀDX + Λ on a matrix whose entries exist. It preconditions conjugate gradients. */
public final class Hessian {
    /** With more columns, a factorisation costs more than the products of most solves. */
    private static final long MOST_COLUMNS = 4000;

    /** A singular Hessian gets this share of its diagonal added, or as many thousand times more as it needs. */
    private static final double LEAST_SHIFT = 1e-13;

    private final Ensemble.DenseEntries entries;
    private final Direction direction;
    private final Workspace workspace;
    private @Nullable Matrix memory, factor;

    private Hessian(Ensemble.DenseEntries entries, Direction direction, Workspace workspace) {
        this.entries = entries;
        this.direction = direction;
        this.workspace = workspace;
    }

    static @Nullable Hessian of(Multiplier matrix, Direction direction, Workspace workspace) {
        return matrix instanceof DenseMatrix dense && bytes(direction) > 0
                ? new Hessian(dense.entries(), direction, workspace)
                : null;
    }

    /** The memory that it may take; 0 if the matrix is too wide to have one. */
    public static long bytes(Direction direction) {
        return direction.columns() > MOST_COLUMNS ? 0 : direction.columns() * direction.columns() * Double.BYTES;
    }

    /** The pairs of products with X and Xᵀ that take about as long as a factorisation. */
    int cost() {
        double columns = (double) direction.columns();
        return 4 + (int) (columns / 16 * (1 + columns / 3 / (double) direction.rows()));
    }

    /** The steps of conjugate gradients to try before factoring. A problem that has needed a factor will again. */
    int patience() {
        return factor == null ? cost() : cost() / 4;
    }

    /** Factors it for these curvatures. If they are not finite, there is no factor afterwards. */
    void factor(Column ofRows, Column ofColumns) {
        long size = direction.columns();
        Matrix upper = memory();
        factor = null;
        try (var weights = new ColumnVariable(ofRows.rows().constant(0))) {
            // Rounding can make a flat curvature negative.
            weights.set(ofRows.rows().apply(Entrywise.MAXIMUM, ofRows, weights.get()));
            if (!Double.isFinite(ofRows.rows().statistics(weights.get()).mean())) {
                return;
            }
            entries.gram(direction.transposed(), weights.get().entries(), upper);
        }
        MemorySegment added = ofColumns.entries();
        double largest = Double.MIN_NORMAL;
        for (long j = 0; j < size; j++) {
            largest = Math.max(largest, upper.get(j, j));
            upper.set(j, j, upper.get(j, j) + added.getAtIndex(ValueLayout.JAVA_DOUBLE, j));
        }
        for (double shift = LEAST_SHIFT; factor == null && shift < 1; shift *= 1000) {
            for (long j = 0; j < size; j++) {
                upper.set(j, j, upper.get(j, j) + shift * Math.max(largest, upper.get(j, j)));
            }
            try {
                Cholesky.factor(workspace.workers(), upper, Triangle.UPPER);
                factor = upper;
            } catch (PivotException _) {
                // The matrix has been put back, for a larger shift.
            }
        }
    }

    boolean isFactored() {
        return factor != null;
    }

    /** The factored matrix's inverse times a vector. */
    Column solve(Column vector) {
        Matrix upper = Objects.requireNonNull(factor);
        Column solution = vector.rows().allocate();
        Matrix side = Matrix.of(solution.entries().copyFrom(vector.entries()), upper.rows(), 1, upper.rows());
        Triangular.solve(workspace.workers(), upper, Triangle.UPPER, true, side);
        Triangular.solve(workspace.workers(), upper, Triangle.UPPER, false, side);
        return solution;
    }

    private Matrix memory() {
        if (memory == null) {
            memory = Matrix.of(
                    workspace.allocate(bytes(direction), 64).asSlice(0, bytes(direction)),
                    direction.columns(),
                    direction.columns(),
                    direction.columns());
        }
        return memory;
    }
}
