package dev.onsager.bench.kernels;

import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.function.IntConsumer;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * What the hardware allows for one call. The probe runs in the same rounds as the contestants, so it meets the same
 * drift and, if it reads, the same level of cache.
 *
 * @param name {@code read} or {@code fma}
 * @param work the bytes or flops of one call of the kernel
 * @param probeWork those of one call of the probe
 */
record Limit(String name, double work, double probeWork, Contestant probe) {
    private static final VectorSpecies<Double> D = DoubleVector.SPECIES_PREFERRED;
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int STREAMS = 4;
    private static final int FMA_REPEATS = 32;

    /** Keeps the loops from being optimised away. */
    @SuppressWarnings("UnusedVariable")
    private static volatile double sink;

    /** Reading the memory so many times, each thread its own part. */
    static Limit reading(Lab lab, MemorySegment memory, int passes) {
        // Small inputs are read repeatedly, to hide the hand-over between threads.
        long repeats = Math.max(1, (16 << 20) / memory.byteSize());
        IntConsumer call = _ -> {
            Workers workers = lab.workers();
            long part = (memory.byteSize() / workers.threads()) & -D.vectorByteSize();
            workers.run(workers.threads(), (index, _) -> {
                double sum = 0;
                for (long i = 0; i < repeats; i++) {
                    sum += read(memory, index * part, part);
                }
                sink = sum;
            });
        };
        double bytes = (double) memory.byteSize();
        return new Limit("read", passes * bytes, repeats * bytes, probe("read", call));
    }

    /** So many flops, all in fused multiply-adds on registers. */
    static Limit computing(Lab lab, double flops) {
        int pieces = 8;
        Workers.Task piece = (_, _) -> {
            for (int i = 0; i < FMA_REPEATS; i++) {
                sink = PeakLoops.multiplyAndAdd(0.5);
            }
        };
        double probeFlops = PeakLoops.FLOPS * FMA_REPEATS * pieces;
        return new Limit(
                "fma", flops, probeFlops, probe("fma", _ -> lab.workers().run(pieces, piece)));
    }

    private static Contestant probe(String name, IntConsumer call) {
        return new Contestant(Contestant.Kind.PROBE, name, "", Contestant.NOTHING, call, (_, _) -> 0);
    }

    private static double read(MemorySegment memory, long from, long bytes) {
        long stream = (bytes / STREAMS) & -D.vectorByteSize();
        double sum = 0;
        for (long done = 0; done < stream; done += 1 << 16) {
            sum += readBlock(memory, from + done, stream, (int) Math.min(1 << 16, stream - done));
        }
        return sum;
    }

    /** Several streams keep more reads in flight than the prefetcher does for one. */
    private static double readBlock(MemorySegment memory, long from, long stream, int bytes) {
        if (!memory.isNative()) { // The call's type profile lets C2 drop the bounds checks.
            throw new AssertionError();
        }
        DoubleVector a = DoubleVector.zero(D), b = a, c = a, d = a;
        for (int i = 0; i < bytes; i += D.vectorByteSize()) {
            a = a.add(DoubleVector.fromMemorySegment(D, memory, from + i, ORDER));
            b = b.add(DoubleVector.fromMemorySegment(D, memory, from + stream + i, ORDER));
            c = c.add(DoubleVector.fromMemorySegment(D, memory, from + 2 * stream + i, ORDER));
            d = d.add(DoubleVector.fromMemorySegment(D, memory, from + 3 * stream + i, ORDER));
        }
        return a.add(b).add(c.add(d)).reduceLanes(VectorOperators.ADD);
    }
}
