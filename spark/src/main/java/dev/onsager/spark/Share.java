package dev.onsager.spark;

import dev.onsager.engine.Onsager;
import dev.onsager.study.Budget;
import dev.onsager.study.StudyException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.SparkConf;

/**
 * What one task may use of its executor.
 *
 * @param threads its threads
 * @param memoryBytes its off-heap memory, beside the data that the executor holds
 * @param tasks how many such tasks an executor holds at once
 */
record Share(int threads, long memoryBytes, int tasks) implements Serializable {
    static final String TASK_CPUS = "spark.task.cpus";
    static final String OFF_HEAP_ENABLED = "spark.memory.offHeap.enabled";
    static final String OFF_HEAP_SIZE = "spark.memory.offHeap.size";

    /** {@return the processors and the memory of this executor's machine or container} */
    static long[] measure() {
        return new long[] {Onsager.availableThreads(), Onsager.availableMemory()};
    }

    /**
     * The share that the settings give, once the data has its room.
     *
     * @param executorCores the cores of each executor
     * @param machines what {@link #measure} gave on them
     */
    static Share of(SparkConf conf, List<Integer> executorCores, List<long[]> machines, long dataBytes) {
        String master = conf.get("spark.master");
        boolean inDriver = master.equals("local") || master.startsWith("local[");
        int threads = Math.max(1, (int) conf.getDouble(TASK_CPUS, 1));
        long least = Long.MAX_VALUE;
        int most = 1;
        for (int cores : executorCores) {
            int tasks = Math.max(1, cores / threads);
            // The driver holds the data too, to build the programs.
            long free = Budget.besideData(executorBytes(conf, cores, machines), inDriver ? 2 * dataBytes : dataBytes);
            least = Math.min(least, free / tasks);
            most = Math.max(most, tasks);
        }
        return new Share(threads, least, most);
    }

    private static long executorBytes(SparkConf conf, int cores, List<long[]> machines) {
        if (conf.getBoolean(OFF_HEAP_ENABLED, false)) {
            return conf.getSizeAsBytes(OFF_HEAP_SIZE);
        }
        String master = conf.get("spark.master");
        if (master.equals("yarn") || master.startsWith("k8s:")) {
            throw new StudyException(
                    "on " + master + " an executor's container must reserve the memory for trials: give"
                            + " --memory, or set " + OFF_HEAP_ENABLED + " and " + OFF_HEAP_SIZE);
        }
        // Other executors may share the machine, so a core gets no more than its part of the memory.
        return cores
                * machines.stream()
                        .mapToLong(machine -> machine[1] / Math.max(machine[0], cores))
                        .min()
                        .orElseThrow();
    }
}
