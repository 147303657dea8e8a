package dev.onsager.bench.stress;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.onsager.engine.Onsager;
import dev.onsager.kernels.Gemv;
import dev.onsager.kernels.GramSchmidt;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Symmetric;
import dev.onsager.kernels.SymmetricMatrix;
import dev.onsager.kernels.Symv;
import dev.onsager.kernels.Triangle;
import dev.onsager.kernels.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/** The kernels on one segment whose indices pass 2³¹, against plain loops on rows that include the last. */
record HugeKernels(Workers workers, Arena arena, MemorySegment memory, Findings findings) {
    private static final int CHECKED = 9;

    static void run(Scale scale, Findings findings) {
        long n = (long) scale.length(66_000);
        try (Arena arena = Arena.ofShared();
                Workers workers = Workers.of(Onsager.availableThreads())) {
            MemorySegment memory =
                    Matrix.allocate(arena, Symmetric.packedLength(n), 1).segment();
            HugeKernels kernels = new HugeKernels(workers, arena, memory, findings);
            kernels.fill();
            kernels.symv(n);
            kernels.gemv(n);
            kernels.qr();
        }
    }

    private long doubles() {
        return memory.byteSize() / Double.BYTES;
    }

    private double at(long index) {
        return memory.getAtIndex(JAVA_DOUBLE, index);
    }

    private void fill() {
        findings.note("%d doubles: %.3f times 2³¹", doubles(), doubles() / 0x1p31);
        new RandomStream(1, 0, 0).normals(workers, memory);
        long count = Math.min(doubles(), 1 << 20);
        long first = doubles() - count;
        double meanSquare = sum(count, i -> at(first + i) * at(first + i)) / count;
        findings.near("mean square of the last normals", meanSquare, 1, 6 * Math.sqrt(2.0 / count));
    }

    private void symv(long n) {
        Matrix x = vector(n);
        Matrix y = vector(n);
        Symv.multiply(workers, 1, SymmetricMatrix.packed(memory, n, Triangle.UPPER), x.segment(), y.segment());
        compare(
                "symv",
                y,
                n,
                i -> sum(n, j -> at(Math.min(i, j) + Symmetric.packedLength(Math.max(i, j))) * x.get(j, 0)));
    }

    private void gemv(long m) {
        long n = doubles() / m;
        Matrix a = Matrix.of(memory, m, n, m);
        Matrix x = vector(n);
        Matrix y = vector(m);
        Gemv.multiply(workers, 1, a, false, x.segment(), y.segment());
        compare("gemv", y, n, i -> sum(n, j -> a.get(i, j) * x.get(j, 0)));
        Matrix u = vector(m);
        Gemv.multiply(workers, 1, a, true, u.segment(), x.segment());
        compare("gemv, transposed", x, m, j -> sum(m, i -> a.get(i, j) * u.get(i, 0)));
    }

    private void qr() {
        int n = 16;
        long m = doubles() / n;
        Matrix a = Matrix.of(memory, m, n, m);
        double[] last = places(m).mapToDouble(i -> a.get(i, n - 1)).toArray();
        Matrix r = Matrix.allocate(arena, n, n);
        GramSchmidt.qr(workers, a, r);
        double[] rebuilt = places(m)
                .mapToDouble(i -> sum(n, k -> a.get(i, k) * r.get(k, n - 1)))
                .toArray();
        double residual = 0;
        for (int k = 0; k < CHECKED; k++) {
            residual = Math.max(residual, Math.abs(rebuilt[k] - last[k]));
        }
        findings.near("largest |QR − A| in the last column", residual, 0, bound(n));
        findings.near(
                "‖q‖² of the last column", sum(m, i -> a.get(i, n - 1) * a.get(i, n - 1)), 1, bound(Math.sqrt((double)
                        m)));
        findings.near("its product with the first", sum(m, i -> a.get(i, 0) * a.get(i, n - 1)), 0, bound(n));
    }

    private void compare(String name, Matrix result, long terms, LongToDoubleFunction expected) {
        double worst = places(result.rows())
                .mapToDouble(i -> Math.abs(result.get(i, 0) - expected.applyAsDouble(i)))
                .max()
                .orElseThrow();
        findings.near("largest error of " + name, worst, 0, bound((double) terms));
    }

    /** LAPACK's threshold for a scaled residual. */
    private static double bound(double terms) {
        return 30 * terms * Math.ulp(1.0);
    }

    private Matrix vector(long length) {
        Matrix vector = Matrix.allocate(arena, length, 1);
        new RandomStream(1, 0, length).normals(workers, vector.segment());
        return vector;
    }

    private static LongStream places(long length) {
        return LongStream.range(0, CHECKED).map(k -> k * (length - 1) / (CHECKED - 1));
    }

    /** Compensated, as the sums of streams are. */
    private static double sum(long count, LongToDoubleFunction term) {
        return LongStream.range(0, count).mapToDouble(term).sum();
    }
}
