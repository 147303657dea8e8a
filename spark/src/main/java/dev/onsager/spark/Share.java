package dev.onsager.spark;

import dev.onsager.engine.Onsager;
import dev.onsager.study.StudyException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.SparkConf;

/**
 * What one task may use of its executor.
 *
 * @param threads its threads
 * @param memoryBytes its off-heap memory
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

    /** The share that the settings give on the executors that {@link #measure} was run on. */
    static Share of(SparkConf conf, int clusterCores, List<long[]> machines) {
        String master = conf.get("spark.master");
        boolean inDriver = master.equals("local") || master.startsWith("local[");
        boolean inContainers = master.equals("yarn") || master.startsWith("k8s:");
        int threads = Math.max(1, (int) conf.getDouble(TASK_CPUS, 1));
        long processors =
                machines.stream().mapToLong(machine -> machine[0]).max().orElseThrow();
        // Unless told otherwise, a standalone executor takes all its worker's cores, and one in a container takes one.
        int cores = inDriver
                ? clusterCores
                : conf.getInt("spark.executor.cores", inContainers ? 1 : (int) Math.min(processors, clusterCores));
        int tasks = Math.max(1, cores / threads);
        if (conf.getBoolean(OFF_HEAP_ENABLED, false)) {
            return new Share(threads, conf.getSizeAsBytes(OFF_HEAP_SIZE) / tasks, tasks);
        }
        if (inContainers) {
            throw new StudyException(
                    "on " + master + " an executor's container must reserve the memory for trials: give"
                            + " --memory, or set " + OFF_HEAP_ENABLED + " and " + OFF_HEAP_SIZE);
        }
        // Other executors may share the machine, so a core gets no more than its part of the memory.
        long perCore = machines.stream()
                .mapToLong(machine -> machine[1] / Math.max(machine[0], cores))
                .min()
                .orElseThrow();
        return new Share(threads, perCore * threads, tasks);
    }
}
