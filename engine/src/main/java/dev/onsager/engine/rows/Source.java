package dev.onsager.engine.rows;

import dev.onsager.kernels.Scratch;
import dev.onsager.kernels.Strip;

/** Writes any block of a vector on demand, such as random numbers or a user's data. */
@FunctionalInterface
public interface Source {
    void write(Scratch scratch, long first, Strip out, int count);
}
