package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.RandomMatrix;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dots;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.span.NotFinite;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.GaussianMatrix;
import dev.onsager.kernels.Gemv;
import dev.onsager.kernels.GoeMatrix;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Rectangular;
import dev.onsager.kernels.Symmetric;
import dev.onsager.kernels.SymmetricMatrix;
import dev.onsager.kernels.Symv;
import dev.onsager.kernels.Triangle;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A matrix whose entries all exist: stored, streamed from their generator, or the user's own. */
abstract class DenseMatrix implements Multiplier {
    final Workers workers;

    /** Random entries are kept as standard normals, and scaled in the product. */
    final double scale;

    private final LongFunction<Span> spans;

    private DenseMatrix(RandomMatrix matrix, Workspace workspace, LongFunction<Span> spans) {
        workers = workspace.workers();
        scale = matrix.given() == null ? Math.sqrt(matrix.variance()) : 1;
        this.spans = spans;
    }

    static DenseMatrix of(
            RandomMatrix matrix, boolean stored, RandomStream entries, Workspace workspace, LongFunction<Span> spans) {
        MemorySegment memory = stored && matrix.given() == null ? workspace.borrow(doubles(matrix)) : null;
        return switch (matrix.ensemble()) {
            case GOE -> new Square(matrix, memory, entries, workspace, spans);
            case GAUSSIAN -> new Oblong(matrix, memory, entries, workspace, spans);
        };
    }

    /** The entries to store. */
    static long doubles(RandomMatrix matrix) {
        double entries = (double) matrix.rows() * (double) matrix.columns();
        return entries > 0x1p58
                ? 1L << 58
                : matrix.symmetric() ? Symmetric.packedLength(matrix.rows()) : matrix.rows() * matrix.columns();
    }

    /** Multiplies one vector or two. */
    abstract void multiply(Direction direction, MemorySegment[] x, MemorySegment[] y);

    /** An entry, if the matrix is in memory. */
    abstract double entry(long row, long column);

    @Override
    public boolean needsCoordinates() {
        return false;
    }

    @Override
    public Answer times(Direction direction, Column operand, double[] coordinates, double @Nullable [] basisVector) {
        if (basisVector == null) {
            return new Answer(times(direction, operand), new double[0], new double[0]);
        }
        try (Held q = new Held(spans.apply(direction.columns()).realise(basisVector)[0])) {
            Column[] both = products(direction, operand, q.get());
            return new Answer(
                    both[0], new double[0], spans.apply(direction.rows()).absorb(q.set(both[1])));
        }
    }

    @Override
    public Column times(Direction direction, Column operand) {
        return products(direction, operand)[0];
    }

    Column result(Direction direction) {
        return spans.apply(direction.rows()).rows().allocate();
    }

    private Column[] products(Direction direction, Column... operands) {
        Dots square = operands[0].rows().dot(operands[0], operands[0]);
        NotFinite.check(square.get(0, 0));
        Column[] results = new Column[operands.length];
        MemorySegment[] x = new MemorySegment[operands.length];
        MemorySegment[] y = new MemorySegment[operands.length];
        for (int i = 0; i < operands.length; i++) {
            results[i] = result(direction);
            x[i] = operands[i].entries();
            y[i] = results[i].entries();
        }
        multiply(direction, x, y);
        return results;
    }

    private static final class Square extends DenseMatrix {
        private final Symmetric entries;

        Square(
                RandomMatrix matrix,
                @Nullable MemorySegment memory,
                RandomStream stream,
                Workspace workspace,
                LongFunction<Span> spans) {
            super(matrix, workspace, spans);
            GoeMatrix generated = new GoeMatrix(stream, matrix.rows());
            if (matrix.given() != null) {
                entries = SymmetricMatrix.full(matrix.given().entries(), Triangle.UPPER);
            } else {
                entries = memory == null ? generated : generated.store(workers, memory);
            }
        }

        @Override
        void multiply(Direction direction, MemorySegment[] x, MemorySegment[] y) {
            if (x.length == 1) {
                Symv.multiply(workers, scale, entries, x[0], y[0]);
            } else {
                Symv.multiply(workers, scale, entries, x[0], x[1], y[0], y[1]);
            }
        }

        @Override
        double entry(long row, long column) {
            return scale * ((SymmetricMatrix) entries).get(row, column);
        }
    }

    /** A random X is held as Xᵀ, row by row, so that XᵀDXv needs each row only once. */
    private static final class Oblong extends DenseMatrix {
        private final Rectangular entries;
        private final boolean holdsTranspose;

        Oblong(
                RandomMatrix matrix,
                @Nullable MemorySegment memory,
                RandomStream stream,
                Workspace workspace,
                LongFunction<Span> spans) {
            super(matrix, workspace, spans);
            holdsTranspose = matrix.given() == null || matrix.given().transposed();
            long height = matrix.columns();
            long width = matrix.rows();
            if (matrix.given() != null) {
                entries = matrix.given().entries();
            } else if (memory == null) {
                entries = new GaussianMatrix(stream, height, width);
            } else {
                stream.normals(workers, memory);
                entries = Matrix.of(memory, height, width, height);
            }
        }

        @Override
        void multiply(Direction direction, MemorySegment[] x, MemorySegment[] y) {
            boolean transposed = direction.transposed() != holdsTranspose;
            if (x.length == 1) {
                Gemv.multiply(workers, scale, entries, transposed, x[0], y[0]);
            } else {
                Gemv.multiply(workers, scale, entries, transposed, x[0], x[1], y[0], y[1]);
            }
        }

        @Override
        public Column[] thereAndBack(Direction direction, Column weights, Column v) {
            if (direction.transposed() == holdsTranspose) {
                return super.thereAndBack(direction, weights, v);
            }
            Column[] results = {result(direction), result(direction.opposite())};
            Gemv.multiplyThereAndBack(
                    workers,
                    scale,
                    entries,
                    weights.entries(),
                    v.entries(),
                    results[0].entries(),
                    results[1].entries());
            return results;
        }

        @Override
        double entry(long i, long j) {
            return scale * (holdsTranspose ? ((Matrix) entries).get(j, i) : ((Matrix) entries).get(i, j));
        }
    }
}
