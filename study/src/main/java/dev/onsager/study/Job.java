package dev.onsager.study;

import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.Sigma;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Storage;
import dev.onsager.script.Script;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all the tasks of a sweep have in common. A {@link Placement} gives it to each {@link Worker}. */
public final class Job {
    private final Family family;
    private final Run run;
    private final Options options;

    Job(Family family, Run run, Options options) {
        this.family = family;
        this.run = run;
        // A sweep keeps no Σ, so how much of it to compute is no part of the study.
        this.options = options.withSigma(Sigma.AUTO).withProgress((_, _) -> {});
    }

    /** {@return the off-heap memory of the program's data, which every process that runs its tasks holds once} */
    public long dataBytes() {
        return family.script().map(Script::loadedBytes).orElse(0L);
    }

    /**
     * {@return copies of the data files that workers need, under the names that the program gives them}
     *
     * @param newFile gives a path at which nothing is, once for each file
     */
    public Map<String, Path> copyData(Supplier<Path> newFile) {
        return family.script().map(script -> script.copyLoadedData(newFile)).orElse(Map.of());
    }

    /**
     * {@return this job in a form that can be sent to another process, without its data files}
     *
     * @throws StudyException if its model is neither a script nor serializable
     */
    public Packed pack() {
        if (!(family.model() instanceof Script || family.model() instanceof Serializable)) {
            throw new StudyException("the model " + family.identity() + " cannot be sent to a cluster; make it"
                    + " serializable, for instance with the cast (Model & Serializable)");
        }
        return new Packed(this);
    }

    Family family() {
        return family;
    }

    Run run() {
        return run;
    }

    Options options() {
        return options;
    }

    /** The options that a worker needs, which are not serializable themselves. */
    record Settings(
            int trials,
            long seed,
            Storage storage,
            long particles,
            @Nullable Lipschitz lipschitz,
            @Nullable Map<String, Evolution> comparison) {}

    /** A job on its way. */
    public static final class Packed implements Serializable {
        private final String text;
        private final @Nullable Model model;
        private final Map<String, Double> fixed;
        private final Run run;
        private final byte[] settings;

        private Packed(Job job) {
            boolean isText = job.family.model() instanceof Script;
            text = job.family.model() instanceof Script script ? script.text() : job.family.identity();
            model = isText ? null : job.family.model();
            fixed = job.family.fixed();
            run = job.run;
            Options o = job.options;
            settings = Json.MAPPER.writeValueAsBytes(
                    new Settings(o.trials(), o.seed(), o.storage(), o.particles(), o.lipschitz(), o.comparison()));
        }

        /**
         * {@return the job at its destination}
         *
         * @param locate gives the copy of each of {@link Job#copyData}
         */
        public Unpacked unpack(Function<String, Path> locate) {
            Family family = model == null
                    ? Family.of(Script.parse(text, Path.of("")).withData(locate))
                    : Family.of(text, model);
            Settings s = Json.MAPPER.readValue(settings, Settings.class);
            return new Unpacked(new Job(
                    family.with(fixed),
                    run,
                    Options.DEFAULT
                            .withTrials(s.trials)
                            .withSeed(s.seed)
                            .withStorage(s.storage)
                            .withParticles(s.particles)
                            .withLipschitz(s.lipschitz)
                            .withComparison(s.comparison)));
        }
    }

    /** A job at its destination. All its workers share one copy of the data. */
    public static final class Unpacked implements AutoCloseable {
        private final Job job;

        private Unpacked(Job job) {
            this.job = job;
        }

        /** {@return what a {@link Worker} takes} */
        public Job job() {
            return job;
        }

        /** Frees the data. Close the workers first. */
        @Override
        public void close() {
            job.family.script().ifPresent(Script::close);
        }
    }
}
