package dev.onsager.bench.kernels;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.onsager.bench.support.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table, and one entry of ratios.json.
 *
 * @param seconds our median time for a call
 * @param peer the fastest peer of any kind
 * @param ratio how many times as fast we are, paired round by round
 * @param share the part of the hardware's limit that we reach
 * @param limitPerSecond that limit, in bytes or flops
 * @param difference the furthest that any contestant's result is from ours, as a share of the largest entry
 * @param heats every contestant's best time in the short trials
 */
record Row(
        @JsonProperty("case") String kernel,
        String size,
        String variant,
        int threads,
        double seconds,
        String route,
        String peer,
        double peerSeconds,
        double ratio,
        double target,
        @Nullable String jvmPeer,
        @Nullable Double jvmRatio,
        String limit,
        double share,
        double limitPerSecond,
        double difference,
        Map<String, Double> heats) {
    private static final String LAYOUT = "%-8s %-11s %-10s %3s %8s %8s %7s %6s %-4s %9s  %-29s %-18s %s";
    static final String HEADER = Text.format(
            LAYOUT,
            "case",
            "size",
            "variant",
            "thr",
            "ours",
            "peer",
            "ratio",
            "target",
            "",
            "of limit",
            "fastest peer",
            "best JVM peer",
            "differ by");

    /** A triangle of this many bytes is beyond any cache, where symv should reach 85% of the read bandwidth. */
    private static final double BEYOND_CACHE = 256e6;

    boolean meetsTarget() {
        boolean streams = kernel.equals("symv") && share * limitPerSecond * seconds > BEYOND_CACHE;
        return ratio >= target && (!streams || share >= 0.85);
    }

    String line() {
        return Text.format(
                LAYOUT,
                kernel,
                size,
                variant,
                threads,
                Text.time(seconds),
                Text.time(peerSeconds),
                Text.ratio(ratio),
                Text.ratio(target),
                meetsTarget() ? "" : "MISS",
                Text.format("%.0f%% %-4s", 100 * share, limit),
                peer,
                jvmPeer == null ? "-" : Text.ratio(jvmRatio) + " " + jvmPeer,
                Text.format("%.0e", difference));
    }
}
