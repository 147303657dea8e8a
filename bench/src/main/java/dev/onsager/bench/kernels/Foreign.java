package dev.onsager.bench.kernels;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/**
 * Calls C and Fortran functions whose arguments are pointers and integers. A callee ignores arguments beyond its own,
 * so one constant handle, which the JIT inlines, serves them all.
 */
@SuppressWarnings("restricted")
final class Foreign {
    private static final int ARITY = 16;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(ARITY, JAVA_LONG).toArray(MemoryLayout[]::new)));

    private Foreign() {}

    /** Fills up the arguments with ones, which Fortran takes for the lengths of its one-letter strings. */
    static long[] padded(long... arguments) {
        long[] all = Arrays.copyOf(arguments, ARITY);
        Arrays.fill(all, arguments.length, ARITY, 1);
        return all;
    }

    static long call(MemorySegment function, long[] a) {
        try {
            return (long) CALL.invokeExact(
                    function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
                    a[14], a[15]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    static long libc(String name, long... arguments) {
        return call(Linker.nativeLinker().defaultLookup().findOrThrow(name), padded(arguments));
    }

    static long cString(String text) {
        return Arena.global().allocateFrom(text).address();
    }

    static String javaString(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    /** Memory that is never freed, and that takes no pages until it is touched. */
    @SuppressWarnings("MustBeClosedChecker")
    static MemorySegment reserve(long bytes) {
        long address = libc("malloc", bytes);
        if (address == 0) {
            throw new IllegalStateException("cannot reserve " + bytes + " bytes");
        }
        // A shared arena's segments are the kind that the engine and most embedders pass to the kernels.
        return MemorySegment.ofAddress(address).reinterpret(bytes, Arena.ofShared(), null);
    }
}
