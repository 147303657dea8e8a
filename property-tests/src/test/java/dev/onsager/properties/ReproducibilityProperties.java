package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ReproducibilityProperties extends Generated {
    @Property(tries = 20, seed = Runs.SEED)
    void storedAndStreamedGiveTheSameBits(
            @ForAll("any") Method method,
            @ForAll @IntRange(min = 12, max = 700) int n,
            @ForAll boolean rectangular,
            @ForAll long seed) {
        Program program = rectangular ? method.onGaussian(n, 150) : method.onGoe(n);
        assertSameNumbers(
                Runs.ENGINE.couple(program, Runs.options(Storage.STREAMED, seed).withTrials(2)),
                Runs.ENGINE.couple(program, Runs.options(Storage.STORED, seed).withTrials(2)));
    }

    @Property(tries = 8, seed = Runs.SEED)
    void threadsAndMemoryChangeNoBit(
            @ForAll("any") Method method,
            @ForAll Storage storage,
            @ForAll boolean rectangular,
            @ForAll @IntRange(min = 1, max = 5) int trials,
            @ForAll long seed) {
        int n = storage == Storage.LAZY || storage == Storage.AUTO ? 40_001 : 601;
        Program program = rectangular ? method.onGaussian(n, n / 2) : method.onGoe(n);
        Options options = Runs.options(storage, seed).withTrials(trials).withParticles(1 << 14);
        Result expected = Runs.ENGINE.couple(program, options);
        for (int threads : new int[] {1, 3}) {
            try (Onsager other = Onsager.open(threads, 1L << 30)) {
                assertSameNumbers(other.couple(program, options), expected);
            }
        }
        try (Onsager tight = Onsager.open(2, leastMemory(program, options))) {
            assertSameNumbers(tight.couple(program, options), expected);
        }
    }

    @Property(tries = 10, seed = Runs.SEED)
    void aTrialDependsOnItsSeedAndIndexAlone(
            @ForAll("lipschitz") Method method, @ForAll("storage") Storage storage, @ForAll long seed) {
        Program program = method.onGoe(50);
        Options options = Runs.options(storage, seed);
        Prediction prediction = Runs.ENGINE.prediction(program, options);
        List<Trial> all = Runs.ENGINE.trials(Run.COUPLE, program, prediction, 0, options.withTrials(4));
        Trial alone =
                Runs.ENGINE.trials(Run.COUPLE, program, prediction, 2, options).getFirst();
        Trial reseeded = Runs.ENGINE
                .trials(Run.COUPLE, program, prediction, 2, options.withSeed(seed + 1))
                .getFirst();
        assertThat(alone).usingRecursiveComparison().isEqualTo(all.get(2));
        assertThat(Stream.concat(all.stream(), Stream.of(reseeded))
                        .map(trial -> trial.scalars().get("square")[0]))
                .doesNotHaveDuplicates();
    }

    /** Kolmogorov and Smirnov's two-sample test, at a false-alarm rate of 10⁻⁵ a case. */
    @Property(tries = 6, seed = Runs.SEED)
    void lazyAndStoredGiveTheSameLawOfTheCouplingError(
            @ForAll("lipschitz") Method method,
            @ForAll @IntRange(min = 12, max = 30) int n,
            @ForAll boolean rectangular,
            @ForAll long seed) {
        int trials = 2000;
        Program program = rectangular ? method.onGaussian(n, 15) : method.onGoe(n);
        Prediction prediction = Runs.ENGINE.prediction(program, Runs.options(Storage.AUTO, seed));
        double[] lazy = sortedErrors(
                program, prediction, Runs.options(Storage.LAZY, seed).withTrials(trials));
        double[] stored = sortedErrors(
                program, prediction, Runs.options(Storage.STORED, seed + 1).withTrials(trials));
        int widestGap = IntStream.range(0, trials)
                .map(i -> Math.abs(-Arrays.binarySearch(stored, lazy[i]) - 1 - i))
                .max()
                .orElseThrow();
        assertThat((double) widestGap / trials).isLessThan(Math.sqrt(Math.log(2 / 1e-5) / trials));
    }

    private static double[] sortedErrors(Program program, Prediction prediction, Options options) {
        return Runs.ENGINE.trials(Run.COUPLE, program, prediction, 0, options).stream()
                .mapToDouble(
                        trial -> DoubleStream.of(trial.squaredErrors().get("x")).sum())
                .sorted()
                .toArray();
    }

    /** The smallest limit, to within a tenth, under which the engine accepts the run. */
    private static long leastMemory(Program program, Options options) {
        for (long bytes = 1 << 16; ; bytes += bytes / 10) {
            try (Onsager engine = Onsager.open(2, bytes)) {
                engine.estimate(Run.COUPLE, program, options);
                return bytes;
            } catch (InsufficientMemoryException tooLittle) {
                assertThat(bytes).isLessThan(1L << 30);
            }
        }
    }

    private static void assertSameNumbers(Result actual, Result expected) {
        assertThat(actual)
                .usingRecursiveComparison()
                .ignoringFields("seconds", "storage")
                .isEqualTo(expected);
    }
}
