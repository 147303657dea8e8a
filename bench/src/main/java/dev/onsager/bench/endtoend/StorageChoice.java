package dev.onsager.bench.endtoend;

import dev.onsager.bench.support.Text;

/** One workload's seconds with a lazy and with a stored matrix, and which of them {@code auto} takes. */
record StorageChoice(String workload, double lazySeconds, double storedSeconds, boolean choosesLazy) {
    private static final double ALLOWED_LOSS = 1.2;
    private static final String LAYOUT = "%8s %8s %-6s %6s %-4s %s";
    static final String HEADER = Text.format(LAYOUT, "lazy", "stored", "auto", "loss", "", "workload");

    String line() {
        double loss = (choosesLazy ? lazySeconds : storedSeconds) / Math.min(lazySeconds, storedSeconds);
        return Text.format(
                LAYOUT,
                Text.time(lazySeconds),
                Text.time(storedSeconds),
                choosesLazy ? "lazy" : "stored",
                Text.ratio(loss),
                loss <= ALLOWED_LOSS ? "" : "MISS",
                workload);
    }
}
