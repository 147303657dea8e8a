package dev.onsager.engine.graph;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;

/** The convex function on one side of a saddle update. */
public sealed interface Side {
    /** The earlier values that the function reads. */
    List<Node> captured();

    /**
     * An entrywise function, known by its first two derivatives.
     *
     * @param kinks the points where the slope may jump, as far as they have a closed form
     * @param smooth whether the slope has no jump
     * @param intercept whether its argument is shifted by a fitted constant
     */
    record Formula(
            String name,
            Node variable,
            Node slope,
            Node curvature,
            List<Node> kinks,
            boolean smooth,
            List<Node> captured,
            boolean intercept)
            implements Side {
        public boolean quadratic() {
            return smooth && !curvature.isOpen();
        }
    }

    /** For each weight, the resolvent as a function of m and the captured vectors. */
    record Custom(DoubleFunction<BiConsumer<List<MemorySegment>, MemorySegment>> resolvent, List<Node> captured)
            implements Side {}
}
