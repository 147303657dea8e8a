package dev.onsager.study;

import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Trial;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
    static Outcome decode(byte[] json) {
        return Json.MAPPER.readValue(json, Outcome.class);
    }

    byte[] encode() {
        return Json.MAPPER.writeValueAsBytes(this);
    }
}
