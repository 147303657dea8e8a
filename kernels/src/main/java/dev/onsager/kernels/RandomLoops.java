package dev.onsager.kernels;

import static dev.onsager.kernels.Lanes.BYTES;
import static dev.onsager.kernels.Lanes.COUNT;
import static dev.onsager.kernels.Lanes.L;
import static dev.onsager.kernels.Lanes.ORDER;
import static dev.onsager.kernels.Lanes.load;
import static dev.onsager.kernels.Lanes.memoryOf;
import static dev.onsager.kernels.Lanes.store;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/** The loops behind {@link RandomStream} and {@link SobolColumn}. Uses the buffers t0 to t5 and the last cursor. */
final class RandomLoops {
    /** The entries that eight counters give. Fixed at the widest vector, so that all widths agree. */
    static final int GROUP = 16;

    private static final int HALF_GROUP_BYTES = GROUP / 2 * Double.BYTES;
    private static final long KEY_PARITY = 0x1BD11BDAA9FC1A22L;
    private static final long ONE = Double.doubleToRawLongBits(1);
    private static final long[] LANE_NUMBERS = {0, 1, 2, 3, 4, 5, 6, 7};

    private RandomLoops() {}

    static void generate(RandomStream source, boolean normal, Scratch s, long first, Strip out, int count) {
        Objects.checkFromIndexSize(first, count, Long.MAX_VALUE);
        for (int done = 0; done < count; ) {
            long index = first + done;
            int skip = (int) (index % GROUP);
            int left = count - done;
            // Whole groups go straight to the output; a ragged piece goes through a buffer.
            boolean whole = skip == 0 && (left % GROUP == 0 || left > Scratch.LENGTH);
            int taken = whole ? Math.min(2 * Scratch.LENGTH, left & -GROUP) : Math.min(Scratch.LENGTH - skip, left);
            int bytes = Math.ceilDiv(skip + taken, GROUP) * HALF_GROUP_BYTES;
            Strip target = s.cursors[3].at(whole ? out : s.t0, whole ? done : 0);
            threefry(source, (index - skip) / 2, s.t4, s.t5, bytes);
            if (normal) {
                boxMuller(s, target, bytes);
            } else {
                toUniforms(s.t4, s.t5, target, bytes);
            }
            if (!whole) {
                MemorySegment.copy(
                        s.t0.segment,
                        s.t0.offset + (long) skip * Double.BYTES,
                        out.segment,
                        out.offset + (long) done * Double.BYTES,
                        (long) taken * Double.BYTES);
            }
            done += taken;
        }
    }

