package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.plan.Step;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of one process, and the entrywise work on them. A scalar is computed only when something needs it, so a
 * mean that is merely tracked costs no pass of its own.
 */
final class Frame {
    private final Interpretation interpretation;
    private final @Nullable Column[] vectors;
    private final @Nullable DoubleSupplier[] means;
    private final double[] scalars;

    private final boolean[] known;

    Frame(Interpretation interpretation, int nodeCount) {
        this.interpretation = interpretation;
        vectors = new Column[nodeCount];
        means = new DoubleSupplier[nodeCount];
        scalars = new double[nodeCount];

        known = new boolean[nodeCount];
    }

    Column vector(Node node) {
        return Objects.requireNonNull(vectors[node.id()]);
    }

    void set(Node node, Column column) {
        vectors[node.id()] = column;
    }

    void set(Node scalar, double value) {
        scalars[scalar.id()] = value;
        known[scalar.id()] = true;
    }

    /** Releases a vector, if it is there. */
    void free(Node node) {
        if (vectors[node.id()] != null) {
            vector(node).release();
            vectors[node.id()] = null;
        }
    }

    /** Any value as a column with its own reference. */
    Column column(Node node, Rows rows) {
        return node.isVector() ? vector(node).retain() : rows.constant(scalar(node));
    }

    void queueMean(Node mean) {
        means[mean.id()] = interpretation.mean(mean, vector(mean.input(0)));
    }

    /** Queues a spread, an entrywise function or a linear combination. */
    Column entrywise(Step step) {
        Rows rows = interpretation.rows(step.node().length());
        if (!step.terms().isEmpty()) {
            return combination(step.terms(), rows);
        }
        if (!(step.node().operation() instanceof Operation.Apply apply)) {
            return column(step.node().input(0), rows);
        }
        // Scalars first: one that runs a pass would send an argument made before it through memory.
        step.reads().stream().filter(read -> !read.isVector()).forEach(this::scalar);
        Column[] arguments = new Column[step.reads().size()];
        Arrays.setAll(arguments, i -> column(step.reads().get(i), rows));
        Column result = rows.apply(apply.function(), arguments);
        for (Column argument : arguments) {
            argument.release();
        }
        return result;
    }

    double scalar(Node node) {
        if (node.operation() instanceof Operation.Constant constant) {
            return constant.value();
        }
        if (!known[node.id()]) {
            Walk.ancestors(List.of(node), other -> !other.isVector() && !known[other.id()])
                    .forEach(this::compute);
        }
        return scalars[node.id()];
    }

    private void compute(Node node) {
        int id = node.id();
        known[id] = true;
        if (node.operation() instanceof Operation.Apply apply) {
            scalars[id] = apply.function()
                    .at(node.inputs().stream().mapToDouble(this::scalar).toArray());
        } else if (node.operation() instanceof Operation.Mean) {
            scalars[id] = Objects.requireNonNull(means[id]).getAsDouble();
            means[id] = null;
        }
    }

    private Column combination(List<Step.Term> terms, Rows rows) {
        List<Column> columns = new ArrayList<>(terms.size());
        double[] weights = new double[terms.size()];
        double constant = 0;
        for (Step.Term term : terms) {
            double weight = term.sign() * (term.weight() == null ? 1 : scalar(term.weight()));
            if (term.vector() == null) {
                constant = weight;
            } else {
                weights[columns.size()] = weight;
                columns.add(vector(term.vector()));
            }
        }
        return rows.combine(constant, columns.toArray(new Column[0]), weights);
    }
}
