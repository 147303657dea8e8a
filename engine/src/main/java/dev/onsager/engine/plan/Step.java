package dev.onsager.engine.plan;

import dev.onsager.engine.graph.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node to compute, or a batch of products that share a pass over their matrix.
 *
 * @param results those nodes
 * @param terms the linear combination that stands for it and for the nodes fused into it; empty for other operations
 * @param reads the values it needs
 * @param frees the vectors that nothing after it reads
 */
public record Step(List<Node> results, List<Term> terms, List<Node> reads, List<Node> frees) {
    public Node node() {
        return results.getFirst();
    }

    /** sign·weight·vector, where a missing factor is 1. */
    public record Term(
            double sign, @Nullable Node weight, @Nullable Node vector) {}
}
