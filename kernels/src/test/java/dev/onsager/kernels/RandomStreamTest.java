package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.numbers.core.DD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomStreamTest extends KernelFixture {
    /** Counter, key, and results after 13 and 20 rounds, from tests/kat_vectors in D. E. Shaw Research's Random123. */
    private static final long[][] KNOWN_ANSWERS = {
        {0, 0, 0, 0, 0xf167b032c3b480bdL, 0xe91f9fee4b7a6fb5L, 0xc2b6e3a8c2c69865L, 0x6f81ed42f350084dL},
        {-1, -1, -1, -1, 0xccdec5c917a874b1L, 0x4df53abca26ceb01L, 0xe02cb7c4d95d277aL, 0xd06633d0893b8b68L},
        {
            0x243f6a8885a308d3L,
            0x13198a2e03707344L,
            0xa4093822299f31d0L,
            0x082efa98ec4e6c89L,
            0xc3aac71561042993L,
            0x3fe7ae8801aff316L,
            0x263c7d30bb0f0af1L,
            0x56be8361d3311526L
        }
    };

    private final Scratch scratch = scratch();

    /** None are published for 14 rounds, so the answers on either side vouch for the scalar definition. */
    @Test
    void agreesWithThePublishedAnswersColdAndCompiled() {
        for (long[] known : KNOWN_ANSWERS) {
            RandomStream source = new RandomStream(known[2], known[3], known[1]);
            assertThat(threefry(source, known[0], 13)).containsExactly(known[4], known[5]);
            assertThat(threefry(source, known[0], 20)).containsExactly(known[6], known[7]);
            Runnable generate = () -> RandomLoops.threefry(source, known[0], scratch.t4, scratch.t5, 512);
            generate.run();
            assertBits(source, known[0]);
            Jit.runUntilNothingIsAllocated(generate);
            assertBits(source, known[0]);
        }
    }

    private void assertBits(RandomStream source, long counter) {
        for (int i = 0; i < 64; i++) {
            long[] words = {Double.doubleToRawLongBits(scratch.t4.get(i)), Double.doubleToRawLongBits(scratch.t5.get(i))
            };
            assertThat(words).isEqualTo(threefry(source, counter + i, 14));
        }
    }

    @Test
    void anyBlockMatchesTheScalarDefinition() {
        for (int count : sizes(511, 512, 513, 1024, 1041, 3000)) {
            RandomStream source = new RandomStream(random.nextLong(), random.nextLong(), random.nextLong());
            long first = count % 3 == 0 ? 16L << 33 : random.nextLong(1L << 50);
            Strip uniforms = strip(nans(count));
            Strip normals = strip(nans(count));
            source.uniforms(scratch, first, uniforms, count);
            source.normals(scratch, first, normals, count);
            for (int i = 0; i < count; i++) {
                long index = first + i;
                long[] bits = threefry(source, index / 16 * 8 + index % 8, 14);
                int half = (int) (index % 16 / 8);
                assertThat(uniforms.get(i)).isEqualTo(((bits[half] >>> 12) + 0.5) * 0x1p-52);
                // Each of the radius, the angle and the products is good to a few ε, and the radius is below 10.
                assertThat(normals.get(i)).isCloseTo(boxMuller(bits)[half], within(1e-14));
            }
        }
    }

    @Test
    void aWholeVectorIsItsBlocks() {
        RandomStream source = new RandomStream(1, 2, 3);
        int count = 50_003;
        MemorySegment whole = nans(count);
        MemorySegment pieces = nans(count);
        source.normals(workers, whole);
        for (int from = 0; from < count; from += 777) {
            source.normals(scratch, from, new Strip().at(pieces, from), Math.min(777, count - from));
        }
        assertSameBits(Dense.of(whole), Dense.of(pieces));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0, -1", "-1, 0", "-1, -1"})
    void extremeBitsGiveFiniteNormals(long radiusBits, long angleBits) {
        Strip out = strip(nans(16));
        for (int i = 0; i < 8; i++) {
            scratch.t4.set(i, Double.longBitsToDouble(radiusBits));
            scratch.t5.set(i, Double.longBitsToDouble(angleBits));
        }
        RandomLoops.boxMuller(scratch, out, 64);
        double radius = radiusBits == 0 ? Math.sqrt(130 * Math.log(2)) : 0;
        assertThat(Math.hypot(out.get(0), out.get(8))).isCloseTo(radius, within(1e-9));
    }

    /** Each count is Poisson to a good approximation, and a correct generator fails one in under 10⁴ seeds. */
    @Test
    void tailCountsHoldOutToSixSigma() {
        // erfc(k/√2) for k = 1 to 6.
        double[] beyond = {
            0.31731050786291415,
            0.04550026389635842,
            2.699796063260191e-3,
            6.334248366623993e-5,
            5.733031437583892e-7,
            1.973175290075396e-9
        };
        long[] counts = new long[10];
        double[] block = new double[1024];
        Strip out = strip(nans(block.length));
        long total = 1L << 27;
        for (long first = 0; first < total; first += block.length) {
            new RandomStream(6, 0, 0).normals(scratch, first, out, block.length);
            out.copyTo(block, 0, block.length);
            tally(block, counts);
        }
        for (int k = 1; k <= 6; k++) {
            double expected = total * beyond[k - 1];
            assertThat((double) LongStream.of(counts).skip(k).sum())
                    .as("beyond %dσ", k)
                    .isCloseTo(expected, within(4.5 * Math.sqrt(expected) + 2));
        }
    }

    private static void tally(double[] block, long[] counts) {
        for (double value : block) {
            counts[(int) Math.abs(value)]++;
        }
    }

    /**
     * Plain sampling meets 6σ twice in 10⁹ draws. Radius bits below 2⁶⁴·e⁻¹⁸ are exactly the pairs with a radius above
     * 6, so drawing only those counts the far tail as 10¹³ draws would. Fails one seed in 10⁵.
     */
    @Test
    void theTailBeyondSixSigmaHasTheRightMass() {
        int blocks = 200;
        int pairs = 256;
        Strip out = strip(nans(2L * pairs));
        int count = 0;
        for (int block = 0; block < blocks; block++) {
            for (int i = 0; i < pairs; i++) {
                scratch.t4.set(i, Double.longBitsToDouble(random.nextLong((long) (0x1p64 * Math.exp(-18)))));
                scratch.t5.set(i, Double.longBitsToDouble(random.nextLong()));
            }
            RandomLoops.boxMuller(scratch, out, pairs * Double.BYTES);
            for (int i = 0; i < 2 * pairs; i++) {
                count += Math.abs(out.get(i)) > 6 ? 1 : 0;
            }
        }
        double expected = 2.0 * blocks * pairs * Math.exp(18) * 1.973175290075396e-9;
        assertThat((double) count).isCloseTo(expected, within(4.5 * Math.sqrt(expected)));
    }

    /** 54 standardised sums within 5σ: a correct generator fails one seed in 30,000. */
    @Test
    void neighbouringStreamsAndEntriesAreUncorrelated() {
        int count = 1 << 17;
        double[] base = normals(new RandomStream(0, 0, 0), count + 16);
        for (RandomStream neighbour :
                List.of(new RandomStream(1, 0, 0), new RandomStream(0, 1, 0), new RandomStream(0, 0, 1))) {
            double[] other = normals(neighbour, count + 16);
            for (int lag : new int[] {0, 1, 8, 16}) {
                assertUncorrelated(base, other, lag, count);
            }
        }
        for (int lag = 1; lag < 16; lag++) {
            assertUncorrelated(base, base, lag, count);
        }
    }

    private static void assertUncorrelated(double[] x, double[] y, int lag, int count) {
        double products = 0;
        double squares = 0;
        for (int i = 0; i < count; i++) {
            products += x[i] * y[i + lag];
            squares += (x[i] * x[i] - 1) * (y[i + lag] * y[i + lag] - 1) / 2;
        }
        assertThat(Math.max(Math.abs(products), Math.abs(squares)) / Math.sqrt(count))
                .as("lag %d", lag)
                .isLessThan(5);
    }

    private double[] normals(RandomStream source, int count) {
        MemorySegment out = nans(count);
        source.normals(workers, out);
        return out.toArray(JAVA_DOUBLE);
    }

    private static double[] boxMuller(long[] bits) {
        DD unit = DD.of(bits[0] ^ Long.MIN_VALUE).add(0x1p63).add(0.5).scalb(-64);
        double radius = Math.sqrt(-2 * StrictMath.log(unit.hi()));
        double angle = Math.PI * ((bits[1] >>> 12) * 0x1p-52 - 0.5);
        return new double[] {radius * StrictMath.cos(angle) * (1 - 2 * (bits[1] & 1)), radius * StrictMath.sin(angle)};
    }

    /** The cipher as Salmon, Moraes, Dror and Shaw define it, round by round. */
    private static long[] threefry(RandomStream source, long counter, int rounds) {
        int[] rotations = {16, 42, 12, 31, 16, 32, 24, 21};
        long[] key = {source.seed(), source.trial(), 0x1BD11BDAA9FC1A22L ^ source.seed() ^ source.trial()};
        long a = counter + key[0];
        long b = source.stream() + key[1];
        for (int round = 1; round <= rounds; round++) {
            a += b;
            b = Long.rotateLeft(b, rotations[(round - 1) % 8]) ^ a;
            if (round % 4 == 0) {
                a += key[round / 4 % 3];
                b += key[(round / 4 + 1) % 3] + round / 4;
            }
        }
        return new long[] {a, b};
    }
}
