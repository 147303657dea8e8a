package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** Memory, threads, seeded data and LAPACK's test ratio. */
abstract class KernelFixture {
    /** Half an ulp of 1, which is what LAPACK's tests call ε. */
    static final double EPSILON = 0x1p-53;

    final Arena arena = Arena.ofShared();
    final Workers workers = Workers.of(2);
    final SplittableRandom random = new SplittableRandom(1);

    @AfterEach
    void free() {
        workers.close();
        arena.close();
    }

    /** Every size from 0 to 70, then the given ones. */
    static int[] sizes(int... larger) {
        return IntStream.concat(IntStream.rangeClosed(0, 70), IntStream.of(larger))
                .toArray();
    }

    /** Asserts ‖actual − expected‖₁ below 30·ε·scale. Fails on NaN. */
    static void assertResidual(String what, Dense actual, Dense expected, double scale) {
        double error = actual.plus(expected.times(-1)).norm();
        assertThat(error == 0 ? 0 : error / scale / EPSILON)
                .as("scaled residual of %s, %d × %d", what, actual.rows(), actual.columns())
                .isLessThan(30);
    }

    static void assertSameBits(Dense actual, Dense expected) {
        assertThat(Arrays.mismatch(actual.entries(), expected.entries()))
                .as("first differing entry of %d × %d", actual.rows(), actual.columns())
                .isEqualTo(-1);
    }

    Dense gaussian(int rows, int columns) {
        return Dense.of(rows, columns, (i, j) -> random.nextGaussian());
    }

    Dense symmetric(int size) {
        Dense a = gaussian(size, size);
        return a.plus(a.transpose());
    }

    /** A matrix with the given singular values: their diagonal between random Householder reflections. */
    Dense withSingularValues(int rows, int columns, IntToDoubleFunction value) {
        Dense diagonal = Dense.of(rows, columns, (i, j) -> i == j ? value.applyAsDouble(i) : 0);
        return mixRows(mixRows(diagonal).transpose()).transpose();
    }

    /** The same with equal reflections on both sides, and exactly symmetric. */
    Dense withEigenvalues(int size, IntToDoubleFunction value) {
        Dense q = mixRows(Dense.identity(size));
        Dense a = Dense.of(size, size, (i, j) -> q.get(i, j) * value.applyAsDouble(j))
                .times(q.transpose());
        return a.plus(a.transpose()).times(0.5);
    }

    private Dense mixRows(Dense a) {
        Dense mixed = a;
        for (int k = 0; k < Math.min(a.rows(), 8); k++) {
            Dense v = gaussian(a.rows(), 1);
            double square = v.transpose().times(v).get(0, 0);
            mixed = mixed.plus(v.times(-2 / square).times(v.transpose().times(mixed)));
        }
        return mixed;
    }

    /** An off-heap copy that is off any vector boundary, has NaN between columns, and ends where its segment ends. */
    Matrix view(Dense a) {
        long leading = a.rows() + 3L;
        Matrix view = Matrix.of(nans(Math.max(0, a.columns() * leading - 3)), a.rows(), a.columns(), leading);
        for (int j = 0; j < a.columns(); j++) {
            MemorySegment.copy(a.entries(), j * a.rows(), view.column(j), JAVA_DOUBLE, 0, a.rows());
        }
        return view;
    }

    static void assertGapsUntouched(Matrix view) {
        for (long at = 0; at < view.segment().byteSize() / Double.BYTES; at++) {
            if (at % view.leadingDimension() >= view.rows()) {
                assertThat(view.segment().getAtIndex(JAVA_DOUBLE, at)).isNaN();
            }
        }
    }

    MemorySegment vector(double... entries) {
        return nans(entries.length).copyFrom(MemorySegment.ofArray(entries));
    }

    MemorySegment nans(long count) {
        return arena.allocate((count + 1) * Double.BYTES, 64).fill((byte) -1).asSlice(Double.BYTES);
    }

    Matrix nans(int rows, int columns) {
        return view(Dense.of(rows, columns, (i, j) -> Double.NaN));
    }

    /** Working space full of NaN. */
    Scratch scratch() {
        return new Scratch(
                (bytes, alignment) -> arena.allocate(bytes, alignment).fill((byte) -1));
    }

    static Strip strip(MemorySegment segment) {
        return new Strip().at(segment, 0);
    }

    /** Memory full of NaN shows any entry that is read before it is written. */
    Scratchpad dirtyPad(Workers team) {
        return new Scratchpad(
                team, (bytes, alignment) -> arena.allocate(bytes, alignment).fill((byte) -1));
    }
}
