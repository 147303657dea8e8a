package dev.onsager.engine.matrix;

import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Gemm;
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
    /** The columns that are orthogonalised together. Their projection on all earlier ones is then a matrix product. */
    private static final int PANEL = 192;

    @Override
    public boolean symmetric() {
        return false;
    }

    @Override
    public Limit limit() {
        return Limit.HAAR;
    }

    /** Q, and one panel of R. */
    @Override
    public double storedDoubles(double rows, double columns) {
        return (rows + Math.min(columns, PANEL)) * columns;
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
        Matrix r = Matrix.of(memory.asSlice(entries.byteSize()), m, Math.min(m, PANEL), m);
        for (long done = 0; done < m; done += PANEL) {
            long width = Math.min(PANEL, m - done);
            Matrix earlier = q.block(0, 0, n, done),
                    panel = q.block(0, done, n, width),
                    along = r.block(0, 0, done, width);
            // One projection loses no accuracy while most of each column is new, as it is in the first half of the
            // space.
            for (int rounds = done == 0 || 2 * (done + width) <= n ? 1 : 2; rounds > 0; rounds--) {
                if (done > 0) {
                    Gemm.multiply(workers, 1, earlier, true, panel, false, 0, along);
                    Gemm.multiply(workers, -1, earlier, false, along, false, 1, panel);
                }
                GramSchmidt.qr(workers, panel, r.block(done, 0, width, width));
            }
        }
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
