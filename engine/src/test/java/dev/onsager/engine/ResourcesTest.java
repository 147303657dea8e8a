package dev.onsager.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import dev.onsager.engine.result.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest {
    private static final long GIB = 1L << 30;
    private static final Options FEW_PARTICLES = Options.DEFAULT.withParticles(4096);

    @ParameterizedTest
    @CsvSource({
        "SIMULATE, LAZY, 100000, 0",
        "COUPLE, LAZY, 100000, 0",
        "COUPLE, STORED, 1500, 0",
        "SIMULATE, LAZY, 100000, 60000",
        "COUPLE, LAZY, 100000, 60000",
        "COUPLE, STORED, 1500, 1000"
    })
    void theEstimateIsWithinATenthOfThePeak(Run run, Storage storage, long n, long d) {
        Program program = d == 0 ? Models.tap(n, 10) : Models.descent(n, d, 10);
        Options options = FEW_PARTICLES.withStorage(storage);
        try (Onsager onsager = Onsager.open(1, GIB)) {
            long estimate = onsager.estimate(run, program, options).bytes();
            onsager.run(run, program, options);
            assertThat((double) estimate / (double) onsager.heldBytes()).isBetween(1.0, 1.1);
        }
    }

    @Test
    void laterTrialsAllocateNoBuffers() {
        try (Onsager onsager = Onsager.open(1, GIB)) {
            Program program = Models.tap(5000, 6);
            onsager.couple(program, FEW_PARTICLES);
            long afterOne = onsager.heldBytes();
            onsager.couple(program, FEW_PARTICLES.withTrials(5));
            assertThat(onsager.heldBytes()).isEqualTo(afterOne);
        }
    }

    @Test
    void aTightLimitRegeneratesColumnsAndChangesNoBit() {
        Program program = Models.tap(50_000, 10);
        try (Onsager roomy = Onsager.open(2, GIB);
                Onsager tight = Onsager.open(1, 25 * 50_000 * Double.BYTES)) {
            Result expected = roomy.couple(program, FEW_PARTICLES);
            Result actual = tight.couple(program, FEW_PARTICLES);
            assertThat(actual.coupling().get("x").error())
                    .isEqualTo(expected.coupling().get("x").error());
            assertThat(roomy.heldBytes()).isGreaterThan(3 * tight.heldBytes() / 2);
        }
    }

    @Test
    void aRunThatCannotFitIsRefusedBeforeItAllocates() {
        try (Onsager onsager = Onsager.open(1, GIB)) {
            assertThatThrownBy(
                            () -> onsager.couple(Models.tap(100_000, 10), Options.DEFAULT.withStorage(Storage.STORED)))
                    .isInstanceOf(InsufficientMemoryException.class)
                    .hasMessageContainingAll("37.3 GiB", "1.0 GiB", "a lazy one needs");
            assertThat(onsager.heldBytes()).isZero();
        }
    }

    @Test
    void anInterruptCancelsAndFreesTheMemory() {
        Thread caller = Thread.currentThread();
        Options options = FEW_PARTICLES.withTrials(1000).withProgress((phase, fraction) -> {
            if (phase.equals("trials")) {
                caller.interrupt();
            }
        });
        try (Onsager onsager = Onsager.open(2, GIB)) {
            assertThatThrownBy(() -> onsager.couple(Models.tap(5000, 10), options))
                    .isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(onsager.heldBytes()).isZero();
            assertThat(onsager.couple(Models.tap(500, 2), FEW_PARTICLES).trials())
                    .isEqualTo(1);
        }
    }

    @Test
    void thePartsOfARunGiveTheWhole() {
        Program program = Models.descent(600, 400, 4);
        Options options = FEW_PARTICLES.withTrials(5);
        try (Onsager onsager = Onsager.open(2, GIB)) {
            Prediction prediction = onsager.prediction(program, options);
            List<Trial> trials =
                    new ArrayList<>(onsager.trials(Run.COUPLE, program, prediction, 0, options.withTrials(1)));
            trials.addAll(onsager.trials(Run.COUPLE, program, prediction, 1, options.withTrials(4)));
            assertThat(onsager.summarise(Run.COUPLE, program, prediction, trials, options))
                    .usingRecursiveComparison()
                    .ignoringFields("seconds")
                    .isEqualTo(onsager.couple(program, options));
        }
    }

    /** The trials are more than one group. The expected values are computed in two passes over all of them. */
    @Test
    void trialsInGroupsGiveThePlainMeanAndError() {
        Program program = Program.of(p -> p.track("r", Functions.mean(p.uniform(4))));
        Options options = Options.DEFAULT.withTrials(50_000);
        try (Onsager onsager = Onsager.open(2, GIB)) {
            double[] values = onsager.trials(Run.SIMULATE, program, null, 0, options).stream()
                    .mapToDouble(trial -> trial.scalars().get("r")[0])
                    .toArray();
            double mean = Arrays.stream(values).sum() / values.length;
            double se = Math.sqrt(
                    Arrays.stream(values).map(x -> (x - mean) * (x - mean)).sum()
                            / values.length
                            / (values.length - 1));
            Track track = onsager.simulate(program, options).track("r");
            // A sum of k terms is good to k·ε.
            assertThat(track.simulated()[0] / mean).isCloseTo(1, within(values.length * 0x1p-53));
            assertThat(track.simulatedSe()[0] / se).isCloseTo(1, within(values.length * 0x1p-53));
        }
    }

    /** The first caller's product would take hours, so the test ends only if both are cancelled. */
    @Test
    @Timeout(120)
    void aStreamedProductAndACallerThatWaitsForItCanBeCancelled() throws Exception {
        CountDownLatch multiplying = new CountDownLatch(1);
        Program program = Program.of(p -> p.track(
                "x",
                p.goe("A", 3_000_000)
                        .times(Functions.whole(
                                "signal",
                                (_, out) -> {
                                    out.fill((byte) 0);
                                    multiplying.countDown();
                                },
                                p.ones(3_000_000)))));
        try (Onsager onsager = Onsager.open(2, 4 * GIB);
                ExecutorService callers = Executors.newCachedThreadPool()) {
            Future<?> first = callers.submit(() ->
                    onsager.trials(Run.SIMULATE, program, null, 0, Options.DEFAULT.withStorage(Storage.STREAMED)));
            multiplying.await();
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> onsager.predict(program, Options.DEFAULT))
                    .isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
            Thread.sleep(500);
            assertThat(first.cancel(true)).isTrue();
        }
    }
}
