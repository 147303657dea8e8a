package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;

/** A numerical failure, with the operation at which it began. */
public final class StepFailure extends RuntimeException {
    private final transient Node node;
    private final String problem;

    StepFailure(Node node, String problem) {
        super(problem, null, false, false);
        this.node = node;
        this.problem = problem;
    }

    public Node node() {
        return node;
    }

    public String problem() {
        return problem;
    }
}
