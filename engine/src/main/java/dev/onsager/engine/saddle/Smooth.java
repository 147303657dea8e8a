package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;

/** A convex function of a vector, entry by entry, with a continuous slope. */
interface Smooth {
    Rows rows();

    Column slope(Column point);

    /** The slope and the curvature. */
    Column[] derivatives(Column point);
}
