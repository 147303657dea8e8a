package dev.onsager.cli.report;

import dev.onsager.cli.report.Section.Figure;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.gamma.InverseErfc;

/** The charts of the comparison process itself: its covariance Σ, and how Gaussian its columns Z are. */
final class GaussianSection {
    /** A correlation below this is rounding, which must not decide the colour scale. */
    private static final double ROUNDING = 1e-10;

    private static final double QUANTILE_SPACING = 0.08;

    private GaussianSection() {}

    static Section of(Result result, ZSample z) {
        List<Figure> figures = new ArrayList<>();
        Prediction prediction = result.prediction();
        if (prediction != null) {
            prediction.evolution().forEach((name, evolution) -> {
                if (evolution.steps() > 0 && evolution.hasSigma()) {
                    figures.add(covariance(name, evolution));
                }
            });
        }
        z.sorted().forEach((name, entries) -> figures.add(quantiles(name, entries)));
        return new Section("The Gaussian process", List.of(), figures, List.of());
    }

    /** Sample against normal quantiles, at about evenly spaced positions, so that both tails keep all their points. */
    static Curve quantilePairs(double[] sorted) {
        double[] normal = new double[sorted.length];
        double[] sample = new double[sorted.length];
        int kept = 0;
        for (int i = 0; i < sorted.length; i++) {
            double quantile = -Math.sqrt(2) * InverseErfc.value((2 * i + 1.0) / sorted.length);
            if (kept == 0 || quantile - normal[kept - 1] >= QUANTILE_SPACING) {
                normal[kept] = quantile;
                sample[kept++] = sorted[i];
            }
        }
        return Curve.of(Arrays.copyOf(normal, kept), Arrays.copyOf(sample, kept));
    }

    private static Figure quantiles(String name, double[] sorted) {
        Curve pairs = quantilePairs(sorted);
        double[] ends = {pairs.x()[0], pairs.x()[pairs.size() - 1]};
        LineChart chart = new LineChart(
                        "quantile of N(0, 1)", Scale.of(ends, false).padded(), "quantile of Z")
                .dashes("", Style.INK, Curve.of(ends, ends))
                .points("", Style.BLUE, pairs);
        String caption = "Q–Q plot of " + sorted.length + " entries of Z for " + name + ", from the first trial."
                + " The coupling makes them independent N(0, 1), so they should follow the diagonal.";
        return new Figure("qq-" + name, caption, chart);
    }

    private static Figure covariance(String name, Evolution evolution) {
        int[] shown = HeatMap.shownSteps(evolution.steps());
        double[][] sigma = evolution.sigma();
        double[][] values = new double[shown.length][shown.length];
        for (int i = 0; i < shown.length; i++) {
            int s = shown[i];
            for (int j = 0; j < shown.length; j++) {
                int t = shown[j];
                double size = Math.sqrt(sigma[s][s]) * Math.sqrt(sigma[t][t]);
                values[i][j] = Math.abs(sigma[s][t]) < ROUNDING * size ? 0 : sigma[s][t];
            }
        }
        HeatMap map = HeatMap.bySteps("product", evolution.steps(), "Σ(s, t)", values, HeatMap.coloursFor(values));
        String caption = "Σ for " + name + ": the covariance between the Gaussian parts of its products."
                + (shown.length == sigma.length ? "" : " One product in " + (shown[1] - shown[0]) + " is shown.");
        return new Figure("sigma-" + name, caption, map);
    }
}
