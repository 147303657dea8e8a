package dev.onsager.bench.kernels;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The JMH benchmark. Its iterations are the contestants' turns, so that all meet the same state of the machine. */
@State(Scope.Thread)
public class Rounds {
    /** Longer than any library's idle threads spin: see {@link KernelsCommand}. */
    private static final Duration SETTLE = Duration.ofMillis(4);

    /** A contestant, and the calls that it makes between two readings of the clock. */
    record Entry(Contestant contestant, int batch) {}

    private record Card(List<Entry> entries, Lab lab, int threads) {}

    /** JMH makes the instances, in this JVM, so they find their work here. */
    private static volatile @Nullable Card card;

    private final Card own = Objects.requireNonNull(card);
    private Entry current = own.entries().getFirst();
    private int turns;

    /** The seconds a call, by entry and round. */
    static double[][] run(List<Entry> entries, Lab lab, int threads, int rounds, double turnSeconds) {
        card = new Card(entries, lab, threads);
        OptionsBuilder options = new OptionsBuilder();
        options.include(Rounds.class.getName())
                .forks(0)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(0)
                .measurementIterations(rounds * entries.size())
                .measurementTime(TimeValue.microseconds(Math.round(turnSeconds * 1e6)))
                .syncIterations(false)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        double[][] seconds = new double[entries.size()][rounds];
        try {
            int turn = 0;
            for (IterationResult result : new Runner(options.build())
                    .runSingle()
                    .getAggregatedResult()
                    .getIterationResults()) {
                int index = whoseTurn(turn, entries.size());
                seconds[index][turn++ / entries.size()] =
                        result.getPrimaryResult().getScore()
                                / entries.get(index).batch();
            }
        } catch (RunnerException e) {
            throw new IllegalStateException("JMH failed: " + Objects.requireNonNullElse(e.getCause(), e), e);
        }
        return seconds;
    }

    /** Each round starts one contestant later, so that none is always first. */
    static int whoseTurn(int turn, int contestants) {
        return (turn + turn / contestants) % contestants;
    }

    /** Lets the threads of the last contestant go to sleep. */
    static void settle(int threads) {
        try {
            Thread.sleep(threads > 1 ? SETTLE : Duration.ZERO);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Setup(Level.Iteration)
    public void nextTurn() {
        current = own.entries().get(whoseTurn(turns++, own.entries().size()));
        own.lab().useThreads(own.threads());
        settle(own.threads());
    }

    @Setup(Level.Invocation)
    public void restore() {
        current.contestant().restore().run();
    }

    @Benchmark
    public void call() {
        current.contestant().run(current.batch());
    }
}
