package dev.onsager.engine.matrix;

import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/**
 * An ensemble whose law no rotation changes. Earlier products then fix the matrix in their own directions and tell
 * nothing of the others, which is what a lazy matrix and a coupling rest on.
 */
public interface Invariant extends Ensemble {
    /** Draws each product from its law given all earlier ones. */
    @FunctionalInterface
    interface Answers {
        Coordinates times(Direction direction, Coordinates operand);
    }

    /**
     * Starts a lazy matrix.
     *
     * @param gaussians gives a fresh standard Gaussian vector of a length
     * @param streams random numbers for anything else
     */
    Answers lazy(
            Scratchpad pad, HiddenRows hidden, LongFunction<Coordinates> gaussians, IntFunction<RandomStream> streams);

    /** Turns a real product into the comparison process's, and adds its Gaussian column to the coupling. */
    Coordinates coupledProduct(Coupling coupling, Coupling.Step step);
}
