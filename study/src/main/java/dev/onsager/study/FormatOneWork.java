package dev.onsager.study;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Trial;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Checks one point's work files of format 1. They have no checksum, so each is compared with its name, with the
 * program, and with the point's earlier files.
 */
final class FormatOneWork {
    final int point;

    private final Sweep sweep;
    private final Onsager engine;
    private final Program program;
    private final Set<String> scalarTracks;

    /** The length of each series, and the file that first gave it. */
    private final Map<String, Length> lengths = new HashMap<>();

    private @Nullable Prediction prediction;

    private record Length(int steps, Unit source) {}

    FormatOneWork(Sweep sweep, int point, Map<String, Double> parameters, Onsager engine) {
        this.sweep = sweep;
        this.point = point;
        this.engine = engine;
        program = sweep.family().at(parameters);
        scalarTracks = summarise(Run.PREDICT, null, List.of()).tracks().keySet();
    }

    /** Takes the files in order, the prediction first. */
    void check(Unit unit, WorkFile file) {
        new Check(unit, file).run(file.outcome());
    }

    private Result summarise(Run run, @Nullable Prediction predicted, List<Trial> trials) {
        return engine.summarise(run, program, predicted, trials, sweep.options());
    }

    private final class Check {
        private final Unit unit;
        private final WorkFile file;
        private final Map<String, Length> seen = new HashMap<>(lengths);

        Check(Unit unit, WorkFile file) {
            this.unit = unit;
            this.file = file;
        }

        void run(Outcome outcome) {
            boolean isPrediction = unit.first() == Unit.PREDICTION;
            String failure = outcome.failure();
            require(
                    failure == null
                            ? !unit.failed()
                            : unit.failed()
                                    && failure.startsWith(
                                            isPrediction ? "prediction: " : "trial " + unit.last() + ": "),
                    "its failure does not match its name");
            int trials = isPrediction ? 0 : unit.last() - unit.first() + (unit.failed() ? 0 : 1);
            require(
                    outcome.trials().size() == trials,
                    "it holds " + outcome.trials().size() + " trials, and its name says " + trials);
            boolean predicts = isPrediction
                    && !unit.failed()
                    && engine.estimate(sweep.run(), program, sweep.options()).particles() > 0;
            Prediction found = outcome.prediction();
            require(predicts == (found != null), predicts ? "it holds no prediction" : "it holds a prediction");
            if (found != null) {
                checkPrediction(found);
                prediction = found;
            }
            if (trials > 0) {
                checkTrials(outcome.trials());
            }
            lengths.putAll(seen);
        }

        private void checkPrediction(Prediction found) {
            requireTracks(found.tracks().keySet(), scalarTracks);
            for (Map.Entry<String, PredictedTrack> entry : found.tracks().entrySet()) {
                PredictedTrack track = entry.getValue();
                requireSeries(entry.getKey(), track.values());
                for (int length : List.of(track.se().length, track.fluctuation().length, track.atFloor().length)) {
                    requireLength(entry.getKey(), length);
                }
            }
            for (Evolution evolution : found.evolution().values()) {
                require(evolution.bColumns().length == evolution.steps(), "its Ω and b differ in size");
                for (int t = 0; t < evolution.steps(); t++) {
                    require(evolution.omegaColumns()[t].length == t + 1, "its Ω is not triangular");
                }
            }
        }

        private void checkTrials(List<Trial> trials) {
            for (int i = 0; i < trials.size(); i++) {
                Trial trial = trials.get(i);
                require(trial.index() == unit.first() + i, "it holds trial " + trial.index() + " out of place");
                requireTracks(trial.scalars().keySet(), scalarTracks);
                trial.scalars().forEach(this::requireSeries);
                trial.squaredErrors().forEach((name, squares) -> {
                    requireLength(name, squares.length);
                    require(Arrays.stream(squares).allMatch(square -> square >= 0), "it holds a negative square");
                });
                requireLength("the list of bound terms", trial.boundTerms().length);
            }
            Result summary;
            try {
                summary = summarise(sweep.run(), prediction, trials);
            } catch (CancellationException e) {
                throw e;
            } catch (RuntimeException e) {
                // Only the engine knows which vectors and bound terms this program's trials must have.
                throw new WorkFile.Damaged(file.path(), "its trials do not fit the program and its prediction");
            }
            trials.forEach(trial -> requireTracks(
                    trial.squaredErrors().keySet(), summary.coupling().keySet()));
        }

        private void requireTracks(Set<String> found, Set<String> expected) {
            require(found.equals(expected), "its tracks are not those of the program");
        }

        private void requireSeries(String name, double[] values) {
            requireLength(name, values.length);
            require(Arrays.stream(values).allMatch(Double::isFinite), name + " is not finite in it");
        }

        private void requireLength(String name, int steps) {
            Length first = seen.computeIfAbsent(name, _ -> new Length(steps, unit));
            if (first.steps != steps) {
                throw new WorkFile.Damaged(
                        file.path(),
                        name + " has " + steps + " entries in it, and " + first.steps + " in " + first.source.fileName()
                                + ", which may be the damaged one");
            }
        }

        private void require(boolean holds, String otherwise) {
            if (!holds) {
                throw new WorkFile.Damaged(file.path(), otherwise);
            }
        }
    }
}
