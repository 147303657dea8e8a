package dev.onsager.engine.saddle;

import dev.onsager.engine.program.Resolvent;
import dev.onsager.engine.program.VectorFunction;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A side that the user gives by its resolvent. */
public record CustomSide(Rows rows, long length, Resolvent resolvent, List<Column> history) implements ConvexSide {
    @Override
    public Column resolve(Column m, double weight, int series) {
        List<Column> arguments = new ArrayList<>(history);
        arguments.addFirst(m);
        return onEachReplica(
                length, arguments, (in, out) -> resolvent.solve(in.getFirst(), weight, in.subList(1, in.size()), out));
    }

    @Override
    public void close() {}

    /** Calls a function of whole vectors on each run of {@code length} rows; a simulation has just one. */
    public static Column onEachReplica(long length, List<Column> arguments, VectorFunction function) {
        Column result = arguments.getFirst().rows().allocate();
        MemorySegment out = result.entries();
        // An entry that the function forgets is then NaN, and not what the buffer held before.
        out.fill((byte) -1);
        long bytes = length * Double.BYTES;
        for (long from = 0; from < out.byteSize(); from += bytes) {
            List<MemorySegment> replicas = new ArrayList<>();
            for (Column argument : arguments) {
                replicas.add(argument.entries().asSlice(from, bytes).asReadOnly());
            }
            function.apply(replicas, out.asSlice(from, bytes));
        }
        return result;
    }
}
