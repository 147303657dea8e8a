package dev.onsager.study;

import dev.onsager.engine.Onsager;
import java.util.ServiceLoader;

/** Where a sweep's tasks run. It changes no number, and a sweep begun in one place resumes in any other. */
@FunctionalInterface
public interface Placement {
    /** {@return this process, with the threads and memory of the machine or container} */
    static Placement local() {
        return local(Onsager.availableThreads(), Onsager.availableMemory());
    }

    /**
     * {@return this process}
     *
     * @param threads the most threads to use
     * @param memoryBytes the most off-heap memory to use, a script's loaded data included
     */
    static Placement local(int threads, long memoryBytes) {
        return job -> new LocalSite(job, threads, Budget.besideData(memoryBytes, job.dataBytes()));
    }

    /**
     * {@return a cluster, reached through the {@link Provider} on the class path}
     *
     * @param master the cluster's address
     * @param threads the threads of one task; 0 leaves them to the cluster's settings
     * @param memoryBytes the off-heap memory of one executor; 0 leaves it to the cluster's settings
     */
    static Placement cluster(String master, int threads, long memoryBytes) {
        return ServiceLoader.load(Provider.class)
                .findFirst()
                .orElseThrow(() -> new StudyException("a sweep on " + master + " needs Spark and onsager-spark on the"
                        + " class path; set SPARK_HOME and start it with 'onsager sweep … --spark MASTER'"))
                .connect(master, threads, memoryBytes);
    }

    /**
     * {@return a place that is ready for a sweep's tasks} It is not called if no work is left.
     *
     * @param job what all the tasks have in common
     */
    Site open(Job job);

    /** Runs the tasks of one sweep, each with a {@link Worker}. */
    interface Site extends AutoCloseable {
        /** {@return the threads of one task} */
        int threads();

        /** {@return the off-heap memory of one task, beside the job's data} */
        long memoryBytes();

        /** {@return how many calls of {@link #run} to keep under way at present} */
        int slots();

        /**
         * {@return what {@link Worker#run} gave} An interrupt cancels the task.
         *
         * @param task the work
         */
        byte[] run(Task task);

        @Override
        void close();
    }

    /** The service behind {@link #cluster}. */
    interface Provider {
        /**
         * {@return a placement that connects when it is opened}
         *
         * @param master the cluster's address
         * @param threads the threads of one task, or 0
         * @param memoryBytes the off-heap memory of one executor, or 0
         */
        Placement connect(String master, int threads, long memoryBytes);
    }
}
