package dev.onsager.study;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Trial;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Does a sweep's tasks, one at a time, wherever a {@link Placement} puts them. It keeps its memory between them. */
public final class Worker implements AutoCloseable {
    private record Point(
            int number, Program program, @Nullable Prediction prediction) {}

    private final Family family;
    private final Run run;
    private final Options options;
    private final Onsager engine;
    private @Nullable Point latest;

    /**
     * Starts an engine.
     *
     * @param job the sweep
     * @param threads the most threads to use
     * @param memoryBytes the most off-heap memory to use
     */
    public Worker(Job job, int threads, long memoryBytes) {
        family = job.family();
        run = job.run();
        options = job.options();
        engine = Onsager.open(threads, memoryBytes);
    }

    /**
     * {@return the task's outcome, ready to be saved} A divergence is an outcome too.
     *
     * @param task the work
     */
    public byte[] run(Task task) {
        return (task.isPrediction() ? predict(task) : trials(task)).encode();
    }

    private Outcome predict(Task task) {
        Program program = family.at(task.parameters);
        try {
            Prediction prediction = engine.prediction(run, program, options);
            latest = new Point(task.point, program, prediction);
            return new Outcome(prediction, List.of(), null);
        } catch (NumericalFailure failure) {
            return new Outcome(null, List.of(), "prediction: " + failure.getMessage());
        }
    }

    private Outcome trials(Task task) {
        if (latest == null || latest.number != task.point) {
            latest = new Point(
                    task.point,
                    family.at(task.parameters),
                    Outcome.decode(task.prediction).prediction());
        }
        List<Trial> done = new ArrayList<>();
        int batch = task.count;
        while (done.size() < task.count) {
            int next = task.first + done.size();
            try {
                done.addAll(engine.trials(run, latest.program, latest.prediction, next, options.withTrials(batch)));
            } catch (NumericalFailure failure) {
                if (batch == 1) {
                    return new Outcome(null, done, "trial " + next + ": " + failure.getMessage());
                }
                // The failure on record must be the first trial's to fail, however the trials were grouped.
                batch = 1;
            }
        }
        return new Outcome(null, done, null);
    }

    /** Stops the threads and frees the memory. */
    @Override
    public void close() {
        engine.close();
    }
}
