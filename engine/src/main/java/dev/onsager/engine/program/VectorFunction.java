package dev.onsager.engine.program;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A function of whole vectors, such as a denoiser that looks at neighbouring entries. It works on the engine's own
 * off-heap doubles, must depend on its arguments alone, and may be called from several threads at once.
 */
@FunctionalInterface
public interface VectorFunction {
    /**
     * Computes the function.
     *
     * @param arguments read-only, and valid during the call
     * @param out the result; every entry must be written
     */
    void apply(List<MemorySegment> arguments, MemorySegment out);
}
