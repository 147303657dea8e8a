package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SobolColumnTest extends KernelFixture {
    private static final int DIGITS = 12;
    private static final int POINTS = 1 << DIGITS;

    private final Scratch scratch = scratch();

    /** Sobol's first two coordinates form a (0, m, 2)-net, and scrambling must keep that. */
    @Test
    void everyElementaryBoxHoldsOnePoint() {
        Strip x = uniforms(new SobolColumn(directions(false), random));
        Strip y = uniforms(new SobolColumn(directions(true), random));
        for (int split = 0; split <= DIGITS; split++) {
            int across = 1 << split;
            int down = POINTS >> split;
            IntStream boxes =
                    IntStream.range(0, POINTS).map(i -> ((int) (x.get(i) * across)) * down + (int) (y.get(i) * down));
            assertThat(boxes.distinct().count()).isEqualTo(POINTS);
        }
    }

    @Test
    void anyBlockIsPartOfTheSameSequence() {
        SobolColumn column = new SobolColumn(directions(true), random);
        Strip all = uniforms(column);
        for (int count : sizes(512, 1025, 1600)) {
            int first = count == 512 ? 1024 : random.nextInt(POINTS - count);
            MemorySegment block = nans(count);
            column.uniforms(scratch, first, strip(block), count);
            assertSameBits(Dense.of(block), Dense.of(count, 1, (i, j) -> all.get((long) first + i)));
        }
    }

    @Test
    void normalsAreTheQuantilesOfTheUniforms() {
        SobolColumn column = new SobolColumn(directions(true), random);
        Strip uniforms = uniforms(column);
        Strip normals = strip(nans(POINTS));
        column.normals(scratch, 3, normals, POINTS - 3);
        for (int i = 3; i < POINTS; i++) {
            assertQuantile(uniforms.get(i), normals.get(i - 3));
        }
    }

    @Test
    void quantilesHoldToTheLastRepresentablePoint() {
        Strip out = strip(nans(512));
        for (int i = 0; i < 512; i++) {
            double tail = Math.pow(2, -53 + i * 0.1);
            scratch.t4.set(i, i % 2 == 0 ? tail : 1 - tail);
        }
        ErrorFunctionLoops.normalQuantile(scratch, scratch.t4, out, 512 * Double.BYTES);
        for (int i = 0; i < 512; i++) {
            assertQuantile(scratch.t4.get(i), out.get(i));
        }
    }

    /** One Newton step on Φ(z) = u measures the error in z. */
    private static void assertQuantile(double u, double z) {
        double gaussian = StrictMath.exp(-z * z / 2);
        double tail = Exact.erfcx(Math.abs(z) / Math.sqrt(2)).doubleValue() * gaussian / 2;
        double error = (tail - Math.min(u, 1 - u)) * Math.sqrt(2 * Math.PI) / gaussian;
        assertThat(Math.abs(error / z)).as("relative error at %s", u).isLessThan(1e-10);
        assertThat(z < 0).isEqualTo(u < 0.5);
    }

    private Strip uniforms(SobolColumn column) {
        Strip out = strip(nans(POINTS));
        column.uniforms(scratch, 0, out, POINTS);
        return out;
    }

    private static long[] directions(boolean second) {
        return LongStream.iterate(Long.MIN_VALUE, v -> second ? v ^ (v >>> 1) : v >>> 1)
                .limit(DIGITS)
                .toArray();
    }
}
