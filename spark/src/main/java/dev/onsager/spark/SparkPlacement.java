package dev.onsager.spark;

import dev.onsager.study.Job;
import dev.onsager.study.Placement;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Runs a sweep's tasks on the executors of an existing Spark application. The sweep's folder is on the driver, and only
 * the driver writes to it.
 *
 * <p>A task has {@code spark.task.cpus} threads, and an even share of what the program's data leaves of its executor's
 * {@code spark.memory.offHeap.size}. The executors need JDK 25 and Onsager's jars.
 */
public final class SparkPlacement implements Placement {
    private final JavaSparkContext context;

    private SparkPlacement(JavaSparkContext context) {
        this.context = context;
    }

    /**
     * {@return a placement for {@link dev.onsager.study.Sweep#runIn}}
     *
     * @param context a running context, which is left running
     */
    public static Placement on(JavaSparkContext context) {
        return new SparkPlacement(context);
    }

    @Override
    public Site open(Job job) {
        return SparkSite.open(context, job, () -> {});
    }
}
