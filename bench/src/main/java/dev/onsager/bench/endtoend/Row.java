package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.Text;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One workload's times.
 *
 * @param through {@code api}, warm, or {@code cli}, a whole process
 * @param matrix how the matrices were held
 * @param seconds for a trial, a prediction or a process
 * @param target the least ratio that is promised
 * @param limit the most seconds that are promised
 */
record Row(
        String through,
        String workload,
        int threads,
        String matrix,
        double seconds,
        @Nullable Double baselineSeconds,
        @Nullable Double ratio,
        @Nullable Double target,
        @Nullable Double limit) {
    private static final String LAYOUT = "%7s %9s %-4s %8s %8s %3s %-3s %-8s %s";
    static final String HEADER =
            Text.format(LAYOUT, "ratio", "target", "", "ours", "NumPy", "thr", "via", "matrix", "workload");

    /** Warm rows first, and the worst first among them. */
    static final Comparator<Row> WORST_FIRST = Comparator.comparing(Row::through)
            .thenComparing(Row::ratio, Comparator.nullsLast(Comparator.naturalOrder()));

    boolean meetsTarget() {
        return (limit == null || seconds <= limit) && (target == null || ratio == null || ratio >= target);
    }

    String line() {
        return Text.format(
                LAYOUT,
                Text.ratio(ratio),
                limit == null ? Text.ratio(target) : "< " + Text.time(limit),
                meetsTarget() ? "" : "MISS",
                Text.time(seconds),
                Text.time(baselineSeconds),
                threads,
                through,
                matrix,
                workload);
    }
}
