package dev.onsager.spark;

import dev.onsager.study.Placement;
import dev.onsager.study.StudyException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Gives {@link Placement#cluster} a Spark application of its own for the length of one sweep. */
public final class SparkProvider implements Placement.Provider {

    /** For {@link java.util.ServiceLoader}. */
    public SparkProvider() {}

    @Override
    public Placement connect(String master, int threads, long memoryBytes) {
        return job -> {
            JavaSparkContext context = start(configuration(master, threads, memoryBytes));
            return SparkSite.open(context, job, context::close);
        };
    }

    static SparkConf configuration(String master, int threads, long memoryBytes) {
        SparkConf conf = new SparkConf()
                .setMaster(master)
                .setIfMissing("spark.app.name", "onsager sweep")
                // The web UI would listen on every interface, without a password.
                .setIfMissing("spark.ui.enabled", "false")
                .set("spark.ui.showConsoleProgress", "false");

        if (threads > 0) {
            conf.set(Share.TASK_CPUS, Integer.toString(threads));
        }
        if (memoryBytes > 0) {
            conf.set(Share.OFF_HEAP_ENABLED, "true").set(Share.OFF_HEAP_SIZE, Long.toString(memoryBytes));
        }
        return conf;
    }

    private static JavaSparkContext start(SparkConf conf) {
        try {
            return new JavaSparkContext(conf);
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            throw new StudyException("cannot start Spark on " + conf.get("spark.master") + ": " + Failures.gist(e), e);
        }
    }
}
