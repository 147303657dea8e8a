package dev.onsager.cli.report;

import dev.onsager.cli.format.Histogram;
import dev.onsager.cli.report.Section.Figure;
import dev.onsager.engine.result.Distribution;
import dev.onsager.engine.result.Distribution.Atom;
import dev.onsager.engine.result.Distribution.Law;
import dev.onsager.engine.result.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each distribution's first, middle and last step, as a histogram against the predicted law. */
final class DistributionSection {
    private DistributionSection() {}

    static Section of(Result result) {
        List<Figure> figures = new ArrayList<>();
        result.distributions().forEach((name, distribution) -> {
            int last = distribution.steps() - 1;
            IntStream.of(last, last / 2, 0)
                    .distinct()
                    .filter(step -> distribution.predicted(step) != null || distribution.simulated(step) != null)
                    .forEach(step -> figures.add(figure(name, distribution, step)));
        });
        return new Section("Distributions", List.of(), figures, List.of());
    }

    private static Figure figure(String name, Distribution distribution, int step) {
        Histogram bins = Histogram.of(distribution, step);
        Curve predicted = atoms(distribution.predicted(step)), simulated = atoms(distribution.simulated(step));
        double[] edges = bins == null ? new double[0] : bins.edges();
        double[] all = Stream.of(edges, predicted.x(), simulated.x())
                .flatMapToDouble(Arrays::stream)
                .toArray();
        boolean hasAtoms = all.length > edges.length;
        LineChart chart = new LineChart(
                        name,
                        Scale.of(all, false).padded(),
                        bins == null ? "share of the entries" : hasAtoms ? "density, or an atom's share" : "density")
                .linear()
                .fromZero();
        if (bins != null && bins.simulated() != null) {
            chart.area("simulation", Style.BLUE, outline(edges, bins.simulated()));
        }
        if (bins != null && bins.predicted() != null) {
            double[] centres = IntStream.range(1, edges.length)
                    .mapToDouble(i -> (edges[i - 1] + edges[i]) / 2)
                    .toArray();
            chart.line("state evolution", Style.INK, Curve.of(centres, bins.predicted()));
        }
        chart.stems("predicted atom", Style.INK, predicted).points("simulated atom", Style.BLUE, simulated);
        return new Figure(
                "distribution-" + name + "-" + (step + 1),
                "The entries of " + name + " at step " + (step + 1) + ", without the outer tails."
                        + (hasAtoms
                                ? " An atom is a value that many entries take exactly; its height is their share."
                                : ""),
                chart);
    }

    private static Curve outline(double[] edges, double[] heights) {
        return Curve.of(
                IntStream.range(0, 2 * edges.length)
                        .mapToDouble(i -> edges[i / 2])
                        .toArray(),
                IntStream.range(0, 2 * edges.length)
                        .mapToDouble(i -> i == 0 || i > 2 * heights.length ? 0 : heights[(i - 1) / 2])
                        .toArray());
    }

    private static Curve atoms(@Nullable Law law) {
        List<Atom> atoms = law == null ? List.of() : law.atoms();
        return new Curve(
                atoms.stream().mapToDouble(Atom::value).toArray(),
                atoms.stream().mapToDouble(Atom::mass).toArray(),
                atoms.stream()
                        .mapToDouble(atom -> Objects.requireNonNullElse(atom.massSe(), 0.0))
                        .toArray());
    }
}
