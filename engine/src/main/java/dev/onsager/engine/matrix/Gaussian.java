package dev.onsager.engine.matrix;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GaussianMatrix;
import dev.onsager.kernels.Gemv;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Rectangular;
import dev.onsager.kernels.WeightedGram;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rectangular matrices with independent normal entries. */
public record Gaussian() implements Ensemble {
    @Override
    public boolean symmetric() {
        return false;
    }

    @Override
    public Limit limit() {
        return Limit.GAUSSIAN;
    }

    @Override
    public double storedDoubles(double rows, double columns) {
        return rows * columns;
    }

    /** A random X is held as Xᵀ, row by row, so that XᵀDXv needs each row only once. */
    @Override
    public DenseEntries entries(
            RandomMatrix matrix, Workers workers, RandomStream stream, @Nullable MemorySegment memory) {
        boolean holdsTranspose = matrix.given() == null || matrix.given().transposed();
        Rectangular held;
        if (matrix.given() != null) {
            held = matrix.given().entries();
        } else if (memory == null) {
            held = new GaussianMatrix(stream, matrix.columns(), matrix.rows());
        } else {
            stream.normals(workers, memory);
            held = Matrix.of(memory, matrix.columns(), matrix.rows(), matrix.columns());
        }
        return new DenseEntries() {
            @Override
            public void multiply(boolean transposed, List<MemorySegment> x, List<MemorySegment> y) {
                Gemv.multiply(workers, matrix.scale(), held, transposed != holdsTranspose, x, y);
            }

            @Override
            public boolean thereAndBack(
                    boolean transposed,
                    MemorySegment weights,
                    MemorySegment v,
                    MemorySegment there,
                    MemorySegment back) {
                if (transposed != holdsTranspose) {
                    Gemv.multiplyThereAndBack(workers, matrix.scale(), held, weights, v, there, back);
                }
                return transposed != holdsTranspose;
            }

            @Override
            public void gram(boolean transposed, MemorySegment weights, Matrix out) {
                WeightedGram.upper(
                        workers, matrix.scale() * matrix.scale(), held, transposed == holdsTranspose, weights, out);
            }

            @Override
            public double get(long i, long j) {
                return matrix.scale() * (holdsTranspose ? ((Matrix) held).get(j, i) : ((Matrix) held).get(i, j));
            }
        };
    }

    /** p = g + U(Pᵀu − Uᵀg): its components along U are known from the opposite direction, and the rest is fresh. */
    @Override
    public Coordinates lazyAnswer(Coordinates u, Coordinates g, CoordinateList asked, CoordinateList answers) {
        return g.plus(asked.times(answers.dots(u).minus(asked.dots(g, answers.size()))));
    }

    /**
     * The rectangular form of {@link Goe#coupledProduct}, in the same scaling. The components of Xqₜ along the opposite
     * direction's q′ are known from earlier products, so fresh normals ξ replace them:
     * zₜ = Xqₜ + Σₛ (ξₛ − ⟨q′ₛ, Xqₜ⟩)q′ₛ. The memory term runs over the opposite direction's operands.
     */
    @Override
    public Coordinates coupledProduct(Coupling coupling, Coupling.Step step) {
        CoordinateList across = step.opposite().q;
        Coordinates xq = step.product(), normals = coupling.pad.normals(step.independentCopy(), across.size());

        coupling.z.add(xq.plus(across.times(normals.minus(across.dots(xq)))));
        Coordinates w = coupling.z.times(step.omega());
        return step.opposite().f.times(step.b()).plus(w);
    }
}
