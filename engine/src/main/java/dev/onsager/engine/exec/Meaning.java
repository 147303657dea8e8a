package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Source;
import dev.onsager.engine.saddle.ConvexSide;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleSupplier;

/**
 * What draws and products are in one kind of run; the executor does the rest alike for all. Arguments stay the caller's,
 * and results come with one reference.
 */
public interface Meaning {
    /** 1, or 2 when the comparison process runs in lockstep with the method. */
    int lanes();

    /** Where vectors of this true length live. A population has another number of rows. */
    Rows rows(long length);

    Column draw(Operation.Draw draw, long length);

    Source loaded(MemorySegment entries);

    /** One result for each lane's operand. */
    Column[] product(Direction direction, Column[] operands);

    /** The u and the v of a saddle update. */
    Column[] saddle(Direction direction, ConvexSide rowSide, ConvexSide columnSide);

    /** The promised mean of a vector. */
    DoubleSupplier mean(Node mean, Column vector);

    /** Whether a tracked scalar that is not finite ends the run. */
    boolean checksTrackedScalars();

    /** Sees each vector of the first lane. */
    default void observe(Node vector, Column entries) {}

    /** Sees a tracked vector in each lane. */
    void track(Node track, Column[] values);
}
