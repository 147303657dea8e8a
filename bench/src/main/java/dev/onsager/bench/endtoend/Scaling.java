package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.Text;

/**
 * Two workloads, of which the second has ten times as much of something.
 *
 * @param timeOrder the factor of time that the algorithm's order gives
 * @param memoryOrder the same for memory
 */
record Scaling(String tenfold, Workload small, Workload large, double timeOrder, double memoryOrder) {
    /** For caches that hold the smaller workload better, and for noise. */
    private static final double SLACK = 1.25;

    private static final String LAYOUT = "%-10s %8s %8s %7s %6s %10s %7s %6s %-4s %s";
    static final String HEADER = Text.format(
            LAYOUT, "ten times", "before", "after", "time", "order", "memory", "memory", "order", "", "before");

    /** What was measured. Times include building and planning the program; memory is the plan's. */
    record Row(
            String tenfold,
            String workload,
            double seconds,
            double tenfoldSeconds,
            double timeFactor,
            double timeOrder,
            long bytes,
            long tenfoldBytes,
            double memoryOrder) {
        boolean meetsTarget() {
            return timeFactor <= SLACK * timeOrder && memoryFactor() <= SLACK * memoryOrder;
        }

        private double memoryFactor() {
            return (double) tenfoldBytes / bytes;
        }

        String line() {
            return Text.format(
                    LAYOUT,
                    tenfold,
                    Text.time(seconds),
                    Text.time(tenfoldSeconds),
                    Text.ratio(timeFactor),
                    Text.ratio(timeOrder),
                    Text.bytes(bytes),
                    Text.ratio(memoryFactor()),
                    Text.ratio(memoryOrder),
                    meetsTarget() ? "" : "MISS",
                    workload);
        }
    }
}
