package dev.onsager.engine.graph;

/**
 * The base of {@code Program}. It lets the engine reach a program's graph, by {@link Graph#of}, and keeps users from
 * it.
 */
public abstract class Traced {
    final Graph graph;

    protected Traced(Graph graph) {
        this.graph = graph;
    }
}
