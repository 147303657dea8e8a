package dev.onsager.bench.support;

import java.nio.file.Path;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** JSON for result files and for talk between processes, with keys such as {@code peer_seconds}. */
public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private Json() {}

    public static void save(Path file, Object value) {
        MAPPER.writerWithDefaultPrettyPrinter().writeValue(file, value);
    }
}
