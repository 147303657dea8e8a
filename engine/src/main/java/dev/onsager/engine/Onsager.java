package dev.onsager.engine;

import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.exec.SystemMemory;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Place;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.program.Origin;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Sketch;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.rows.MemoryShortage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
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
    /** The most threads of one engine. */
    public static final int MAX_THREADS = 1024;

    /** What the JVM itself takes, beside the share left to the system. */
    private static final long JVM_BYTES = 256L << 20;

    private final JobRunner runner;
    private final ReentrantLock turn = new ReentrantLock();
    private boolean closed;

    /** The parts of a run, and repeated runs, plan their program once. */
    private @Nullable Program planned;

    private @Nullable Plan lastPlan;

    private Onsager(JobRunner runner) {
        this.runner = runner;
    }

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
        if (threads < 1 || threads > MAX_THREADS) {
            throw new IllegalArgumentException("threads must lie between 1 and " + MAX_THREADS + ", not " + threads);
        }
        if (memoryBytes < 1) {
            throw new IllegalArgumentException("memory must be at least 1 byte, not " + memoryBytes);
        }
        return new Onsager(new JobRunner(threads, memoryBytes));
    }

    /** {@return the processors of the machine or container} */
    public static int availableThreads() {
        return Runtime.getRuntime().availableProcessors();
    }

    /** {@return the memory of the machine or container, less a share for the JVM and the system} */
    public static long availableMemory() {
        long total = SystemMemory.bytes();
        return total - Math.min(total / 2, total / 10 + JVM_BYTES);
    }

    /**
     * {@return the result of one of the three runs}
     *
     * @param run which one
     * @param program the program
     * @param options how to run it
     */
    public Result run(Run run, Program program, Options options) {
        return inTurn(() -> runAsFarAsItGoes(run, program, options));
    }

    private Result runAsFarAsItGoes(Run run, Program program, Options options) {
        Plan plan = begin(program, run);
        StepFailure earliest = null;
        // After a failure, what was written before it is a program of its own, and gives the partial result.
        while (true) {
            try {
                Result result = new Experiment(runner, run, program, plan, options).run();
                if (earliest == null) {
                    return result;
                }
                throw explain(program, earliest, result);
            } catch (StepFailure failure) {
                earliest = failure;
                plan = plan.before(failure.node());
            }
        }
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
        return part(run, program, options, Experiment::estimate);
    }

    /**
     * {@return the first part of a run: the state evolution, or null if the program has none} A failure that the run's
     * trials can do without is not thrown: the values that depend on it are withheld.
     *
     * @param run which run
     * @param program the program
     * @param options how to run it
     */
    public @Nullable Prediction prediction(Run run, Program program, Options options) {
        return part(run, program, options, experiment -> Optional.ofNullable(experiment.prediction()))
                .orElse(null);
    }

    /**
     * {@return the state evolution alone, or null if the program has none}
     *
     * @param program the program
     * @param options how to run it
     */
    public @Nullable Prediction prediction(Program program, Options options) {
        return prediction(Run.PREDICT, program, options);
    }

    /**
     * {@return the state evolution on a single population of {@code options.particles()}, which forgets all it can} Each
     * seed gives another population. An overflow or a NaN is not thrown, but ends the series.
     *
     * @param program the program
     * @param options how to run it
     */
    public Sketch sketch(Program program, Options options) {
        return inTurn(() -> {
            String failure = null;
            for (Plan plan = begin(program, Run.PREDICT); ; ) {
                try {
                    Sketch found = new Experiment(runner, Run.PREDICT, program, plan, options.withSigma(Sigma.NEEDED))
                            .sketch();
                    return new Sketch(found.particles(), found.seconds(), found.tracks(), failure);
                } catch (StepFailure failed) {
                    failure = explain(program, failed, null).getMessage();
                    plan = plan.before(failed.node());
                }
            }
        });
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
        return part(run, program, options, experiment -> experiment.trials(prediction, first, options.trials()));
    }

    /**
     * {@return the last part of a run, which gives the same numbers as {@link #run} and no times}
     *
     * @param run which run
     * @param program the program
     * @param prediction what {@link #prediction} gave
     * @param trials all trials, in order; they are read once, and not kept
     * @param options how it was run
     */
    public Result summarise(
            Run run, Program program, @Nullable Prediction prediction, Iterable<Trial> trials, Options options) {
        return part(run, program, options, experiment -> experiment.summarise(prediction, trials));
    }

    /** {@return the off-heap memory that this engine holds now for vectors and matrices, in use or kept for reuse} */
    public long heldBytes() {
        return runner.pool().held();
    }

    /** Stops the threads and frees the memory. */
    @Override
    public void close() {
        turn.lock();
        try {
            if (!closed) {
                closed = true;
                runner.close();
            }
        } finally {
            turn.unlock();
        }
    }

    private <T> T part(Run run, Program program, Options options, Function<Experiment, T> action) {
        return inTurn(() -> {
            try {
                return action.apply(new Experiment(runner, run, program, begin(program, run), options));
            } catch (StepFailure failure) {
                throw explain(program, failure, null);
            }
        });
    }

    /** Unlike a monitor, this lock lets a caller be cancelled while it waits. */
    private <T> T inTurn(Supplier<T> action) {
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("cancelled");
        }
        try {
            return action.get();
        } catch (MemoryShortage shortage) {
            throw new InsufficientMemoryException(String.valueOf(shortage.getMessage()));
        } finally {
            turn.unlock();
        }
    }

    private Plan begin(Program program, Run run) {
        if (closed) {
            throw new IllegalStateException("this engine is closed");
        }
        runner.pool().beginRun();
        boolean forTrials = run != Run.PREDICT;
        if (lastPlan == null || !program.equals(planned) || (forTrials && !lastPlan.isForTrials())) {
            List<Node> nodes = Graph.of(program).nodes();
            lastPlan = forTrials ? new Plan(nodes) : Plan.forPrediction(nodes);
            planned = program;
        }
        return lastPlan;
    }

    private static NumericalFailure explain(Program program, StepFailure failure, @Nullable Result before) {
        Place place = Graph.of(program).placeOf(failure.node());
        return new NumericalFailure(
                new Origin(place.line(), place.column(), place.step()), String.valueOf(failure.getMessage()), before);
    }
}
