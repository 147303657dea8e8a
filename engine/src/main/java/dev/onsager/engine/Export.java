package dev.onsager.engine;

import dev.onsager.engine.ArraySink.Array;
import dev.onsager.engine.ArraySink.Part;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Coupling;
import dev.onsager.engine.matrix.Ensemble;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.span.Span;
import dev.onsager.engine.trial.Simulation;
import dev.onsager.kernels.CoordinateList;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** Hands a trial's arrays to a sink. Those that exist only as coordinates are formed a column at a time. */
record Export(ArraySink sink, Plan plan, Storage storage) {
    private static final int MAX_MATRIX_SIZE = 8192;

    @FunctionalInterface
    private interface Table {
        double at(int row, int column);
    }

    void iterate(Operation.Track track, Column[] processes) {
        int steps = Objects.requireNonNull(plan.tracks().get(track.name())).size();
        for (int process = 0; process < processes.length; process++) {
            Part part = process == 0 ? Part.ITERATES : Part.COMPARISON;
            if (sink.wants(part)) {
                Column column = processes[process];
                sink.accept(
                        new Array(track.name(), part, column.rows().length(), steps),
                        track.position(),
                        column.entries().asReadOnly());
            }
        }
    }

    /** Passes on the arrays that are complete only at the end. */
    void finish(Simulation simulation) {
        simulation.couplings().forEach(coupling -> coupling(simulation, coupling));
        simulation.matrices().forEach((matrix, held) -> {
            Ensemble.DenseEntries entries = held.entries();
            if (storage == Storage.STORED
                    && entries != null
                    && Math.max(matrix.rows(), matrix.columns()) <= MAX_MATRIX_SIZE) {
                small(new Array(matrix.name(), Part.MATRIX, matrix.rows(), matrix.columns()), entries::get);
            }
        });
    }

    private void coupling(Simulation simulation, Coupling coupling) {
        String name = coupling.direction.name();
        long length = coupling.direction.columns();
        int steps = coupling.f.size();
        double root = Math.sqrt((double) length);
        vectors(simulation, new Array(name, Part.F, length, steps), 1, coupling.f);

        vectors(simulation, new Array(name, Part.Z, coupling.direction.rows(), steps), 1, coupling.z);
        // The basis of a Haar matrix's coupling has further columns and hidden rows, so F = QR does not hold there.
        if (!coupling.direction.matrix().hasGaussianLimit()) {
            return;
        }
        vectors(simulation, new Array(name, Part.Q, length, steps), root, coupling.q);
        small(new Array(name, Part.R, steps, steps), (s, t) -> coupling.r.get(t).get(s) / root);
        if (coupling.independentCopy.size() > 0) {
            small(
                    new Array(name, Part.PRIME, steps, steps),
                    (s, t) -> coupling.independentCopy.get(Math.max(s, t)).get(Math.min(s, t)) / root);
        }
    }

    private void vectors(Simulation simulation, Array array, double scale, CoordinateList coordinates) {
        Span span = simulation.span(array.rows());
        for (int t = 0; sink.wants(array.part()) && t < coordinates.size(); t++) {
            try (var column = new ColumnVariable(span.realiseExactly(coordinates.get(t)))) {
                sink.accept(
                        array,
                        t,
                        column.set(span.rows().affine(0, scale, column.get()))
                                .entries()
                                .asReadOnly());
            }
        }
    }

    private void small(Array array, Table entries) {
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
