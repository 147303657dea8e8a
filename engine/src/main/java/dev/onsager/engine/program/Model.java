package dev.onsager.engine.program;

/** A method with its parameters still open. {@link Program#of} runs it once for each choice of them. */
@FunctionalInterface
public interface Model {
    /**
     * Writes the method down.
     *
     * @param program takes the parameters, draws, products and tracks
     */
    void define(ProgramBuilder program);
}
