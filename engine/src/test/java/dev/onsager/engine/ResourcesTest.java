package dev.onsager.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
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
}
