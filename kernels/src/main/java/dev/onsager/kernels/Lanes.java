package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector shape that every loop uses. C2 turns a vector call into one instruction only when its species is a
 * constant. Tests narrow it with {@code -Donsager.vectorBits}.
 *
 * <p>Vector loops live in the classes named {@code …Loops}, which the build keeps C2 from inlining: see PadLoops.java.
 * In a large caller it would run out of budget for the helpers below, and box the vectors. A vector that a loop carries
 * from one turn to the next is only ever an argument there: as a receiver its class is known from a profile alone,
 * which an early compilation lacks.
 */
final class Lanes {
    static final VectorSpecies<Double> D = VectorSpecies.of(double.class, VectorShape.forBitSize(bits()));
    static final VectorSpecies<Long> L = D.withLanes(long.class);
    static final int COUNT = D.length();
    static final int BYTES = D.vectorByteSize();
    static final ByteOrder ORDER = ByteOrder.nativeOrder();

    /** Without the instruction, {@code fma} falls back to BigDecimal and is thousands of times slower. */
    static final boolean HAS_FMA = JvmFlags.isOn("UseFMA");

    /** AVX-512 and Arm have 32 vector registers; the other x86 sets have 16. */
    static final boolean MANY_REGISTERS = COUNT == 8 || "aarch64".equals(System.getProperty("os.arch"));

    /** Sixteen fmas a step need that many registers, and as products and sums they are past C2's inlining budget. */
    static final boolean LARGE_TILES = MANY_REGISTERS && HAS_FMA;

    /** How many vectors a product takes in one loop. Without fmas, the loops for two are past that budget too. */
    static final int TOGETHER = HAS_FMA ? 2 : 1;

    /** On x86, C2 has no instructions for masks of two lanes, and boxes them. */
    static final boolean HAS_MASKS = COUNT > 2 || MANY_REGISTERS;

    /** Lane numbers with which eight lanes are picked from two vectors. */
    static final double[] EVEN_THEN_ODD = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};

    /** With these, four vectors of four lanes are added up into one. */
    static final VectorMask<Double> ODD_LANES = VectorMask.fromLong(D, 0b1010),
            ODD_PAIRS = VectorMask.fromLong(D, 0b1100);

    static final VectorShuffle<Double> SWAP_LANES = VectorShuffle.fromOp(D, i -> i ^ 1),
            SWAP_PAIRS = VectorShuffle.fromOp(D, i -> (i ^ 2) % COUNT);

    private Lanes() {}

    /** Never wider than the hardware, where vectors would be emulated; the loops are written for 2, 4 or 8 lanes. */
    private static int bits() {
        int widest = DoubleVector.SPECIES_PREFERRED.vectorBitSize();
        int asked = Integer.getInteger("onsager.vectorBits", widest);
        return Integer.highestOneBit(Math.clamp(Math.min(asked, widest), 128, 512));
    }

    /** The bytes of the whole vectors among {@code count} doubles. */
    static int wholeBytes(int count) {
        return (count & -COUNT) * Double.BYTES;
    }

    /**
     * Tells C2 that a segment is off-heap, through the type profile of the call below. The Vector API's own profiles
     * cannot: before compilation it passes heap segments through the same code to reinterpret a vector, and loops
     * that rely on them keep every bounds check and run nine times slower.
     */
    static MemorySegment offHeap(MemorySegment segment) {
        if (!segment.isNative()) {
            throw new AssertionError();
        }
        return segment;
    }

    /**
     * A strip's memory from its start on. C2 removes the slice, and is left with one register for each stream; with an
     * offset added in the loop, it spends three instructions on each address. A strip of no rows may start past the
     * end.
     */
    static MemorySegment memoryOf(Strip strip) {
        return offHeap(strip.segment).asSlice(Math.min(strip.offset, strip.segment.byteSize()));
    }

    /** For short loops only: in a long one C2 stops inlining helpers, and the vectors are boxed. */
    static DoubleVector load(MemorySegment memory, int at) {
        return DoubleVector.fromMemorySegment(D, memory, at, ORDER);
    }

    /** See {@link #load}. */
    static void store(DoubleVector value, MemorySegment memory, int at) {
        value.intoMemorySegment(memory, at, ORDER);
    }

    /** Adds the lanes pairwise. Their numbers must be constants, or the vector goes through memory. */
    static double sum(DoubleVector carried) {
        DoubleVector v = DoubleVector.zero(D).add(carried);
        double sum = v.lane(0) + v.lane(1);
        if (COUNT > 2) {
            sum += v.lane(2) + v.lane(3);
        }
        if (COUNT > 4) {
            sum += (v.lane(4) + v.lane(5)) + (v.lane(6) + v.lane(7));
        }
        return sum;
    }

    static DoubleVector all(double value) {
        return DoubleVector.broadcast(D, value);
    }

    /** {@code a < b ? yes : no}, lane by lane. Without masks, two of these use up a loop's budget for inlining. */
    static DoubleVector ifLess(DoubleVector a, DoubleVector b, DoubleVector yes, DoubleVector no) {
        return HAS_MASKS ? no.blend(yes, a.lt(b)) : ifNegative(a.sub(b), yes, no);
    }

    /** A number is below 0 if its sign is set, and the rest of its bits are above 0 and at most those of infinity. */
    private static DoubleVector ifNegative(DoubleVector test, DoubleVector yes, DoubleVector no) {
        LongVector bits = test.reinterpretAsLongs(), size = bits.and(Long.MAX_VALUE), other = no.reinterpretAsLongs();
        LongVector mask = bits.and(size.add(Long.MAX_VALUE))
                .and(size.sub(0x7ff0_0000_0000_0001L))
                .lanewise(VectorOperators.ASHR, 63);
        return yes.reinterpretAsLongs().sub(other).and(mask).add(other).reinterpretAsDoubles();
    }

    /** a·b + c. */
    static DoubleVector fma(DoubleVector a, DoubleVector b, DoubleVector c) {
        return HAS_FMA ? a.fma(b, c) : a.mul(b).add(c);
    }

    /** One step of Horner's rule. */
    static DoubleVector fma(DoubleVector a, DoubleVector b, double c) {
        return HAS_FMA ? a.fma(b, DoubleVector.broadcast(D, c)) : a.mul(b).add(c);
    }

    /** a·b + c, rounded as in the vector form. */
    static double fma(double a, double b, double c) {
        return HAS_FMA ? Math.fma(a, b, c) : a * b + c;
    }
}
