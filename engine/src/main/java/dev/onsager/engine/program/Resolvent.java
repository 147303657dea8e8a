package dev.onsager.engine.program;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * One side of a saddle update, given by the inverse of ∇φ + weight·I for a convex φ. It need not be separable. The
 * rules of {@link VectorFunction} hold for it.
 */
@FunctionalInterface
public interface Resolvent {
    /**
     * Finds the x with ∇φ(x) + weight·x = m.
     *
     * @param m the right-hand side, read-only
     * @param weight at least 0
     * @param history the vectors that φ depends on, read-only
     * @param out x; every entry must be written
     */
    void solve(MemorySegment m, double weight, List<MemorySegment> history, MemorySegment out);
}
