package dev.onsager.cli.report;

import dev.onsager.engine.ArraySink;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps the leading rows of each Z of a coupled run, for the Q–Q plot. Its memory does not grow with n. */
public final class ZSample implements ArraySink {
    /** The entries kept of one array, shared evenly among its columns. */
    static final int ENTRIES = 20_000;

    private final Map<String, List<double[]>> columns = new LinkedHashMap<>();

    /** Starts with no entries. */
    public ZSample() {}

    @Override
    public boolean wants(Part part) {
        return part == Part.Z;
    }

    @Override
    public void accept(Array array, long column, MemorySegment entries) {
        if (!wants(array.part())) {
            return;
        }
        List<double[]> kept = columns.computeIfAbsent(array.owner(), _ -> new ArrayList<>());
        if (column == 0) {
            kept.clear(); // A run that fails sends its arrays again.
        }
        long rows = Math.min(array.rows(), Math.max(1, ENTRIES / array.columns()));
        kept.add(entries.asSlice(0, rows * Double.BYTES).toArray(ValueLayout.JAVA_DOUBLE));
    }

    /** For each matrix direction, its entries in rising order. */
    Map<String, double[]> sorted() {
        Map<String, double[]> sorted = new LinkedHashMap<>();
        columns.forEach((owner, kept) -> sorted.put(
                owner, kept.stream().flatMapToDouble(Arrays::stream).sorted().toArray()));
        return sorted;
    }
}
