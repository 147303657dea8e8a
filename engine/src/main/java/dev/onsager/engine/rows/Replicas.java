package dev.onsager.engine.rows;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Functions of whole vectors, on columns that hold several vectors one after another. */
public final class Replicas {
    private Replicas() {}

    /** Calls a function of whole vectors on each run of {@code length} rows; a simulation has just one. */
    public static Column apply(
            long length, List<Column> arguments, BiConsumer<List<MemorySegment>, MemorySegment> function) {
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
            function.accept(replicas, out.asSlice(from, bytes));
        }
        return result;
    }
}
