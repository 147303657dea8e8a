package dev.onsager.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Onsager and its libraries as jars, which is how they reach the executors of a real cluster. */
final class Jars {
    private static final List<String> ONE_CLASS_OF_EACH = List.of(
            "dev.onsager.spark.SparkPlacement",
            "dev.onsager.spark.Jars",
            "dev.onsager.study.Sweep",
            "dev.onsager.script.Script",
            "dev.onsager.engine.Onsager",
            "dev.onsager.kernels.Matrix",
            "org.hipparchus.random.SobolSequenceGenerator",
            "org.apache.commons.csv.CSVFormat",
            "tools.jackson.core.JsonParser",
            "tools.jackson.databind.JsonNode");

    private Jars() {}

    /** The first is the Spark module's. */
    static List<String> gatherIn(Path folder) throws IOException, ClassNotFoundException, URISyntaxException {
        Files.createDirectories(folder);
        List<String> jars = new ArrayList<>();
        for (String name : ONE_CLASS_OF_EACH) {
            Path source = Path.of(Class.forName(name, false, Jars.class.getClassLoader())
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path jar = folder.resolve(name + ".jar");
            if (Files.isDirectory(source)) {
                int status = ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", jar.toString(), "-C", source.toString(), ".");
                assertThat(status).isZero();
            } else {
                Files.copy(source, jar);
            }
            jars.add(jar.toString());
        }
        return jars;
    }
}
