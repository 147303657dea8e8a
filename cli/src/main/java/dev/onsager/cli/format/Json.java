package dev.onsager.cli.format;

import java.io.Writer;
import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** A JSON object under construction. Null fields are left out, and numbers that are not finite are written as null. */
public final class Json {
    private static final int FORMAT = 1;

    private final Map<String, Object> fields = new LinkedHashMap<>();

    /** The start of every command's document. */
    static Json document(String command, String program) {
        return new Json().with("format", FORMAT).with("command", command).with("program", program);
    }

    static Json parameters(Map<String, Double> parameters) {
        Json json = new Json();
        parameters.forEach((name, value) -> json.with(name, parameter(value)));
        return json;
    }

    /** A size is an integer, so that a reader can use it as one. */
    static Number parameter(double value) {
        return Text.isWhole(value) ? (Number) (long) value : (Number) value;
    }

    /** Adds a string, boolean, number, array, list, map or object. */
    public Json with(String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }

    /** Adds an object unless it is empty. */
    Json withPart(String name, Json part) {
        return with(name, part.fields.isEmpty() ? null : part);
    }

    /** On one line, for a program to read. */
    public void writeLine(Writer writer) {
        write(writer, ObjectWriteContext.empty());
    }

    public void write(Writer writer) {
        ObjectWriteContext indented = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                return new DefaultPrettyPrinter();
            }
        };
        write(writer, indented);
    }

    private void write(Writer writer, ObjectWriteContext style) {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (JsonGenerator generator = factory.createGenerator(style, writer)) {
            write(generator, this);
            generator.writeRaw('\n');
        }
    }

    private static void write(JsonGenerator generator, Object value) {
        switch (value) {
            case Json object -> write(generator, object.fields);
            case Map<?, ?> map -> {
                generator.writeStartObject();
                for (Map.Entry<?, ?> field : map.entrySet()) {
                    generator.writeName(String.valueOf(field.getKey()));
                    write(generator, field.getValue());
                }
                generator.writeEndObject();
            }
            case List<?> list -> write(generator, list.toArray());
            case Double number when !Double.isFinite(number) -> generator.writeNull();
            case Object array
            when array.getClass().isArray() -> {
                generator.writeStartArray();
                for (int i = 0; i < Array.getLength(array); i++) {
                    write(generator, Array.get(array, i));
                }
                generator.writeEndArray();
            }
            case Double number -> generator.writeNumber(number);
            case Number whole -> generator.writeNumber(whole.longValue());
            case Boolean truth -> generator.writeBoolean(truth);
            default -> generator.writeString((String) value);
        }
    }
}
