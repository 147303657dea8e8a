package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Column;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Source;
import java.util.function.IntPredicate;

/**
 * What one population knows of its earlier draws and products. Definition 1 reads it in the same way whether it holds
 * everything or has forgotten what does not matter.
 */
sealed interface Past permits WholePast, RecalledPast {
    /** Makes room on a side that is about to take operands. */
    void prepare(Particles side);

    /** The products of its own direction that a product is drawn jointly with. */
    History partners(Direction direction, Node product);

    /** Products of the opposite direction, among them all that the operand depends on. */
    History causes(Direction direction, Node product);

    /** Tells which of those {@link #causes} a debiased product's operand depends on. */
    IntPredicate dependence(Node product);

    /** A standard Gaussian column, independent of all that the latest call of {@link #partners} brought back. */
    Coordinates innovation(Particles side);

    /** Takes note of a product, which is the newest in {@code partners}. */
    void record(Direction direction, Node product, History partners);

    /** A column of mean 0 and variance 1 for a draw. */
    Column standardNormal(Node draw, Particles side);

    Source uniforms(Node draw, Particles side);

    Evolution evolution(Direction direction);

    Covariance covariance(Direction direction, Evolution evolution);

    /** Whether some Onsager term was fitted to products that are nearly dependent. */
    boolean wasSingular();
}
