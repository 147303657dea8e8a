package dev.onsager.study;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Trial;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a task gave, and the contents of a {@link Unit}'s file.
 *
 * @param prediction null in a task of trials, and for a program that has none
 * @param trials those before the failure, if there is one
 * @param failure where the prediction, or the trial after these, diverged
 */
record Outcome(
        @Nullable Prediction prediction,
        List<Trial> trials,
        @Nullable String failure) {
    /**
     * The only fields, of this record and of all within it, that a work file may leave out or set to null. When a
     * record gains a nullable field, add its name here, and older files read as null there.
     */
    private static final Set<String> OPTIONAL_FIELDS = Set.of(
            "prediction",
            "failure",
            "mismatch",
            "withheld",
            "bPlaces",
            "unrolled",
            "driftMoments",
            "squaredNorms",
            "statistics");

    private static final JsonMapper READER = JsonMapper.builder()
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated field) {
                    String name =
                            field instanceof AnnotatedMember member ? findImplicitPropertyName(config, member) : null;
                    return OPTIONAL_FIELDS.contains(name == null ? field.getName() : name)
                            ? JsonSetter.Value.empty()
                            : JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL);
                }
            })
            .build();

    static Outcome decode(byte[] json) {
        return READER.readValue(json, Outcome.class);
    }

    byte[] encode() {
        return Json.MAPPER.writeValueAsBytes(this);
    }
}
