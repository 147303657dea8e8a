package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Contestant.NOTHING;

import dev.onsager.kernels.Gemv;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Symmetric;
import dev.onsager.kernels.SymmetricMatrix;
import dev.onsager.kernels.Symv;
import dev.onsager.kernels.Triangle;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A matrix times one vector or two. For two, a peer may use two level-2 calls or one level-3 call. */
final class Products {
    private final Lab lab;
    private final Shape shape;
    private final int count;
    private final boolean transposed;
    private final Matrix x;
    private final Matrix y;
    private final MemorySegment x1;
    private final MemorySegment x2;
    private final MemorySegment y1;
    private final MemorySegment y2;
    private final List<Contestant> contestants = new ArrayList<>();

    Products(Lab lab, Shape shape, int count, boolean transposed) {
        this.lab = lab;
        this.shape = shape;
        this.count = count;
        this.transposed = transposed;
        x = lab.gaussian(transposed ? shape.rows() : shape.columns(), count);
        y = lab.matrix(transposed ? shape.columns() : shape.rows(), count);
        x1 = x.column(0);
        x2 = x.column(count - 1);
        y1 = y.column(0);
        y2 = y.column(count - 1);
    }

    Problem symmetric() {
        int n = shape.rows();
        Matrix a = lab.symmetric(n);
        for (Triangle triangle : Triangle.values()) {
            String uplo = triangle.name().substring(0, 1);
            Symmetric half = SymmetricMatrix.full(a, triangle);
            IntConsumer ours = count == 1
                    ? _ -> Symv.multiply(lab.workers(), 1, half, x1, y1)
                    : _ -> Symv.multiply(lab.workers(), 1, half, x1, x2, y1, y2);
            contestants.add(Contestant.ours(uplo, NOTHING, ours, y::get));
            for (Blas blas : lab.with("dsymv")) {
                addRoutes(
                        blas,
                        "dsymv " + uplo,
                        k -> lab.routine(blas, "dsymv", uplo, n, 1.0, a, x.column(k), 1, 0.0, y.column(k), 1),
                        "dsymm " + uplo,
                        lab.routine(blas, "dsymm", "L", uplo, n, count, 1.0, a, x, 0.0, y));
            }
        }
        contestants.addAll(JvmPeers.products(a, x, /* symmetric= */ true, transposed));
        return problem(a.segment().asSlice(0, Symmetric.packedLength(n) * Double.BYTES));
    }

    Problem general() {
        int m = shape.rows();
        int n = shape.columns();
        Matrix a = lab.gaussian(m, n);
        IntConsumer ours = count == 1
                ? _ -> Gemv.multiply(lab.workers(), 1, a, transposed, x1, y1)
                : _ -> Gemv.multiply(lab.workers(), 1, a, transposed, x1, x2, y1, y2);
        contestants.add(Contestant.ours("", NOTHING, ours, y::get));
        String trans = transposed ? "T" : "N";
        for (Blas blas : lab.with("dgemv")) {
            addRoutes(
                    blas,
                    "dgemv",
                    k -> lab.routine(blas, "dgemv", trans, m, n, 1.0, a, x.column(k), 1, 0.0, y.column(k), 1),
                    "dgemm",
                    lab.routine(blas, "dgemm", trans, "N", (int) y.rows(), count, (int) x.rows(), 1.0, a, x, 0.0, y));
        }
        contestants.addAll(JvmPeers.products(a, x, /* symmetric= */ false, transposed));
        return problem(a.segment());
    }

    private void addRoutes(Blas blas, String singleName, IntFunction<Routine> single, String bothName, Routine both) {
        Runnable[] calls = IntStream.range(0, count).mapToObj(single).toArray(Runnable[]::new);
        contestants.add(Contestant.of(blas, singleName, NOTHING, y::get, calls));
        if (count > 1) {
            contestants.add(Contestant.of(blas, bothName, NOTHING, y::get, both));
        }
    }

    private Problem problem(MemorySegment read) {
        return new Problem(
                contestants,
                Problem.batchFor(shape.entries()),
                new Shape((int) y.rows(), count),
                Problem.roundingBound((double) x.rows(), 1),
                Lab.spoiling(y),
                Limit.reading(lab, read, 1));
    }
}
