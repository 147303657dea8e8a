package dev.onsager.bench.kernels;

import dev.onsager.bench.support.Json;
import java.nio.file.Path;
import java.util.List;
import jdk.incubator.vector.DoubleVector;

/**
 * Times the kernels, all in one JVM as an embedder would run them. It prints what it runs on as lines of text, then
 * each row as JSON.
 */
public final class RaceRunner {
    private RaceRunner() {}

    public static void main(String[] args) {
        Job job = Json.MAPPER.readValue(args[0], Job.class);
        List<Blas> libraries = Blas.load(Path.of(job.prefix()), Path.of(job.openblas()));
        System.out.println("Onsager on Java " + Runtime.version() + ", with vectors of "
                + DoubleVector.SPECIES_PREFERRED.vectorBitSize() + " bits");
        libraries.forEach(blas -> System.out.println(blas.description()));
        System.out.println(JvmPeers.description());

        Lab lab = new Lab(libraries);
        Race race = new Race(lab, job.effort(), job.peers());
        boolean failed = false;
        for (Job.Task task : job.tasks()) {
            try {
                lab.clear();
                lab.useThreads(job.threads().getLast());
                Problem problem = task.kernel().problem(lab, task.shape(), task.variant());
                for (int threads : job.threads()) {
                    race.run(task, problem, threads)
                            .ifPresent(row -> System.out.println(Json.MAPPER.writeValueAsString(row)));
                }
            } catch (Lab.TooLarge e) {
                System.err.println(task + ": skipped, since it does not fit in memory");
            } catch (RuntimeException e) {
                System.err.println(task + ": FAILED: " + e);
                failed = true;
            }
        }
        System.exit(failed ? 1 : 0);
    }
}
