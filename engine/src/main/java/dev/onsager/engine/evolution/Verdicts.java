package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.result.PredictedStatistic;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.statistic.Recorder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to say of each tracked scalar: its value and its error, or why it has none.
 *
 * @param ridged the survey with the ridge, if b needed one; otherwise the same one. The ridge blurs small distances,
 *     but steadies the memory terms of plain products, so each value comes from the survey in which it is more precise
 *
 */
record Verdicts(Survey survey, Survey ridged, Tails tails, Fluctuations fluctuations) {
    PredictedTrack track(List<Node> nodes) {
        Survey.Series plain = survey.estimate(outcome -> outcome.series(nodes));
        Survey.Series steadied = ridged.estimate(outcome -> outcome.series(nodes));
        int steps = nodes.size(), known = 0;
        double[] values = new double[steps], se = new double[steps], sizes = new double[steps];
        boolean[] atFloor = new boolean[steps];
        String doubt = null;
        for (; known < steps; known++) {
            Node node = nodes.get(known);
            Survey.Series best = steadied.se()[known] < plain.se()[known] / 2 ? steadied : plain;
            values[known] = best.values()[known];
            atFloor[known] = best.atFloor()[known];
            se[known] = Math.hypot(Math.max(best.se()[known], atFloor[known] ? values[known] : 0), allowance(node));
            sizes[known] = fluctuations.size(node);

            doubt = doubt(node, Double.isFinite(values[known]) && !Double.isFinite(se[known]));
            if (doubt != null) {
                break;
            }
        }
        return new PredictedTrack(
                Arrays.copyOf(values, known),
                Arrays.copyOf(se, known),
                Arrays.copyOf(sizes, known),
                Arrays.copyOf(atFloor, known),
                doubt == null ? null : new PredictedTrack.Withheld(known + 1, steps, doubt));
    }

    /** A correlation or a distribution is withheld from the first step at which one of its witnesses would be. */
    PredictedStatistic statistic(List<Operation.Track> steps) {
        Operation.Track first = steps.getFirst();
        Function<Outcome, double[]> numbers =
                outcome -> Objects.requireNonNull(outcome.statistics().get(first.title()));
        Survey.Series plain = survey.estimate(numbers), steadied = ridged.estimate(numbers);
        Survey.Series best =
                Arrays.stream(steadied.se()).sum() < Arrays.stream(plain.se()).sum() / 2 ? steadied : plain;
        int known = 0;
        String doubt = null;
        for (; known < steps.size(); known++) {
            boolean lacksError = !Arrays.stream(
                            best.se(), Recorder.size(first.kind(), known), Recorder.size(first.kind(), known + 1))
                    .allMatch(Double::isFinite);
            doubt = steps.get(known).witnesses().stream()
                    .map(witness -> doubt(witness, lacksError))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            if (doubt != null) {
                break;
            }
        }
        double[] se = Arrays.copyOf(best.se(), Recorder.size(first.kind(), known));
        if (first.kind() == Operation.Track.Kind.CORRELATION) {
            addAllowances(steps.subList(0, known), se);
        }
        return new PredictedStatistic(
                Arrays.copyOf(best.values(), se.length),
                se,
                doubt == null ? null : new PredictedTrack.Withheld(known + 1, steps.size(), doubt));
    }

    /** By Cauchy and Schwarz, the rows that two mean squares may be missing bound what their product is missing. */
    private void addAllowances(List<Operation.Track> steps, double[] se) {
        double[] ofSquares = steps.stream()
                .mapToDouble(step -> allowance(step.witnesses().getFirst()))
                .toArray();
        for (int t = 0, next = 0; t < ofSquares.length; t++) {
            for (int s = 0; s <= t; s++, next++) {
                se[next] = Math.hypot(se[next], Math.sqrt(ofSquares[s] * ofSquares[t]));
            }
        }
    }

    private double allowance(Node scalar) {
        return tails.allowance(scalar) + fluctuations.allowance(scalar);
    }

    private @Nullable String doubt(Node node, boolean lacksError) {
        String doubt = tails.doubt(node);
        doubt = doubt == null ? fluctuations.doubt(node) : doubt;
        return doubt == null && lacksError
                ? node.place()
                        .describe(node.describe()
                                + " is not finite on smaller populations, so its error is unknown. Use more particles")
                : doubt;
    }
}
