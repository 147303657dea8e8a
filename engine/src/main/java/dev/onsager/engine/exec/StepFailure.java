package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;

/** A numerical failure, with the operation at which it began. */
public final class StepFailure extends RuntimeException {
    private final transient Node node;

    public StepFailure(Node node, String problem) {
        super(problem, null, false, false);
        this.node = node;
    }

    public Node node() {
        return node;
    }
}
