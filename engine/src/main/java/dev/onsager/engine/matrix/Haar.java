package dev.onsager.engine.matrix;

import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GramSchmidt;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.hipparchus.random.JDKRandomGenerator;
import org.hipparchus.random.RandomDataGenerator;
import org.jspecify.annotations.Nullable;

/** The first columns of a uniformly random orthogonal matrix O. {@link HiddenRows} stands for the other columns. */
public record Haar() implements Invariant {
    @Override
    public boolean symmetric() {
        return false;
    }

    @Override
    public Limit limit() {
        return Limit.HAAR;
    }

    /** Q, and the R that is found with it. */
    @Override
    public double storedDoubles(double rows, double columns) {
        return (rows + columns) * columns;
    }

    @Override
    public double flopsToStore(double rows, double columns) {
        return 2 * rows * columns * columns;
    }

    @Override
    public boolean canStream() {
        return false;
    }

    /** The Q of a Gaussian matrix. It is uniformly random because R has a positive diagonal (Mezzadri, 2007). */
    @Override
    public DenseEntries entries(
            RandomMatrix matrix, Workers workers, IntFunction<RandomStream> streams, @Nullable MemorySegment memory) {
        long n = matrix.rows(), m = matrix.columns();
        MemorySegment entries = Objects.requireNonNull(memory).asSlice(0, n * m * Double.BYTES);
        streams.apply(0).normals(workers, entries);
        Matrix q = Matrix.of(entries, n, m, n);
        GramSchmidt.qr(workers, q, Matrix.of(memory.asSlice(entries.byteSize()), m, m, m));
        return new RectangularEntries(workers, 1, q, false);
    }

    @Override
    public Answers lazy(
            Scratchpad pad, HiddenRows hidden, LongFunction<Coordinates> gaussians, IntFunction<RandomStream> streams) {
        Rotation rotation = new Rotation(pad, GrowingQr.NEGLIGIBLE);
        int[] hiddenKnown = {0};
        return (direction, operand) -> rotation.product(direction, rotation.weights(direction, operand, () -> {
            Coordinates visible = hidden.pad(direction.opposite(), gaussians.apply(direction.rows()));
            if (!direction.transposed() || hidden.count() == 0) {
                return visible;
            }
            Coordinates unseen = gaussianAlong(
                    pad, streams.apply(rotation.size()), hiddenKnown[0], direction.columns() - direction.rows());
            hiddenKnown[0] = unseen.size();
            return visible.plus(unseen);
        }));
    }

    /**
     * The coupling paper has no Haar matrix; this follows its plan. Let P hold the k earlier vectors of the coupling on
     * the result's side: its products in this direction and its q in the other. Given the past, Oqₜ is uniform on the
     * unit sphere orthogonal to P. So with a fresh χ and fresh normals ξ,
     *
     * <pre>
     * zₜ = Pξ + χₙ₋ₖ·Oqₜ
     * </pre>
     *
     * is standard Gaussian and independent of the past. The comparison process is then formed as for a Gaussian matrix.
     */
    @Override
    public Coordinates coupledProduct(Coupling coupling, Coupling.Step step) {
        Coupling opposite = step.opposite();
        Coordinates weights = gaussianAlong(
                coupling.pad,
                step.independentCopy(),
                opposite.q.size(),
                coupling.direction.matrix().rows());
        opposite.exclude(step.product());
        coupling.z.add(coupling.hidden.visible(coupling.direction, opposite.q.times(weights)));
        return opposite.f.times(step.b()).plus(coupling.z.times(step.omega()));
    }

    /** A standard Gaussian vector's coordinates along some known directions, and then the length of any rest. */
    private static Coordinates gaussianAlong(Scratchpad pad, RandomStream stream, int known, long dimensions) {
        Coordinates normals = pad.normals(stream, known + 1), along = normals.slice(0, known);
        if (known == dimensions) {
            return along;
        }
        JDKRandomGenerator random = new JDKRandomGenerator();
        random.setSeed(Double.doubleToLongBits(normals.last()));
        return along.append(Math.sqrt(RandomDataGenerator.of(random).nextGamma((double) (dimensions - known) / 2, 2)));
    }
}
