package dev.onsager.bench.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.onsager.kernels.Matrix;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;

/** A BLAS or LAPACK call with its arguments and workspace ready, so that running it does nothing else. */
final class Routine implements Runnable {
    enum Slot {
        /** Stands for WORK and LWORK, of the size that the routine asks for. */
        WORK,
        /** Stands for INFO, which is checked after each call. */
        INFO
    }

    private final String name;
    private final MemorySegment function;
    private final MemorySegment info;
    private final long[] arguments;

    /** A {@link Matrix} stands for two arguments: its entries and its leading dimension. */
    Routine(SegmentAllocator memory, Blas blas, String routine, Object... values) {
        name = blas.name() + " " + routine;
        function = blas.function(routine + "_");
        info = memory.allocateFrom(JAVA_INT, 0);
        MemorySegment workSize = memory.allocateFrom(JAVA_INT, -1);
        MemorySegment wanted = memory.allocate(JAVA_DOUBLE, 8);
        List<MemorySegment> pointers = new ArrayList<>();
        for (Object value : values) {
            switch (value) {
                case Integer number -> pointers.add(memory.allocateFrom(JAVA_INT, number));
                case Double number -> pointers.add(memory.allocateFrom(JAVA_DOUBLE, number));
                case String letter -> pointers.add(memory.allocateFrom(letter));
                case MemorySegment array -> pointers.add(array);
                case Matrix matrix -> {
                    pointers.add(matrix.segment());
                    pointers.add(memory.allocateFrom(JAVA_INT, Math.toIntExact(matrix.leadingDimension())));
                }
                case Slot slot -> pointers.addAll(slot == Slot.INFO ? List.of(info) : List.of(wanted, workSize));
                default -> throw new IllegalArgumentException("cannot pass " + value + " to " + name);
            }
        }
        arguments = Foreign.padded(
                pointers.stream().mapToLong(MemorySegment::address).toArray());
        int work = pointers.indexOf(wanted);
        if (work >= 0) {
            run();
            int doubles = (int) wanted.get(JAVA_DOUBLE, 0);
            workSize.set(JAVA_INT, 0, doubles);
            arguments[work] = memory.allocate((long) doubles * Double.BYTES, 64).address();
        }
    }

    @Override
    public void run() {
        Foreign.call(function, arguments);
        if (info.get(JAVA_INT, 0) != 0) {
            throw new IllegalStateException(name + " gave INFO = " + info.get(JAVA_INT, 0));
        }
    }
}
