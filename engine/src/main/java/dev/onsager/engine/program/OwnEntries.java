package dev.onsager.engine.program;

import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.matrix.EntryLaw;
import dev.onsager.engine.matrix.EntryMoments;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;

/** Turns a caller's function into the law of a matrix's entries, and checks that law. */
record OwnEntries(EntryLaw law, double variance, double varianceError) {
    /** The most operations in the function. */
    private static final int MAX_TERMS = 200;

    /** A variance that is uncertain by more than this share may well be infinite. */
    private static final double PRECISION = 1e-2;

    /** A mean μ adds a spike of μ√n, which for this share of the entries' size is nothing at any n that can be run. */
    private static final double NO_MEAN = 1e-8;

    static OwnEntries of(Graph graph, LongFunction<Expr> entries, long length) {
        int start = graph.nodes().size();
        Node root = entries.apply(length).in(graph);
        if (root.length() != length) {
            throw graph.mistake("the function for the entries must return a vector of the length that it is given");
        }
        EntryLaw law = new EntryLaw(terms(graph, root, start));
        EntryMoments.Moments moments = EntryMoments.of(law);
        if (!Double.isFinite(moments.meanSquare()) || !(moments.squareError() <= PRECISION * moments.meanSquare())) {
            throw graph.mistake(
                    "the variance of these entries is infinite or undefined, or their tails are too heavy to find it;"
                            + " bound them with clip");
        }
        if (Math.abs(moments.mean()) > NO_MEAN * Math.sqrt(moments.meanSquare()) + 5 * moments.meanError()) {
            throw graph.mistake("these entries have the mean " + (float) moments.mean()
                    + ", which would add a spike that grows with the size; subtract it, and add any spike with outer");
        }
        return new OwnEntries(
                law,
                moments.meanSquare(),
                moments.meanSquare() == 0 ? 0 : moments.squareError() / moments.meanSquare());
    }

    private static List<EntryLaw.Term> terms(Graph graph, Node root, int start) {
        List<EntryLaw.Term> terms = new ArrayList<>();
        Map<Node, Integer> places = new HashMap<>();
        for (Node node : Walk.ancestors(List.of(root), _ -> true)) {
            List<Integer> inputs = node.inputs().stream()
                    .map(input -> Objects.requireNonNull(places.get(input)))
                    .toList();
            switch (node.operation()) {
                case Operation.Constant(double value) -> terms.add(new EntryLaw.Constant(value));
                case Operation.Spread _ -> terms.add(terms.get(inputs.getFirst()));
                case Operation.Apply(Entrywise function) -> terms.add(new EntryLaw.Apply(function, inputs));
                case Operation.Draw draw
                when node.id() >= start -> {
                    terms.add(new EntryLaw.Draw(draw.law() == Law.NORMAL));
                    if (draw.law() == Law.BERNOULLI) {
                        terms.add(new EntryLaw.Constant(draw.probability()));
                        terms.add(new EntryLaw.Apply(Entrywise.LESS, List.of(terms.size() - 2, terms.size() - 1)));
                    }
                }
                default ->
                    throw graph.mistake("the entries must be independent, so their function may use only its own draws,"
                            + " plain numbers and entrywise functions");
            }
            if (terms.size() > MAX_TERMS) {
                throw graph.mistake("the function for the entries may have up to " + MAX_TERMS + " operations");
            }
            places.put(node, terms.size() - 1);
        }
        return terms;
    }
}
