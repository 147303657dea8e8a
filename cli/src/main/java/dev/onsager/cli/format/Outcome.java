package dev.onsager.cli.format;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.Result;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A single run, as far as it came.
 *
 * @param run what was asked for
 * @param program the program's file or example name
 * @param result all steps, or those before the failure
 * @param comparison the parameters in which the comparison process differs from the method; mostly none
 * @param failure what ended the run early
 */
public record Outcome(
        Run run,
        String program,
        Result result,
        Map<String, Double> comparison,
        @Nullable NumericalFailure failure) {}
