package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Range;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Statistics;
import dev.onsager.kernels.Entrywise;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What one population found.
 *
 * @param scalars each scalar's value, by its node's number
 * @param observed the entries behind each mean, and in some populations those of the vectors that {@link Tails} watches
 * @param responses τ and σ for each saddle update
 * @param singular whether some Onsager term was fitted to products that are nearly dependent
 * @param statistics the numbers of each correlation and distribution
 */
record Outcome(
        double[] scalars,
        Map<Node, Entries> observed,
        Map<String, Evolution> evolution,
        Map<String, Covariance> covariance,
        List<double[]> responses,
        boolean singular,
        Map<String, double[]> statistics) {
    /** A summary of a vector's entries. */
    record Entries(double count, double mean, double meanSquare, Range range) {
        static Entries of(Statistics entries) {
            return new Entries(
                    entries.count(),
                    entries.mean(),
                    entries.meanSquare(),
                    Range.of(entries.least(), entries.greatest()));
        }

        double variance() {
            return range.isPoint() ? 0 : Math.max(0, meanSquare - mean * mean);
        }

        /** How far the most extreme entry lies from the mean. */
        double deviation() {
            return range.isPoint() ? 0 : range.reachFrom(mean);
        }

        /** The share of the entries that would carry the variance if all were as extreme: p for a Bernoulli draw. */
        double carryingShare() {
            return range.isPoint() ? 0 : Math.max(1 / count, variance() / deviation() / deviation());
        }
    }

    Entries entries(Node node) {
        return Objects.requireNonNull(observed.get(node));
    }

    double[] statistic(Operation.Track track) {
        return Objects.requireNonNull(statistics.get(track.title()));
    }

    Evolution evolution(Direction direction) {
        return Objects.requireNonNull(evolution.get(direction.name()));
    }

    Covariance covariance(Direction direction) {
        return Objects.requireNonNull(covariance.get(direction.name()));
    }

    static Covariance pooledCovariance(List<Outcome> outcomes, Direction direction) {
        return Covariance.mean(
                outcomes.stream().map(outcome -> outcome.covariance(direction)).toList());
    }

    double[] series(List<Node> values) {
        return values.stream().mapToDouble(value -> scalars[value.id()]).toArray();
    }

    /** Each scalar's value when every mean is averaged over the populations first. */
    static double[] pooledScalars(Plan plan, List<Outcome> outcomes) {
        double[] values = new double[plan.nodeCount()];
        for (Node node : plan.scalars()) {
            values[node.id()] = node.operation() instanceof Operation.Apply(Entrywise function)
                    ? function.at(node.inputs().stream()
                            .mapToDouble(input -> values[input.id()])
                            .toArray())
                    : outcomes.stream()
                            .mapToDouble(outcome -> outcome.scalars[node.id()] / outcomes.size())
                            .sum();
        }
        return values;
    }
}
