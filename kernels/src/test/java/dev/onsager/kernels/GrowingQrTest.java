package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrowingQrTest extends KernelFixture {
    /** The class promises 32 negligible lengths, and {@code assertResidual} allows 30 times 2⁻⁵³ of this. */
    private static final double PROMISED = 32 * GrowingQr.NEGLIGIBLE / (30 * EPSILON);

    private final LongAdder generatedRows = new LongAdder();

    /** Vectors come in threes, with new parts from 1 down to 10⁻¹⁸. The shapes include both layouts, and full spans. */
    @ParameterizedTest
    @CsvSource({"1, 4", "2, 4", "7, 6", "31, 15", "33, 15", "64, 30", "1000, 12", "1031, 30", "4100, 12", "4100, 30"})
    void coordinatesGiveBackTheVectorsInAnOrthonormalBasis(int rows, int steps) {
        Dense a = drifting(rows, 3 * steps);
        GrowingQr qr = basis(workers, rows, 3 * steps, 0, 0);
        Matrix vectors = view(a);
        List<Coordinates> r = new ArrayList<>();
        for (long first = 0; first < 3L * steps; first += 3) {
            r.addAll(qr.append(vectors.block(0, first, rows, 3)));
        }
        Dense q = settledBasis(qr, rows);
        assertResidual("QᵀQ", q.transpose().times(q), Dense.identity(qr.rank()), rows);
        assertResidual("QR", q.times(dense(r, qr.rank())), a, PROMISED * a.norm());
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-300, 1e-160, 1, 1e160, 1e300})
    void zeroAndDependentVectorsAddNoDirectionAtAnyScale(double scale) {
        Dense a = Dense.of(50, 5, (i, j) -> scale * (j == 0 ? 0 : j == 3 ? i + 1 : j == 4 ? i * i : j == 1 ? i : 1));
        GrowingQr qr = basis(workers, 50, 5, 0, 0);
        List<Coordinates> r = qr.append(view(a));
        assertThat(r).extracting(Coordinates::size).containsExactly(0, 1, 2, 2, 3);
        Dense product = settledBasis(qr, 50).times(dense(r, 3).times(1 / scale));
        assertResidual(
                "QR", product, a.times(1 / scale), PROMISED * a.times(1 / scale).norm());
    }

    @ParameterizedTest
    @CsvSource({"40, 12", "5000, 10", "5000, 30"})
    void neitherThreadsNorStoringChangeABit(int rows, int steps) {
        Dense a = drifting(rows, steps), expected = iterate(basis(workers, rows, steps, steps, steps), a);
        for (int stored : new int[] {0, 3}) {
            try (Workers team = Workers.of(1 + stored)) {
                assertSameBits(iterate(basis(team, rows, steps, steps, stored), a), expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 30})
    void aStepIsOnePassThatGeneratesEachUnstoredColumnOnce(int steps) {
        int rows = 5000;
        GrowingQr qr = basis(workers, rows, steps, steps, 0);
        iterate(qr, gaussian(rows, steps));
        // The first step has nothing to read. Step t generates its own column and the t − 1 before it.
        assertThat(qr.passes()).isEqualTo(steps - 1);
        assertThat(generatedRows.sum()).isEqualTo((long) rows * steps * (steps + 1) / 2);
    }

    @Test
    void projectingLeavesTheBasisAsItIsAndTruncatingForgetsTheNewest() {
        GrowingQr qr = basis(workers, 300, 4, 0, 0);
        Dense a = gaussian(300, 4), x = gaussian(300, 2);
        qr.append(view(a));
        Dense before = settledBasis(qr, 300);
        qr.truncate(3);
        List<Coordinates> out = qr.project(view(x));
        Dense q = Dense.of(300, 3, before::get);
        assertThat(qr.rank()).isEqualTo(3);
        assertResidual("Qᵀx", dense(out, 3), q.transpose().times(x), x.norm());
        assertThat(out).allMatch(coordinates -> coordinates.size() == 3);
    }

    @Test
    void tenThousandRowsOfferWorkToEightThreads() {
        assertThat(basis(workers, 10_000, 20, 0, 0).parts()).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.NEGATIVE_INFINITY})
    void anEntryThatIsNotFiniteIsRefused(double entry) {
        Matrix a = view(Dense.of(70, 2, (i, j) -> i == 69 && j == 1 ? entry : i + j));
        assertThatThrownBy(() -> basis(workers, 70, 2, 0, 0).append(a)).isInstanceOf(PivotException.class);
    }

    private GrowingQr basis(Workers team, int rows, int written, int generated, int stored) {
        return new GrowingQr(dirtyPad(team), new GrowingQr.Shape(rows, written, generated, stored));
    }

    /** Each step takes in a column of A plus half of the newest generated vector, and then the next generated one. */
    private Dense iterate(GrowingQr qr, Dense a) {
        int steps = a.columns();
        Matrix vectors = view(a);
        List<Coordinates> r = new ArrayList<>(List.of(dirtyPad(workers).zeros(0)));
        for (int t = 0; t < steps; t++) {
            MemorySegment column = vectors.column(t);
            RandomStream stream = new RandomStream(1, 2, t);
            Source counted = (scratch, first, out, count) -> {
                generatedRows.add(count);
                stream.normals(scratch, first, out, count);
            };
            int last = qr.queue(r.getLast());
            RowBlock.Work work = block -> {
                for (int i = 0; i < block.count(); i++) {
                    block.incoming(0)
                            .set(
                                    i,
                                    column.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, block.first() + i)
                                            + block.combination(last).get(i) / 2);
                }
            };
            r.addAll(qr.append(work, 1, _ -> 0, List.of(counted)));
        }
        return dense(r, 2 * steps);
    }

    private Dense drifting(int rows, int columns) {
        double[] entries = gaussian(rows, columns).entries();
        for (int j = 1; j < columns; j++) {
            double step = Math.pow(10, -random.nextDouble(18));
            for (int i = j * rows; i < (j + 1) * rows; i++) {
                entries[i] = entries[i - rows] + step * entries[i];
            }
        }
        return new Dense(rows, columns, entries);
    }

    private Dense settledBasis(GrowingQr qr, int rows) {
        qr.project(nans(rows, 0));
        Scratchpad pad = dirtyPad(workers);
        Matrix q = nans(rows, qr.rank());
        qr.combine(IntStream.range(0, qr.rank()).mapToObj(j -> pad.unit(j, 1)).toList(), q);
        return Dense.of(q);
    }

    private static Dense dense(List<Coordinates> columns, int rows) {
        return Dense.of(rows, columns.size(), (i, j) -> columns.get(j).get(i));
    }

    @Test
    void confinedMemoryWorksOnTheCallingThread() {
        Dense a = gaussian(4097, 2);
        try (Arena confined = Arena.ofConfined()) {
            for (Arena own : List.of(arena, confined)) {
                GrowingQr qr = new GrowingQr(new Scratchpad(workers, own), new GrowingQr.Shape(4097, 2, 0, 0));
                Matrix in = Matrix.copyOf(confined, 4097, 2, a.entries()), out = Matrix.allocate(confined, 4097, 2);
                assertThat(qr.append(in)).hasSize(2);
                qr.combine(qr.project(in), out);
                assertResidual("QQᵀA", Dense.of(out), a, a.norm());
            }
        }
    }
}
