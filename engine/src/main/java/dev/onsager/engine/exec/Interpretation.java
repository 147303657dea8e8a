package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.kernels.Source;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What draws and products are in one kind of run; the executor does the rest alike for all. Arguments stay the
 * caller's, and results come with one reference.
 */
public interface Interpretation {
    /** 1, or 2 when the comparison process runs in lockstep with the method. */
    int processes();

    /** Where vectors of this true length live. A population has another number of rows. */
    Rows rows(long length);

    Column draw(Node node, Operation.Draw draw);

    Source loaded(MemorySegment entries);

    /**
     * For each product of a batch, a result in each process. This takes over the operands' references.
     *
     * @param scalars the first process's, for measured Onsager terms
     */
    List<Column[]> products(List<Node> products, List<Column[]> operands, ToDoubleFunction<Node> scalars);

    /** The u and the v of a saddle update. */
    Column[] saddle(Node node, Direction direction, ConvexSide rowSide, ConvexSide columnSide);

    /** The promised mean of a vector. */
    DoubleSupplier mean(Node mean, Column vector);

    /** Whether a tracked scalar that is not finite ends the run. */
    default boolean checksTrackedScalars() {
        return true;
    }

    /** Sees each vector, in each process. */
    default void observe(Node vector, Column[] entries) {}

    /** Sees a tracked vector in each process, and promises a sum of squares that is finite only if they all are. */
    default Dot track(Operation.Track track, Column[] values) {
        return values[0].rows().dot(values[0], values[0]);
    }

    /** A plan to run first, with the same draws and matrices. */
    default @Nullable Plan prelude() {
        return null;
    }

    /** Hears that plan's scalar series, once it has run. */
    default void endPrelude(Map<String, double[]> scalars) {}
}