    /** Fourteen rounds, written out: C2 inlines any number of the Vector API's own calls, but not of helpers. */
    static void threefry(RandomStream source, long counter, Strip first, Strip second, int bytes) {
        MemorySegment firstMemory = memoryOf(first), secondMemory = memoryOf(second);
        long k0 = source.seed(), k1 = source.trial(), k2 = KEY_PARITY ^ k0 ^ k1;
        LongVector counters = LongVector.fromArray(L, LANE_NUMBERS, 0).add(counter + k0);
        LongVector stream = LongVector.broadcast(L, source.stream() + k1), stride = LongVector.broadcast(L, COUNT);
        for (int i = 0; i < bytes; i += BYTES) {
            LongVector a = stream.add(counters), b = stream.lanewise(ROL, 16).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 42).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 12).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 31).lanewise(XOR, a).add(k2 + 1);
            a = a.add(k1).add(b);
            b = b.lanewise(ROL, 16).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 32).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 24).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 21).lanewise(XOR, a).add(k0 + 2);
            a = a.add(k2).add(b);
            b = b.lanewise(ROL, 16).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 42).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 12).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 31).lanewise(XOR, a).add(k1 + 3);
            a = a.add(k0).add(b);
            b = b.lanewise(ROL, 16).lanewise(XOR, a);
            a = a.add(b);
            b = b.lanewise(ROL, 32).lanewise(XOR, a);
            a.intoMemorySegment(firstMemory, i, ORDER);
            b.intoMemorySegment(secondMemory, i, ORDER);
            counters = stride.add(counters);
        }
    }

    /** Turns the radius bits in t4 and the angle bits in t5 into two normals for each pair. */
    static void boxMuller(Scratch s, Strip out, int bytes) {
        toRadiusAndAngle(s.t4, s.t5, s.t2, bytes);
        ExponentialLoops.log(s, s.t4, s.t4, bytes);
        TrigonometricLoops.nearZero(s.t2, s.t2, s.t3, bytes);
        toPairs(s, out, bytes);
    }

    /** The angle, doubled, covers a half circle; its lowest bit mirrors that to the other half. */
    private static void toPairs(Scratch s, Strip out, int bytes) {
        MemorySegment t2 = memoryOf(s.t2), t3 = memoryOf(s.t3), t4 = memoryOf(s.t4), t5 = memoryOf(s.t5);
        MemorySegment outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            DoubleVector radius = load(t4, i).mul(-2.0).sqrt(), sin = load(t2, i), cos = load(t3, i);
            LongVector mirror = load(t5, i).reinterpretAsLongs().lanewise(LSHL, 63);
            LongVector across = cos.sub(sin).mul(cos.add(sin)).mul(radius).reinterpretAsLongs();
            long at = Inline.spread(i);
            across.lanewise(XOR, mirror).intoMemorySegment(outMemory, at, ORDER);
            sin.add(sin).mul(cos).mul(radius).intoMemorySegment(outMemory, at + HALF_GROUP_BYTES, ORDER);
        }
    }

    /** Replaces 64 bits b by (b + ½)/2⁶⁴, from two halves since AVX2 cannot convert longs to doubles. */
    private static void toRadiusAndAngle(Strip radiusBits, Strip angleBits, Strip angle, int bytes) {
        MemorySegment radiusBitsMemory = memoryOf(radiusBits), angleBitsMemory = memoryOf(angleBits);
        MemorySegment angleMemory = memoryOf(angle);
        for (int i = 0; i < bytes; i += BYTES) {
            LongVector bits = load(radiusBitsMemory, i).reinterpretAsLongs();
            DoubleVector high =
                    bits.lanewise(LSHR, 12).or(ONE).reinterpretAsDoubles().sub(1.0);
            DoubleVector low =
                    bits.and(4095L).or(0x3F3L << 52).reinterpretAsDoubles().sub(0x1p-12 - 0x1p-65);
            store(high.add(low), radiusBitsMemory, i);
            LongVector fraction = load(angleBitsMemory, i)
                    .reinterpretAsLongs()
                    .lanewise(LSHR, 12)
                    .or(ONE);
            store(fraction.reinterpretAsDoubles().sub(1.5).mul(Math.PI / 2), angleMemory, i);
        }
    }

    private static void toUniforms(Strip first, Strip second, Strip out, int bytes) {
        MemorySegment firstMemory = memoryOf(first), secondMemory = memoryOf(second), outMemory = memoryOf(out);
        for (int i = 0; i < bytes; i += BYTES) {
            store(Inline.uniform(load(firstMemory, i).reinterpretAsLongs()), outMemory, Inline.spread(i));
            store(
                    Inline.uniform(load(secondMemory, i).reinterpretAsLongs()),
                    outMemory,
                    Inline.spread(i) + HALF_GROUP_BYTES);
        }
    }

    static void shiftedUniforms(long[] digits, long shift, Strip out) {
        MemorySegment outMemory = memoryOf(out);
        for (int i = 0; i < digits.length; i += COUNT) {
            store(Inline.uniform(LongVector.fromArray(L, digits, i).lanewise(XOR, shift)), outMemory, i * Double.BYTES);
        }
    }

    /** Outside the loops' own class, whose methods the launcher has compiled early and by themselves. */
    private static final class Inline {
        /** The top 52 bits, and half a step. */
        static DoubleVector uniform(LongVector bits) {
            return bits.lanewise(LSHR, 12).or(ONE).reinterpretAsDoubles().sub(1 - 0x1p-53);
        }

        /** Where the first output of the counter at byte {@code i} goes. */
        static int spread(int i) {
            return BYTES == HALF_GROUP_BYTES ? 2 * i : i + (i & -HALF_GROUP_BYTES);
        }
    }
}
