package dev.onsager.engine.graph;

/** The base of {@code Program}, whose graph the engine reaches by {@link Graph#of} and users cannot. */
public abstract class Traced {
    final Graph graph;

    protected Traced(Graph graph) {
        this.graph = graph;
    }
}
