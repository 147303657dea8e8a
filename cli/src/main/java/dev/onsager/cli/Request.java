package dev.onsager.cli;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * One line of a server's input: a command with its program and data, or the cancellation of one. Only {@code id} is
 * required. docs/python.md describes each field.
 */
record Request(
        long id,
        @Nullable List<String> arguments,
        @Nullable Boolean cancel,
        @Nullable String directory,
        @Nullable Source program,
        @Nullable String exchange,
        @Nullable Long arraysAt,
        @Nullable Boolean reports) {
    private static final JsonMapper READER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** A program's text, or an example's name, with what its {@link Host} gives it. */
    record Source(
            @Nullable String text,
            @Nullable String example,
            @Nullable String directory,
            @Nullable Integer line,
            @Nullable Integer indent,
            @Nullable Map<String, Double> parameters,
            @Nullable Map<String, Array> data) {}

    /** Doubles in the exchange file, in rows unless {@code byColumns}. */
    record Array(long offset, List<Long> shape, boolean byColumns) {}

    static Request parse(String line) {
        return Objects.requireNonNull(READER.readValue(line, Request.class));
    }
}
