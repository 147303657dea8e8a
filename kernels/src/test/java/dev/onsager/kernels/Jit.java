package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Waits for the JIT. Vectors are heap objects until C2 has compiled their loop, so allocation shows when it has. */
final class Jit {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int CALLS = 10;

    /** Only ends the wait for a loop that never stops allocating; ample on a loaded machine. */
    private static final long PATIENCE_NANOS = 40_000_000_000L;

    private Jit() {}

    static void runUntilNothingIsAllocated(Runnable call) {
        long start = System.nanoTime();
        long bytes;
        do {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                call.run();
            }
            bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
        } while (bytes > 0 && System.nanoTime() - start < PATIENCE_NANOS);
        assertThat(bytes).as("bytes allocated by %d warm calls", CALLS).isZero();
    }
}
