package dev.onsager.study;

import dev.onsager.engine.Progress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Keeps a site's slots filled with the work that a folder lacks, and saves each piece as it comes back. */
final class Dispatcher {
    private record Finished(Ledger ledger, Unit unit, double seconds) {}

    private final Grid grid;
    private final SweepFolder folder;
    private final Placement.Site site;
    private final Iterator<Ledger> unstarted;

    /** Points whose prediction is saved. They go first, so that whole points finish early. */
    private final Deque<Ledger> ready = new ArrayDeque<>();

    private long missing;

    Dispatcher(Grid grid, SweepFolder folder, Placement.Site site, List<Ledger> ledgers) {
        this.grid = grid;
        this.folder = folder;
        this.site = site;
        this.unstarted = ledgers.iterator();
        this.missing = ledgers.stream().mapToLong(Ledger::missing).sum();
    }

    /** Progress counts this call's work alone, so that the time left comes out right after resuming too. */
    void run(Progress progress) {
        double total = (double) missing;
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            try {
                CompletionService<Finished> tasks = new ExecutorCompletionService<>(threads);
                for (int running = fill(tasks, 0); running > 0; running = fill(tasks, running - 1)) {
                    enter(tasks.take().get());
                    progress.update("sweep", Math.min(1, 1 - missing / total));
                    Sweep.checkInterrupt();
                }
            } finally {
                threads.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the sweep was interrupted");
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case RuntimeException unchecked -> throw unchecked;
                case Error error -> throw error;
                case null, default -> throw new IllegalStateException(e);
            }
        }
    }

    private int fill(CompletionService<Finished> tasks, int running) {
        int count = running;
        while (count < site.slots()) {
            Ledger ledger = nextPoint();
            if (ledger == null) {
                break;
            }
            Ledger.Span span = ledger.take();
            tasks.submit(() -> perform(ledger, span));
            count++;
        }
        return count;
    }

    private @Nullable Ledger nextPoint() {
        while (!ready.isEmpty() || unstarted.hasNext()) {
            Ledger ledger = ready.isEmpty() ? unstarted.next() : ready.removeFirst();
            if (ledger.hasMore()) {
                if (ledger.isPredicted()) {
                    ready.addFirst(ledger);
                }
                return ledger;
            }
        }
        return null;
    }

    private Finished perform(Ledger ledger, Ledger.Span span) {
        int point = ledger.point;
        byte[] prediction = span.first() == Unit.PREDICTION
                ? new byte[0]
                : folder.read(new Unit(point, Unit.PREDICTION, Unit.PREDICTION, false))
                        .json();
        Task task = new Task(point, grid.parameters(point), span.first(), span.count(), prediction);
        long start = System.nanoTime();
        byte[] outcome = site.run(task);
        double seconds = (System.nanoTime() - start) * 1e-9;
        Unit unit = Unit.of(task, Outcome.decode(outcome));
        folder.save(unit, outcome);
        return new Finished(ledger, unit, seconds);
    }

    private void enter(Finished finished) {
        Ledger ledger = finished.ledger;
        Unit unit = finished.unit;
        int count = unit.last() - unit.first() + 1;
        int before = unit.failed() ? ledger.missing() : 0;
        ledger.add(unit);
        missing -= unit.failed() ? before - ledger.missing() : count;
        if (unit.first() == Unit.PREDICTION) {
            ready.addLast(ledger);
        } else {
            ledger.took(count, finished.seconds);
        }
    }
}
