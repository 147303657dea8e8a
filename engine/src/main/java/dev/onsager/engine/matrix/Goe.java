package dev.onsager.engine.matrix;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.SymmetricMatrix;
import dev.onsager.kernels.Triangle;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The Gaussian orthogonal ensemble: symmetric normal entries, with twice the variance on the diagonal. */
public record Goe() implements Invariant {
    @Override
    public boolean symmetric() {
        return true;
    }

    @Override
    public Limit limit() {
        return Limit.GAUSSIAN;
    }

    @Override
    public DenseEntries entries(
            RandomMatrix matrix, Workers workers, IntFunction<RandomStream> streams, @Nullable MemorySegment memory) {
        return matrix.given() != null
                ? new SymmetricEntries(
                        workers, 1, SymmetricMatrix.full(matrix.given().entries(), Triangle.UPPER))
                : SymmetricEntries.of(workers, matrix.scale(), streams.apply(0), matrix.rows(), memory);
    }

    @Override
    public Answers lazy(
            Scratchpad pad, HiddenRows hidden, LongFunction<Coordinates> gaussians, IntFunction<RandomStream> streams) {
        return new GaussianAnswers(pad, gaussians, Goe::lazyAnswer);
    }

    /** p = g + U(Pᵀu − Uᵀg) + (√2 − 1)(uᵀg)u. The last term doubles the variance of uᵀAu. */
    private static Coordinates lazyAnswer(Coordinates u, Coordinates g, CoordinateList asked, CoordinateList answers) {
        return Gaussian.lazyAnswer(u, g, asked, answers).plus((Math.sqrt(2) - 1) * u.dot(g), u);
    }

    /**
     * Definition 2, whose step 1 is {@link Coupling#newDirection}. By Theorem 3 the zₜ are independent standard
     * Gaussian vectors.
     *
     * <pre>
     * zₜ = Aqₜ + ½(A′ₜₜ − ⟨qₜ, Aqₜ⟩)qₜ + Σ_{s&lt;t} (A′ₛₜ − ⟨qₛ, Aqₜ⟩)qₛ     (9a)
     * wₜ = Σ_{s≤t} Ωₛₜzₛ                                                  (9b)
     * yₜ = mₜ + wₜ                                                        (9c)
     * </pre>
     *
     * The paper's q have length √n, its entries have variance 1/n, and ⟨·, ·⟩ is a mean. Here the q have length 1, the
     * entries of A and A′ have variance 1, and ⟨·, ·⟩ is a sum, which gives the same z. The program adds the gₜ of mₜ.
     */
    @Override
    public Coordinates coupledProduct(Coupling coupling, Coupling.Step step) {
        int t = coupling.z.size();
        CoordinateList q = coupling.q;
        Coordinates aq = step.product(), normals = coupling.pad.normals(step.independentCopy(), t + 1);
        Coordinates copy = normals.slice(0, t).append(Math.sqrt(2) * normals.get(t));
        Coordinates change = copy.minus(q.dots(aq, t + 1));
        coupling.independentCopy.add(copy);

        coupling.z.add(aq.plus(change.get(t) / 2, q.get(t)).plus(q.times(change.slice(0, t))));
        Coordinates w = coupling.z.times(step.omega());
        return coupling.f.times(step.b()).plus(w);
    }
}
