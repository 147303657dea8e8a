package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkersTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void runsEachPieceOnceOnItsOwnWorker(int threads) {
        Map<Integer, Thread> owners = new ConcurrentHashMap<>();
        try (Workers workers = Workers.of(threads)) {
            for (int round = 0; round < 500; round++) {
                AtomicIntegerArray runs = new AtomicIntegerArray(round % 12);
                workers.run(runs.length(), (index, worker) -> {
                    runs.incrementAndGet(index);
                    assertThat(owners.computeIfAbsent(worker, _ -> Thread.currentThread()))
                            .isSameAs(Thread.currentThread());
                });
                assertThat(IntStream.range(0, runs.length()).map(runs::get)).allMatch(count -> count == 1);
            }
        }
        assertThat(owners.keySet()).allMatch(worker -> worker < threads);
        assertThat(owners.values()).allMatch(thread -> thread.equals(Thread.currentThread()) || !thread.isAlive());
    }

    @Test
    void rethrowsAFailureAndStaysUsable() {
        try (Workers workers = Workers.of(3)) {
            ArithmeticException failure = new ArithmeticException();
            assertThatThrownBy(() -> workers.run(50, (index, worker) -> {
                        if (index == 20) {
                            throw failure;
                        }
                    }))
                    .isSameAs(failure);
            AtomicInteger runs = new AtomicInteger();
            workers.run(50, (index, worker) -> runs.incrementAndGet());
            assertThat(runs).hasValue(50);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void stopsBetweenPieces(int threads) {
        try (Workers workers = Workers.of(threads)) {
            AtomicInteger runs = new AtomicInteger();
            workers.stopWhen(() -> runs.get() >= 10);
            assertThatExceptionOfType(CancellationException.class)
                    .isThrownBy(() -> workers.run(1000, (index, worker) -> runs.incrementAndGet()));
            assertThat(runs).hasValueBetween(10, 9 + threads);
        }
    }

    @Test
    void anInterruptedCallerFinishesAndKeepsItsFlag() {
        AtomicInteger runs = new AtomicInteger();
        Thread.currentThread().interrupt();
        try (Workers workers = Workers.of(2)) {
            workers.run(100, (index, worker) -> runs.incrementAndGet());
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(runs).hasValue(100);
    }

    @Test
    void refusesNoThreadsAndUseAfterClosing() {
        assertThatIllegalArgumentException().isThrownBy(() -> Workers.of(0)).withMessageContaining("at least 1");
        Workers workers = Workers.of(2);
        workers.close();
        workers.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> workers.run(1, (index, worker) -> {}))
                .withMessageContaining("closed");
    }
}
