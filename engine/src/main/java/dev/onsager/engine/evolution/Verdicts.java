package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.result.PredictedTrack;
import java.util.Arrays;
import java.util.List;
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
            se[known] = Math.hypot(
                    Math.max(best.se()[known], atFloor[known] ? values[known] : 0),
                    tails.allowance(node) + fluctuations.allowance(node));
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
