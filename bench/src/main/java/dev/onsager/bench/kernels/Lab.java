package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Routine.Slot.INFO;
import static dev.onsager.bench.kernels.Routine.Slot.WORK;

import dev.onsager.engine.Onsager;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** The libraries, threads, memory and test matrices of one JVM. Every problem reuses the pages of the one before. */
final class Lab implements SegmentAllocator {
    /** A problem does not fit in this machine's memory. */
    static final class TooLarge extends RuntimeException {}

    private final List<Blas> libraries;
    private final MemorySegment pool = Foreign.reserve(Onsager.availableMemory());
    private final Map<Integer, Workers> teams = new HashMap<>();
    private Workers workers = Workers.of(1);
    private long used;
    private long streams;

    Lab(List<Blas> libraries) {
        this.libraries = libraries;
    }

    /** The libraries that have a routine. */
    List<Blas> with(String routine) {
        return libraries.stream().filter(blas -> blas.has(routine)).toList();
    }

    Routine routine(Blas blas, String name, Object... arguments) {
        return new Routine(this, blas, name, arguments);
    }

    Workers workers() {
        return workers;
    }

    /** Gives every library the same number of threads, for calls from this thread. */
    void useThreads(int threads) {
        workers = teams.computeIfAbsent(threads, Workers::of);
        libraries.forEach(blas -> blas.useThreads(threads));
    }

    /** Takes back all memory, and starts the random data again, so that a problem is the same in any selection. */
    void clear() {
        used = 0;
        streams = 0;
    }

    /** Zeroed, and so already paged in. */
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        long start = ((pool.address() + used + alignment - 1) & -alignment) - pool.address();
        if (start + bytes > pool.byteSize()) {
            throw new TooLarge();
        }
        used = start + bytes;
        return pool.asSlice(start, bytes).fill((byte) 0);
    }

    Matrix matrix(long rows, long columns) {
        return Matrix.allocate(this, rows, columns);
    }

    MemorySegment vector(long length) {
        return matrix(length, 1).segment();
    }

    Matrix gaussian(long rows, long columns) {
        Matrix matrix = matrix(rows, columns);
        new RandomStream(1, 0, streams++).normals(workers, matrix.segment());
        return matrix;
    }

    /** A random Hankel matrix: symmetric in both triangles, and made at the speed of a copy. */
    Matrix symmetric(int n) {
        Matrix entries = gaussian(2L * n, 1);
        Matrix matrix = matrix(n, n);
        for (int j = 0; j < n; j++) {
            matrix.column(j).copyFrom(entries.block(j, 0, n, 1).segment());
        }
        return matrix;
    }

    Matrix orthonormal(int rows, int columns) {
        Matrix q = gaussian(rows, columns);
        MemorySegment tau = vector(columns);
        routine(libraries.getFirst(), "dgeqrf", rows, columns, q, tau, WORK, INFO)
                .run();
        routine(libraries.getFirst(), "dorgqr", rows, columns, columns, q, tau, WORK, INFO)
                .run();
        return q;
    }

    /** U·diag(spectrum)·Vᵀ, for a square V. */
    Matrix compose(Matrix u, IntToDoubleFunction spectrum, Matrix v) {
        int m = (int) u.rows();
        int n = (int) u.columns();
        Matrix scaled = matrix(n, n);
        for (int j = 0; j < n; j++) {
            double value = spectrum.applyAsDouble(j);
            for (int i = 0; i < n; i++) {
                scaled.set(i, j, value * v.get(i, j));
            }
        }
        Matrix product = matrix(m, n);
        routine(libraries.getFirst(), "dgemm", "N", "T", m, n, n, 1.0, u, scaled, 0.0, product)
                .run();
        return product;
    }

    static Runnable copying(Matrix from, Matrix to) {
        return () -> to.segment().copyFrom(from.segment());
    }

    /** Fills a matrix with NaN. */
    static Runnable spoiling(Matrix output) {
        return () -> output.segment().fill((byte) -1);
    }
}
