package dev.onsager.cli.format;

import dev.onsager.engine.ArraySink;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Track;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A single run as JSON. docs/command-line.md describes each key. */
public final class ResultJson {
    private ResultJson() {}

    /** The document, with the saved arrays listed under their file names. */
    public static Json of(Outcome outcome, Map<String, ArraySink.Array> arrays) {
        Result result = outcome.result();
        Json json = addFindings(Json.document(Text.name(outcome.run()), outcome.program()), result);
        Prediction prediction = result.prediction();
        if (prediction != null) {
            if (prediction.evolution().values().stream().allMatch(Evolution::hasSigma)) {
                json.with("evolution", evolution(prediction.evolution()));
            } else {
                json.with(
                        "evolution_omitted", "this long run needs only a few entries of Σ; --sigma computes them all");
            }
            Prediction.Mismatch mismatch = prediction.mismatch();
            json.with("comparison", mismatch == null ? null : comparison(mismatch, outcome.comparison()));
        }
        Json seconds = new Json()
                .with("predict", prediction == null ? null : result.seconds().predict())
                .with(
                        "trials",
                        result.storage() == null ? null : result.seconds().trials());
        return json.withPart("arrays", each(arrays, ResultJson::array))
                .with("failure", outcome.failure() == null ? null : failure(outcome.failure()))
                .with("seconds", seconds);
    }

    /** Adds the parts that a sweep keeps for each point too. */
    static Json addFindings(Json json, Result result) {
        json.with("params", Json.parameters(result.parameters())).with("seed", result.seed());
        if (result.storage() != null) {
            json.with("trials", result.trials()).with("matrix", Text.name(result.storage()));
        }
        Prediction prediction = result.prediction();
        if (prediction != null) {
            List<Json> responses =
                    prediction.responses().stream().map(ResultJson::response).toList();
            json.with("particles", prediction.particles())
                    .with("responses", responses.isEmpty() ? null : responses)
                    .with("coupling_noise", result.coupling().isEmpty() ? null : prediction.couplingNoise());
        }
        return json.with("tracks", each(result.tracks(), ResultJson::track))
                .withPart("correlations", each(result.correlations(), StatisticsJson::correlation))
                .withPart("distributions", each(result.distributions(), StatisticsJson::distribution))
                .withPart("coupling", each(result.coupling(), ResultJson::coupling))
                .with("bounds", result.bounds() == null ? null : bounds(result.bounds()))
                .with("notes", result.notes());
    }

    private static Json comparison(Prediction.Mismatch mismatch, Map<String, Double> changes) {
        return new Json()
                .with("params", Json.parameters(changes))
                .with("imposed", evolution(mismatch.imposed()))
                .with("observed", evolution(mismatch.observed()));
    }

    private static Json track(Track track) {
        Json json = new Json();
        PredictedTrack predicted = track.predicted();
        int steps = Series.steps(track);
        if (predicted != null) {
            json.with("predicted", padded(predicted.values(), steps))
                    .with("predicted_se", padded(predicted.se(), steps))
                    .with("fluctuation", padded(predicted.fluctuation(), steps))
                    .with("at_floor", Arrays.copyOf(predicted.atFloor(), steps))
                    .with("withheld", withheld(predicted.withheld()));
        }
        double[] deviation = Series.deviation(track);
        return json.with("simulated", track.simulated())
                .with("simulated_se", track.simulatedSe())
                .with("deviation", deviation == null ? null : padded(deviation, steps))
                .with("leaves_prediction_at", track.leavesPredictionAt() == 0 ? null : track.leavesPredictionAt());
    }

    static @Nullable Json withheld(PredictedTrack.@Nullable Withheld withheld) {
        return withheld == null
                ? null
                : new Json().with("from_step", withheld.fromStep()).with("reason", withheld.reason());
    }

    /** The withheld steps become null. */
    static double[] padded(double[] values, int steps) {
        double[] all = Arrays.copyOf(values, steps);
        Arrays.fill(all, values.length, steps, Double.NaN);
        return all;
    }

    private static Json evolution(Map<String, Evolution> directions) {
        Json json = new Json();
        directions.forEach((name, evolution) -> {
            // The rows of b are the opposite direction's operands, and a symmetric matrix is its own opposite.
            String opposite = name.endsWith(".T") ? name.substring(0, name.length() - 2) : name + ".T";
            int operands = directions.getOrDefault(opposite, evolution).steps();
            json.with(name, new Json().with("sigma", evolution.sigma()).with("b", evolution.b(operands)));
        });
        return json;
    }

    private static Json response(Prediction.Response response) {
        return new Json()
                .with("tau", response.tau())
                .with("tau_se", response.tauSe())
                .with("sigma", response.sigma())
                .with("sigma_se", response.sigmaSe());
    }

    private static Json coupling(CouplingError coupling) {
        return new Json()
                .with("length", coupling.length())
                .with("error", coupling.error())
                .with("error_se", coupling.errorSe())
                .with("total", coupling.total())
                .with("total_se", coupling.totalSe())
                .with("relative", coupling.relative())
                .with("norm", coupling.norms() == null ? null : coupling.norms().method())
                .with(
                        "comparison_norm",
                        coupling.norms() == null ? null : coupling.norms().comparison());
    }

    private static Json bounds(Bounds bounds) {
        Json json = new Json().with("track", bounds.track());
        bounds.values().forEach((quantity, value) -> json.with(Text.name(quantity), value));
        Json omitted = new Json();
        bounds.omitted().forEach((quantity, reason) -> omitted.with(Text.name(quantity), reason));
        return json.with(
                        "lipschitz",
                        bounds.values().containsKey(Bounds.Quantity.LIPSCHITZ_F)
                                ? bounds.derived() ? "derived" : "given"
                                : null)
                .with("vacuous", bounds.vacuous().stream().map(Text::name).toList())
                .with("wasserstein", bounds.wasserstein())
                .withPart("omitted", omitted);
    }

    private static Json array(ArraySink.Array array) {
        return new Json()
                .with("owner", array.owner())
                .with("part", Text.name(array.part()))
                .with("shape", new long[] {array.rows(), array.columns()});
    }

    private static Json failure(NumericalFailure failure) {
        return new Json()
                .with("message", failure.getMessage())
                .with("step", failure.origin().step())
                .with("line", failure.origin().line());
    }

    private static <T> Json each(Map<String, T> values, Function<T, Json> convert) {
        Json json = new Json();
        values.forEach((name, value) -> json.with(name, convert.apply(value)));
        return json;
    }
}
