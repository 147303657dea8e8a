package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the real commands in this JVM, in a folder of the test's. */
record Shell(Path directory) {
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"'])+");

    record Finished(int status, String out, String err) {
        Finished expect(int expected) {
            assertThat(status).as("exit status, after:%n%s", err).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ", "Exception", "internal error");
            return this;
        }

        JsonNode json() {
            return parse(out);
        }
    }

    /** Splits a line as a shell does, for plain quotes. */
    static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        for (Matcher word = WORD.matcher(line); word.find(); ) {
            words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        return words;
    }

    /** The parser is strict: it refuses NaN, Infinity, and anything after the document. */
    static JsonNode parse(String json) {
        return JsonMapper.shared().readTree(json);
    }

    static double[] numbers(JsonNode array) {
        assertThat(array.isArray()).as("an array: %s", array).isTrue();
        return array.valueStream().mapToDouble(JsonNode::doubleValue).toArray();
    }

    Finished run(List<String> arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(arguments, directory, out, err, false);
        return new Finished(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    Finished run(String line) {
        return run(words(line));
    }

    Finished ok(String line) {
        return run(line).expect(0);
    }

    /** The message of a command that is refused, and so prints no result. */
    String refused(String line) {
        Finished finished = run(line).expect(2);
        assertThat(finished.out()).isEmpty();
        return finished.err();
    }

    Path path(String name) {
        return directory.resolve(name);
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(path(name).getParent());
        Files.writeString(path(name), text);
    }

    String read(String name) throws IOException {
        return Files.readString(path(name));
    }
}
