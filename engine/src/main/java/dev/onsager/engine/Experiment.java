package dev.onsager.engine;

import dev.onsager.engine.evolution.StateEvolution;
import dev.onsager.engine.exec.Machine;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.trial.Trials;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of one plan, from the checks before it allocates to its result. */
final class Experiment {
    /** The state evolution's memory is kept for the next run if it is no more than this. */
    private static final long KEPT_BYTES = 256L << 20;

    private final Machine machine;
    private final Run run;
    private final Plan plan;
    private final Options options;
    private final @Nullable StateEvolution evolution;
    private final @Nullable Trials trials;

    Experiment(Machine machine, Run run, Plan plan, Options options) {
        this.machine = machine;
        this.run = run;
        this.plan = plan;
        this.options = options;
        trials = run == Run.PREDICT ? null : new Trials(machine, plan, run == Run.COUPLE, options);
        evolution = plan.predictable() ? new StateEvolution(machine, plan, options) : null;
    }

    Estimate estimate() {
        long limit = machine.pool().limit();
        if (evolution == null && trials == null) {
            throw new InvalidProgramException(
                    "there is no prediction for a loaded matrix with loaded vectors, since they may depend on each other; use simulate");
        }
        if (evolution != null && evolution.leastBytes() > limit) {
            throw new InsufficientMemoryException("the state evolution with " + evolution.particles()
                    + " particles needs " + MemoryPool.format(evolution.leastBytes()) + " of memory, but "
                    + MemoryPool.format(limit) + " is available; use fewer particles");
        }
        long predicting = evolution == null ? 0 : evolution.bytes();
        long simulating = trials == null ? 0 : trials.bytes();
        long peak = predicting <= KEPT_BYTES ? predicting + simulating : Math.max(predicting, simulating);
        return new Estimate(
                trials == null ? Storage.AUTO : trials.storage(),
                Math.min(peak, limit),
                evolution == null ? 0 : evolution.particles());
    }

    @Nullable
    Prediction prediction() {
        return evolution == null ? null : evolution.predict();
    }

    List<Trial> trials(@Nullable Prediction prediction, int first) {
        return trials == null ? List.of() : trials.run(prediction, first);
    }

    Result run(Map<String, Double> parameters) {
        estimate();
        long start = System.nanoTime();
        Prediction prediction = prediction();
        if (trials != null && evolution != null && evolution.bytes() > KEPT_BYTES) {
            machine.pool().freeIdle();
        }
        long predicted = System.nanoTime();
        List<Trial> done = trials(prediction, 0);
        return result(
                parameters,
                prediction,
                done,
                new Result.Seconds((predicted - start) / 1e9, (System.nanoTime() - predicted) / 1e9));
    }

    Result result(
            Map<String, Double> parameters, @Nullable Prediction prediction, List<Trial> done, Result.Seconds seconds) {
        Summary summary = new Summary(run, plan, prediction, done, options.lipschitz());
        Storage storage = trials == null ? null : trials.storage();
        return new Result(
                parameters,
                options.seed(),
                done.size(),
                storage,
                prediction,
                summary.tracks,
                summary.coupling,
                summary.bounds,
                summary.notes,
                seconds);
    }
}
