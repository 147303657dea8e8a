package dev.onsager.engine;

import dev.onsager.engine.result.Storage;

/**
 * What a run will use, known before it allocates.
 *
 * @param storage how the matrices will be held; {@code AUTO} for a prediction, which holds none
 * @param bytes the peak of off-heap memory, if no operand depends on earlier ones
 * @param particles the particles for each vector length; 0 if the program has no prediction
 */
public record Estimate(Storage storage, long bytes, long particles) {}
