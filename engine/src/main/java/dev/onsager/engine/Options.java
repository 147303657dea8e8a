package dev.onsager.engine;

import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Storage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run a program. Start from {@link #DEFAULT}.
 *
 * @param trials independent draws of all matrices and vectors
 * @param seed with a trial's index, fixes every bit, whatever the threads and memory
 * @param storage how random matrices are held
 * @param particles particles for each vector length, over all populations; 0 chooses from the program
 * @param sigma how much of Σ to compute
 * @param lipschitz constants for the upper bounds
 * @param comparison for each direction, a Σ and a b to couple to in place of the program's own; the drift stays
 * @param compared a program with the same matrices, whose whole comparison process is coupled to, drift included
 * @param arrays takes the arrays of trial 0
 * @param progress hears how far the run has come
 */
public record Options(
        int trials,
        long seed,
        Storage storage,
        long particles,
        Sigma sigma,
        @Nullable Lipschitz lipschitz,
        @Nullable Map<String, Evolution> comparison,
        @Nullable Program compared,
        @Nullable ArraySink arrays,
        Progress progress) {
    /** The most trials in one run. */
    public static final int MAX_TRIALS = 10_000_000;

    /** The most particles. */
    public static final long MAX_PARTICLES = 1L << 32;

    /** One trial with seed 1, and everything else chosen from the program. */
    public static final Options DEFAULT =
            new Options(1, 1, Storage.AUTO, 0, Sigma.AUTO, null, null, null, null, (phase, fraction) -> {});

    /** Checks the counts. */
    public Options {
        if (trials < 1 || trials > MAX_TRIALS) {
            throw new IllegalArgumentException("trials must lie between 1 and " + MAX_TRIALS + ", not " + trials);
        }
        if (comparison != null && compared != null) {
            throw new IllegalArgumentException("give a comparison process or a compared program, not both");
        }
        if (particles < 0 || particles > MAX_PARTICLES) {
            throw new IllegalArgumentException(
                    "particles must lie between 1 and " + MAX_PARTICLES + ", not " + particles);
        }
    }

    /**
     * {@return a copy with another value of {@code trials}}
     *
     * @param value the new value
     */
    public Options withTrials(int value) {
        return new Options(value, seed, storage, particles, sigma, lipschitz, comparison, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code seed}}
     *
     * @param value the new value
     */
    public Options withSeed(long value) {
        return new Options(trials, value, storage, particles, sigma, lipschitz, comparison, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code storage}}
     *
     * @param value the new value
     */
    public Options withStorage(Storage value) {
        return new Options(trials, seed, value, particles, sigma, lipschitz, comparison, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code particles}}
     *
     * @param value the new value
     */
    public Options withParticles(long value) {
        return new Options(trials, seed, storage, value, sigma, lipschitz, comparison, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code sigma}}
     *
     * @param value the new value
     */
    public Options withSigma(Sigma value) {
        return new Options(trials, seed, storage, particles, value, lipschitz, comparison, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code lipschitz}}
     *
     * @param value the new value
     */
    public Options withLipschitz(@Nullable Lipschitz value) {
        return new Options(trials, seed, storage, particles, sigma, value, comparison, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code comparison}}
     *
     * @param value the new value
     */
    public Options withComparison(@Nullable Map<String, Evolution> value) {
        return new Options(trials, seed, storage, particles, sigma, lipschitz, value, compared, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code compared}}
     *
     * @param value the new value
     */
    public Options withCompared(@Nullable Program value) {
        return new Options(trials, seed, storage, particles, sigma, lipschitz, comparison, value, arrays, progress);
    }

    /**
     * {@return a copy with another value of {@code arrays}}
     *
     * @param value the new value
     */
    public Options withArrays(@Nullable ArraySink value) {
        return new Options(trials, seed, storage, particles, sigma, lipschitz, comparison, compared, value, progress);
    }

    /**
     * {@return a copy with another value of {@code progress}}
     *
     * @param value the new value
     */
    public Options withProgress(Progress value) {
        return new Options(trials, seed, storage, particles, sigma, lipschitz, comparison, compared, arrays, value);
    }
}
