package dev.onsager.spark;

import dev.onsager.study.Job;
import dev.onsager.study.Placement;
import dev.onsager.study.Task;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.status.api.v1.ExecutorSummary;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs each task as a Spark job of its own, so that its outcome is saved the moment it is ready. Spark repeats the
 * tasks of a lost executor.
 */
final class SparkSite implements Placement.Site {
    private final JavaSparkContext context;
    private final Runnable whenClosed;
    private final String sweep = "onsager-" + UUID.randomUUID();
    private final Share share;
    private final Job.Packed packed;
    private final Map<String, String> files;

    private SparkSite(JavaSparkContext context, Job job, Runnable whenClosed) {
        this.context = context;
        this.whenClosed = whenClosed;
        packed = job.pack();
        List<Integer> cores = executorCores();
        while (cores.isEmpty()) {
            // A task waits for the first executor, and with dynamic allocation it is what asks for one.
            var _ = measureMachines(1);
            cores = executorCores();
        }
        share = Share.of(context.getConf(), cores, measureMachines(total(cores)), job.dataBytes());
        files = Shipment.send(context, job, sweep);
    }

    static SparkSite open(JavaSparkContext context, Job job, Runnable whenClosed) {
        try {
            return new SparkSite(context, job, whenClosed);
        } catch (RuntimeException e) {
            whenClosed.run();
            throw e;
        }
    }

    /**
     * The cores of each executor at present, from the store behind Spark's REST API. Spark has no public call for them:
     * defaultParallelism is their sum only until a site sets spark.default.parallelism.
     */
    private List<Integer> executorCores() {
        return CollectionConverters.asJava(context.sc().statusStore().executorList(true)).stream()
                .map(ExecutorSummary::totalCores)
                .filter(cores -> cores > 0) // The driver is listed too.
                .toList();
    }

    private List<long[]> measureMachines(int tasks) {
        return await(
                "a first task",
                () -> context.parallelize(Collections.nCopies(tasks, 0), tasks)
                        .map(_ -> Share.measure())
                        .collectAsync());
    }

    private static int total(List<Integer> cores) {
        return cores.stream().mapToInt(Integer::intValue).sum();
    }

    @Override
    public int threads() {
        return share.threads();
    }

    @Override
    public long memoryBytes() {
        return share.memoryBytes();
    }

    /** A task waits behind each running one, to hide the scheduler's delay and to draw in more executors. */
    @Override
    public int slots() {
        return 2 * Math.max(1, total(executorCores()) / share.threads());
    }

    @Override
    public byte[] run(Task task) {
        context.setInterruptOnCancel(true);
        context.setJobDescription(task.toString());
        Remote remote = new Remote(sweep, share, packed, files, task);
        return await(
                        task.toString(),
                        () -> context.parallelize(List.of(0), 1).map(remote).collectAsync())
                .getFirst();
    }

    @Override
    public void close() {
        whenClosed.run();
    }

    /**
     * The part that runs on an executor. It carries the task, because a function travels by Java serialization whatever
     * serializer the application has chosen for its data.
     */
    private record Remote(String sweep, Share share, Job.Packed job, Map<String, String> files, Task task)
            implements Function<Integer, byte[]> {
        @Override
        public byte[] call(Integer unused) throws InterruptedException {
            return Workshop.OF_THIS_EXECUTOR.run(
                    sweep, share, () -> job.unpack(file -> Shipment.locate(files, file)), task);
        }
    }

    private static <T> T await(String what, Supplier<Future<T>> submit) {
        Future<T> job;
        try {
            job = submit.get();
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            throw Failures.explain(what, e);
        }
        try {
            return job.get();
        } catch (InterruptedException e) {
            job.cancel(true);
            Thread.currentThread().interrupt();
            throw new CancellationException("the sweep was interrupted");
        } catch (ExecutionException e) {
            throw Failures.explain(what, e);
        }
    }
}
