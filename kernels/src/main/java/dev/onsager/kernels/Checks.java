package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;

/** Argument checks shared by the public entry points. Never initialises a Vector API class. */
final class Checks {
    private static final boolean VECTOR_API = findsVectorApi();

    private Checks() {}

    /** Asks for a class, since a launcher may have loaded the module outside the boot layer. */
    private static boolean findsVectorApi() {
        try {
            Class.forName("jdk.incubator.vector.DoubleVector", false, Checks.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException missing) {
            return false;
        }
    }

    static void vectorApi() {
        if (!VECTOR_API) {
            throw new IllegalStateException(
                    "Onsager needs the Vector API: start the JVM with --add-modules jdk.incubator.vector");
        }
    }

    /** Heap segments would pollute the loops' type profiles and slow every other caller. */
    static void offHeap(String name, MemorySegment segment) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException(name + " is a heap segment: allocate it from an Arena");
        }
    }

    static void vector(String name, MemorySegment segment, long length) {
        offHeap(name, segment);
        if (segment.byteSize() != length * Double.BYTES) {
            throw new IllegalArgumentException(
                    name + " must hold " + length + " doubles but has " + segment.byteSize() + " bytes");
        }
    }

    static void shape(String name, Matrix matrix, long rows, long columns) {
        if (matrix.rows() != rows || matrix.columns() != columns) {
            throw new IllegalArgumentException(name + " must be " + rows + " × " + columns + " but is " + matrix.rows()
                    + " × " + matrix.columns());
        }
    }

    static void disjoint(String outputName, MemorySegment output, String otherName, MemorySegment other) {
        long start = Math.max(output.address(), other.address());
        if (start < Math.min(output.address() + output.byteSize(), other.address() + other.byteSize())) {
            throw new IllegalArgumentException(outputName + " overlaps " + otherName);
        }
    }

    static void product(Entries a, MemorySegment x, long xLength, MemorySegment y, long yLength) {
        vector("x", x, xLength);
        vector("y", y, yLength);
        disjoint("y", y, "x", x);
        disjoint("y", y, "the matrix", a.storage());
    }
}
