package dev.onsager.engine;

import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Trial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs programs. An instance holds threads and off-heap memory, reuses them from run to run, and frees them when
 * closed. Calls on one instance take turns. Interrupting the calling thread cancels a run promptly with a
 * {@link java.util.concurrent.CancellationException}.
 *
 * <p>Runs throw {@link dev.onsager.engine.program.InvalidProgramException}, {@link InsufficientMemoryException} and
 * {@link NumericalFailure}.
 */
public final class Onsager implements AutoCloseable {
    private Onsager() {}

    /** {@return an engine with the threads and memory of the machine or container} */
    public static Onsager open() {
        return open(availableThreads(), availableMemory());
    }

    /**
     * {@return an engine with limited resources, which change no result}
     *
     * @param threads the most threads to use
     * @param memoryBytes the most off-heap memory to use
     */
    public static Onsager open(int threads, long memoryBytes) {
        throw new UnsupportedOperationException();
    }

    /** {@return the processors of the machine or container} */
    public static int availableThreads() {
        return Runtime.getRuntime().availableProcessors();
    }

    /** {@return the memory of the machine or container, less a share for the JVM and the system} */
    public static long availableMemory() {
        throw new UnsupportedOperationException();
    }

    /**
     * {@return the result of one of the three runs}
     *
     * @param run which one
     * @param program the program
     * @param options how to run it
     */
    public Result run(Run run, Program program, Options options) {
        throw new UnsupportedOperationException();
    }

    /**
     * {@return the state evolution}
     *
     * @param program the program
     * @param options how to run it
     */
    public Result predict(Program program, Options options) {
        return run(Run.PREDICT, program, options);
    }

    /**
     * {@return the method on random matrices, beside its prediction}
     *
     * @param program the program
     * @param options how to run it
     */
    public Result simulate(Program program, Options options) {
        return run(Run.SIMULATE, program, options);
    }

    /**
     * {@return a simulation, with its distance from the coupled comparison process}
     *
     * @param program the program
     * @param options how to run it
     */
    public Result couple(Program program, Options options) {
        return run(Run.COUPLE, program, options);
    }

    /**
     * {@return what a run would use} It allocates nothing, and refuses whatever {@link #run} would refuse at the start.
     *
     * @param run which run
     * @param program the program
     * @param options how to run it
     */
    public Estimate estimate(Run run, Program program, Options options) {
        throw new UnsupportedOperationException();
    }

    /**
     * {@return the first part of a run: the state evolution, or null if the program has none}
     *
     * @param program the program
     * @param options how to run it
     */
    public @Nullable Prediction prediction(Program program, Options options) {
        throw new UnsupportedOperationException();
    }

    /**
     * {@return the second part of a run: {@code options.trials()} trials, numbered from {@code first}}
     *
     * @param run simulate or couple
     * @param program the program
     * @param prediction what {@link #prediction} gave
     * @param first the number of the first trial
     * @param options how to run it
     */
    public List<Trial> trials(Run run, Program program, @Nullable Prediction prediction, int first, Options options) {
        throw new UnsupportedOperationException();
    }

    /**
     * {@return the last part of a run, which gives the same numbers as {@link #run} and no times}
     *
     * @param run which run
     * @param program the program
     * @param prediction what {@link #prediction} gave
     * @param trials all trials, in order
     * @param options how it was run
     */
    public Result summarise(
            Run run, Program program, @Nullable Prediction prediction, List<Trial> trials, Options options) {
        throw new UnsupportedOperationException();
    }

    /** Stops the threads and frees the memory. */
    @Override
    public void close() {}
}
