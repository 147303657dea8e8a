package dev.onsager.spark;

import dev.onsager.study.Job;
import dev.onsager.study.StudyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;

/** Brings a program's data files to the executors. */
final class Shipment {
    private Shipment() {}

    /**
     * Adds copies of the files to the application, and returns each one's name there. Spark knows a file by its last
     * name alone and for good, so the copies' names are new. It serves them to every executor that joins later, so they
     * stay until the driver exits.
     */
    static Map<String, String> send(JavaSparkContext context, Job job, String sweep) {
        if (job.dataBytes() == 0) {
            return Map.of();
        }
        Path staging;
        try {
            staging = Files.createTempDirectory("onsager-");
        } catch (IOException e) {
            throw new StudyException("cannot make a temporary folder for the executors' data: " + e, e);
        }
        staging.toFile().deleteOnExit();
        AtomicInteger count = new AtomicInteger();
        Map<String, Path> copies = job.copyData(() -> {
            Path copy = staging.resolve(sweep + "-" + count.getAndIncrement() + ".npy");
            copy.toFile().deleteOnExit();
            return copy;
        });
        Set.copyOf(copies.values()).forEach(copy -> context.addFile(copy.toUri().toString()));
        Map<String, String> names = new HashMap<>();
        copies.forEach((name, copy) -> names.put(name, copy.getFileName().toString()));
        return Map.copyOf(names);
    }

    /** On an executor, the copy of a file. One that was not sent has a path at which nothing is. */
    static Path locate(Map<String, String> names, String file) {
        return Path.of(SparkFiles.get(names.getOrDefault(file, "onsager-file-not-sent")));
    }
}
