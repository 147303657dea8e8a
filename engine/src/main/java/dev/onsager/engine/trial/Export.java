package dev.onsager.engine.trial;

import dev.onsager.engine.ArraySink;
import dev.onsager.engine.ArraySink.Array;
import dev.onsager.engine.ArraySink.Part;
import dev.onsager.engine.graph.RandomMatrix;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.LongFunction;

/** Hands a trial's arrays to a sink. Those that exist only as coordinates are formed a column at a time. */
record Export(ArraySink sink, LongFunction<Span> spans) {
    private static final int MAX_MATRIX_SIZE = 8192;

    @FunctionalInterface
    private interface Entries {
        double at(int row, int column);
    }

    void iterate(String track, int position, int steps, Column[] lanes) {
        for (int lane = 0; lane < lanes.length; lane++) {
            Part part = lane == 0 ? Part.ITERATES : Part.COMPARISON;
            if (sink.wants(part)) {
                sink.accept(
                        new Array(track, part, lanes[lane].rows().length(), steps),
                        position,
                        lanes[lane].entries().asReadOnly());
            }
        }
    }

    void matrix(RandomMatrix matrix, DenseMatrix stored) {
        if (Math.max(matrix.rows(), matrix.columns()) <= MAX_MATRIX_SIZE) {
            small(new Array(matrix.name(), Part.MATRIX, matrix.rows(), matrix.columns()), stored::entry);
        }
    }

    void coupling(Coupling coupling) {
        String name = coupling.direction.name();
        long length = coupling.direction.columns();
        int steps = coupling.operands.size();
        double root = Math.sqrt((double) length);
        vectors(new Array(name, Part.F, length, steps), 1, coupling.operands);
        vectors(new Array(name, Part.Q, length, steps), root, coupling.basis.members());
        vectors(new Array(name, Part.Z, coupling.direction.rows(), steps), 1, coupling.gaussians);
        small(
                new Array(name, Part.R, steps, steps),
                (s, t) -> s <= t ? coupling.factor.get(t)[s] / root : 0);
        if (coupling.direction.matrix().symmetric()) {
            small(
                    new Array(name, Part.PRIME, steps, steps),
                    (s, t) -> coupling.prime.get(Math.max(s, t))[Math.min(s, t)] / root);
        }
    }

    private void vectors(Array array, double scale, List<double[]> coordinates) {
        for (int t = 0; sink.wants(array.part()) && t < coordinates.size(); t++) {
            try (Held column =
                    new Held(spans.apply(array.rows()).realise(Coordinates.times(scale, coordinates.get(t)))[0])) {
                sink.accept(array, t, column.get().entries().asReadOnly());
            }
        }
    }

    private void small(Array array, Entries entries) {
        if (!sink.wants(array.part())) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(ValueLayout.JAVA_DOUBLE, array.rows());
            for (int column = 0; column < array.columns(); column++) {
                for (int row = 0; row < array.rows(); row++) {
                    buffer.setAtIndex(ValueLayout.JAVA_DOUBLE, row, entries.at(row, column));
                }
                sink.accept(array, column, buffer.asReadOnly());
            }
        }
    }
}
