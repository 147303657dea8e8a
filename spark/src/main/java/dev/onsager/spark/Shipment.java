package dev.onsager.spark;

import dev.onsager.study.Job;
import dev.onsager.study.StudyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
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
        Map<String, String> names = new HashMap<>();
        Path staging = null;
        for (Map.Entry<String, Path> file : job.dataFiles().entrySet()) {
            try {
                if (staging == null) {
                    staging = Files.createTempDirectory("onsager-");
                    staging.toFile().deleteOnExit();
                }
                String name = sweep + "-" + names.size() + ".npy";
                Path copy = staging.resolve(name);
                copy.toFile().deleteOnExit();
                Files.copy(file.getValue(), copy);
                context.addFile(copy.toUri().toString());
                names.put(file.getKey(), name);
            } catch (IOException e) {
                throw new StudyException("cannot copy " + file.getValue() + " for the executors: " + e, e);
            }
        }
        return names;
    }

    /** On an executor, the copy of a file. One that was not sent has a path at which nothing is. */
    static Path locate(Map<String, String> names, String file) {
        return Path.of(SparkFiles.get(names.getOrDefault(file, "onsager-file-not-sent")));
    }
}
