package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;

/** The function φ on one side of a saddle update, bound to the vectors it depends on. */
public interface ConvexSide extends AutoCloseable {
    Rows rows();

    /**
     * Queues the x with ∇φ(x) + weight·x = m.
     *
     * @param series calls with the same number have similar arguments, so each may start from the last; 0 to 2
     */
    Column resolve(Column m, double weight, int series);

    /** Throws {@link Unsolvable} if a test finds that it is not. */
    default void requireConvex() {}

    /** Forgets the last solutions, which are no start once they have overflowed. */
    default void restart() {}

    @Override
    void close();
}
