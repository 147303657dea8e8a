package dev.onsager.study;

import dev.onsager.engine.Options;
import dev.onsager.engine.result.Storage;
import dev.onsager.kernels.RandomStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Everything that fixes the numbers of a sweep or a boundary. Threads, memory and the placement do not. */
final class Manifest {
    private static final int FORMAT = 2;
    private static final String GENERATOR = "generator";
    private static final int LONGEST_QUOTE = 60;

    private final JsonNode tree;
    private final String fingerprint;

    private Manifest(JsonNode tree) {
        this.tree = tree;
        fingerprint = DigestUtils.sha256Hex(Json.MAPPER.writeValueAsBytes(tree));
    }

    static Manifest of(Boundary boundary) {
        Threshold search = boundary.search();
        Map<String, @Nullable Object> fields = fields(search.family());
        fields.put("for", boundary.axis());
        fields.put("over", search.over());
        fields.put("where", search.where().toString());
        fields.put("horizon", search.horizon());
        fields.put("tolerance", search.tolerance());
        fields.put("seed", search.options().seed());
        fields.put("particles", search.options().particles());
        return of(fields);
    }

    static Manifest of(Sweep sweep) {
        Options options = sweep.options();
        Map<String, @Nullable Object> fields = fields(sweep.family());
        fields.put("grid", sweep.axes());
        fields.put("run", lowerCase(sweep.run()));
        fields.put("trials", sweep.trials());
        fields.put("seed", options.seed());
        // A streamed matrix has the entries of the stored one.
        fields.put("matrix", lowerCase(options.storage() == Storage.STREAMED ? Storage.STORED : options.storage()));
        fields.put("particles", options.particles());
        fields.put("lipschitz", options.lipschitz());
        fields.put(
                "comparison",
                options.comparison() == null
                        ? null
                        : DigestUtils.sha256Hex(Json.MAPPER.writeValueAsBytes(new TreeMap<>(options.comparison()))));
        return of(fields);
    }

    private static Map<String, @Nullable Object> fields(Family family) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("format", FORMAT);
        fields.put(GENERATOR, RandomStream.GENERATOR);
        fields.put("program", family.identity());
        fields.put("data", family.dataHashes());
        fields.put("set", new TreeMap<>(family.fixed()));
        return fields;
    }

    private static Manifest of(Map<String, @Nullable Object> fields) {
        // By way of text, so that its numbers have the types that they get when a folder's manifest is read.
        return new Manifest(Json.MAPPER.readTree(Json.MAPPER.writeValueAsBytes(fields)));
    }

    byte[] encode() {
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(tree);
    }

    /** What binds a work file to its study. The layout of the manifest's text does not enter it. */
    String fingerprint() {
        return fingerprint;
    }

    /** Format 1 names no generator, and its work files need no checksum. */
    boolean isFormatOne() {
        return tree.path("format").intValue() == 1;
    }

    /** The manifest found in a folder, which is refused unless it describes this study. */
    Manifest matching(Path file, Path folder) throws IOException {
        byte[] found = Files.readAllBytes(file);
        String foreign = file + " is not a study's manifest; choose another folder";
        JsonNode theirs;
        try {
            theirs = Json.MAPPER.readTree(found);
        } catch (JacksonException e) {
            throw new StudyException(foreign, e);
        }
        if (!theirs.path("format").isInt()) {
            throw new StudyException(foreign);
        }
        Manifest stored = new Manifest(theirs);
        if (theirs.path("format").intValue() != FORMAT && !stored.isFormatOne()) {
            throw new StudyException(folder + " holds a study in format " + theirs.path("format")
                    + ", and this version of Onsager reads formats up to " + FORMAT + "; choose another folder");
        }
        List<String> differences = tree.properties().stream()
                .filter(field ->
                        !(stored.isFormatOne() && Set.of("format", GENERATOR).contains(field.getKey())))
                .filter(field -> !field.getValue().equals(theirs.get(field.getKey())))
                .map(field -> difference(field.getKey(), theirs.path(field.getKey()), field.getValue()))
                .toList();
        if (!differences.isEmpty()) {
            throw new StudyException(folder + " holds another study: " + String.join("; ", differences)
                    + ". Choose another folder, or resume with the settings in its " + file.getFileName());
        }
        return stored;
    }

    private static String difference(String key, JsonNode there, JsonNode here) {
        return Math.max(there.toString().length(), here.toString().length()) > LONGEST_QUOTE
                ? key + " differs"
                : key + " is " + there + " there and " + here + " here";
    }

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
