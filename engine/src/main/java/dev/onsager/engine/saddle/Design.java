package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;

/** The real matrix X of a saddle update, as its solvers use it. */
public interface Design {
    Column times(Column v);

    Column transposedTimes(Column u);

    /** Xv, and XᵀDXv for a diagonal D. */
    Column[] thereAndBack(Column weights, Column v);

    /** An upper bound on ‖X‖₂. */
    double norm();
}
