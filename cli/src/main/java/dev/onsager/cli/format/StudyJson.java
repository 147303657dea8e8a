package dev.onsager.cli.format;

import dev.onsager.engine.result.Result;
import dev.onsager.study.Boundary;
import dev.onsager.study.SweepResult;
import dev.onsager.study.Threshold;
import dev.onsager.study.ThresholdResult;
import dev.onsager.study.ThresholdResult.Bracket;
import dev.onsager.study.ThresholdResult.Longer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sweep or a threshold as JSON. docs/command-line.md describes each key. */
public final class StudyJson {
    private StudyJson() {}

    public static Json of(String program, SweepResult sweep) {
        Json axes = new Json();
        sweep.axes()
                .forEach(axis -> axes.with(
                        axis.name(), axis.values().stream().map(Json::parameter).toList()));
        return Json.document("sweep", program)
                .with("run", Text.name(sweep.run()))
                .with("over", axes)
                .with("points", sweep.points().stream().map(StudyJson::point).toList());
    }

    public static Json of(String program, Map<String, Double> settings, Threshold search, ThresholdResult found) {
        return addFindings(document(program, settings, search), found);
    }

    public static Json of(
            String program, Map<String, Double> settings, Boundary boundary, List<Boundary.Point> points) {
        String name = boundary.axis().name();
        List<Json> all = new ArrayList<>();
        for (Boundary.Point point : points) {
            Map<String, Double> parameters = new LinkedHashMap<>(settings);
            parameters.put(name, point.value());
            Json json = new Json()
                    .with("status", point.found() == null ? "failed" : "ok")
                    .with("params", Json.parameters(parameters));
            all.add(
                    point.found() == null
                            ? json.with("threshold", Double.NaN)
                                    .with("error", Double.NaN)
                                    .with("failure", new Json().with("message", point.failure()))
                            : addFindings(json, point.found()));
        }
        return document(program, settings, boundary.search()).with("for", name).with("points", all);
    }

    private static Json document(String program, Map<String, Double> settings, Threshold search) {
        return Json.document("threshold", program)
                .with("params", Json.parameters(settings))
                .with("seed", search.options().seed())
                .with("parameter", search.over().name())
                .with("where", search.where().toString());
    }

    private static Json addFindings(Json json, ThresholdResult found) {
        Longer longer = found.longer();
        return json.with("particles", found.particles())
                .with("in_limit", found.inLimit())
                .with("holds", found.side())
                .with("threshold", found.threshold())
                .with("error", found.error())
                .with("bracket", ends(found.bracket()))
                .with("particle_error", found.particleError())
                .with("horizon_error", longer == null ? null : found.horizonError())
                .with("longer", longer == null ? null : longer(longer))
                .with("evaluations", found.evaluations())
                .with("notes", found.notes());
    }

    private static Json point(SweepResult.Point point) {
        Result result = point.result();
        Json json = new Json().with("status", result == null ? "diverged" : "ok");
        if (result != null) {
            return ResultJson.addFindings(json, result);
        }
        return json.with("params", Json.parameters(point.parameters()))
                .with("failure", new Json().with("message", point.failure()));
    }

    private static Json longer(Longer longer) {
        return new Json()
                .with("horizon", longer.horizon())
                .with("steps", Json.parameter(longer.steps()))
                .with("bracket", ends(longer.bracket()));
    }

    private static double @Nullable [] ends(@Nullable Bracket bracket) {
        return bracket == null ? null : new double[] {bracket.low(), bracket.high()};
    }
}
