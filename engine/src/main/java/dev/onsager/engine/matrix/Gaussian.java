package dev.onsager.engine.matrix;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Rectangular matrices with independent normal entries. */
public record Gaussian() implements Invariant {
    @Override
    public boolean symmetric() {
        return false;
    }

    @Override
    public Limit limit() {
        return Limit.GAUSSIAN;
    }

    @Override
    public DenseEntries entries(
            RandomMatrix matrix, Workers workers, IntFunction<RandomStream> streams, @Nullable MemorySegment memory) {
        RandomMatrix.Given given = matrix.given();
        return given != null
                ? new RectangularEntries(workers, 1, given.entries(), given.transposed())
                : RectangularEntries.of(workers, matrix.scale(), streams.apply(0), matrix, memory);
    }

    @Override
    public Answers lazy(
            Scratchpad pad, HiddenRows hidden, LongFunction<Coordinates> gaussians, IntFunction<RandomStream> streams) {
        return new GaussianAnswers(pad, gaussians, Gaussian::lazyAnswer);
    }

    /** p = g + U(Pᵀu − Uᵀg): its components along U are known from the opposite direction, and the rest is fresh. */
    static Coordinates lazyAnswer(Coordinates u, Coordinates g, CoordinateList asked, CoordinateList answers) {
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
