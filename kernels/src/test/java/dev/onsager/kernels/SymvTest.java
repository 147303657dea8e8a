package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SymvTest extends KernelFixture {
    @ParameterizedTest
    @EnumSource
    void everyLayoutGivesTheProductAndTheSameBits(Triangle triangle) {
        for (int n : sizes(127, 129, 249, 250, 257, 1023, 1031)) {
            Dense a = symmetric(n);
            Dense x = gaussian(n, 1);
            Dense other = gaussian(n, 1);
            Symmetric full = SymmetricMatrix.full(view(a.within(triangle, Double.NaN)), triangle);
            Symmetric packed = SymmetricMatrix.packed(vector(pack(a, triangle)), n, triangle);
            Dense y = product(workers, full, x);
            assertResidual("Ax", y, a.times(x).times(0.5), a.norm() * x.norm());
            assertSameBits(product(workers, packed, x), y);

            MemorySegment y1 = nans(n);
            MemorySegment y2 = nans(n);
            Symv.multiply(workers, 0.5, packed, vector(x.entries()), vector(other.entries()), y1, y2);
            assertSameBits(Dense.of(y1), y);
            assertSameBits(Dense.of(y2), product(workers, full, other));
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsEveryEntryFromTheTriangleThatHoldsIt(Triangle triangle) {
        Dense a = symmetric(5);
        SymmetricMatrix full = SymmetricMatrix.full(view(a.within(triangle, Double.NaN)), triangle);
        SymmetricMatrix packed = SymmetricMatrix.packed(vector(pack(a, triangle)), 5, triangle);
        assertSameBits(Dense.of(5, 5, full::get), a);
        assertSameBits(Dense.of(5, 5, packed::get), a);
    }

    @ParameterizedTest
    @EnumSource
    void eachOfManyVectorsGetsTheBitsThatItGetsAlone(Triangle triangle) {
        for (int n : new int[] {1, 13, 64, 257}) {
            Symmetric a = SymmetricMatrix.full(view(symmetric(n).within(triangle, Double.NaN)), triangle);
            for (int count : new int[] {0, 3, 8}) {
                List<MemorySegment> x = Stream.generate(
                                () -> vector(gaussian(n, 1).entries()))
                        .limit(count)
                        .toList();
                List<MemorySegment> y = x.stream().map(_ -> nans(n)).toList();
                Symv.multiply(workers, 0.5, a, x, y);
                for (int i = 0; i < count; i++) {
                    assertSameBits(Dense.of(y.get(i)), product(workers, a, Dense.of(x.get(i))));
                }
            }
        }
    }

    /** Small integers make every sum exact, so one misplaced entry shows. */
    @ParameterizedTest
    @EnumSource
    void isExactOnIntegersPastTheRowBlock(Triangle triangle) {
        int n = Cursor.ROWS + 21;
        double[] x = random.ints(n, -9, 10).asDoubleStream().toArray();
        double[] expected = new double[n];
        MemorySegment packed = nans(Symmetric.packedLength(n));
        long at = 0;
        for (int j = 0; j < n; j++) {
            int end = triangle == Triangle.UPPER ? j + 1 : n;
            at = writeColumn(packed, at, j, triangle == Triangle.UPPER ? 0 : j, end, x, expected);
        }
        Dense y = product(workers, SymmetricMatrix.packed(packed, n, triangle), new Dense(n, 1, x));
        assertThat(y.times(2).entries()).isEqualTo(expected);
    }

    private long writeColumn(MemorySegment packed, long at, int j, int from, int to, double[] x, double[] y) {
        for (int i = from; i < to; i++) {
            double entry = random.nextInt() >> 24;
            packed.setAtIndex(JAVA_DOUBLE, at + i - from, entry);
            y[i] += entry * x[j];
            y[j] += i == j ? 0 : entry * x[i];
        }
        return at + to - from;
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e300, 1e-300})
    void keepsItsDigitsAtExtremeScales(double scale) {
        Dense a = symmetric(37).times(scale);
        Dense x = gaussian(37, 1);
        Dense y = product(workers, SymmetricMatrix.full(view(a), Triangle.LOWER), x);
        assertResidual("Ax", y.times(2 / scale), a.times(x).times(1 / scale), a.norm() / scale * x.norm());
    }

    @ParameterizedTest
    @EnumSource
    void nanLeftInScratchHasNoEffect(Triangle triangle) {
        for (int n : sizes(251)) {
            product(workers, SymmetricMatrix.full(nans(n + 11, n + 11), triangle), Dense.of(nans(n + 11L)));
            Dense a = symmetric(n);
            Dense x = gaussian(n, 1);
            Dense y = product(workers, SymmetricMatrix.full(view(a), triangle), x);
            assertResidual("Ax", y, a.times(x).times(0.5), a.norm() * x.norm());
        }
    }

    @Test
    void aGeneratedMatrixGivesTheBitsOfItsStoredCopy() {
        for (int n : sizes(250, 1031, Cursor.ROWS + 13)) {
            GoeMatrix generated = new GoeMatrix(new RandomStream(n, 2, 3), n);
            Symmetric stored = generated.store(workers, nans(Symmetric.packedLength(n)));
            Dense x = gaussian(n, 1);
            assertSameBits(product(workers, generated, x), product(workers, stored, x));
        }
    }

    @Test
    void theGoeMatrixIsItsStreamWithTheDiagonalTimesRootTwo() {
        RandomStream source = new RandomStream(1, 2, 3);
        MemorySegment stream = nans(15);
        MemorySegment stored = nans(15);
        source.normals(workers, stream);
        new GoeMatrix(source, 5).store(workers, stored);
        Set<Integer> diagonal = Set.of(0, 2, 5, 9, 14);
        assertSameBits(
                Dense.of(stored),
                Dense.of(15, 1, (i, j) -> strip(stream).get(i) * (diagonal.contains(i) ? Math.sqrt(2) : 1)));
    }

    private Dense product(Workers team, Symmetric a, Dense x) {
        MemorySegment y = nans(a.size());
        Symv.multiply(team, 0.5, a, vector(x.entries()), y);
        return Dense.of(y);
    }

    private static double[] pack(Dense a, Triangle triangle) {
        return DoubleStream.of(a.within(triangle, Double.NaN).entries())
                .filter(Double::isFinite)
                .toArray();
    }
}
