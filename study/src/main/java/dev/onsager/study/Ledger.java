package dev.onsager.study;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What one point of a sweep has saved, and which of its trials are still to be handed out. */
final class Ledger {
    /** The work that a crash may cost each worker, unless one trial takes longer. Saving it is then cheap. */
    private static final double TASK_SECONDS = 4;

    private static final int MAX_BATCH = 4096;

    final int point;
    private final NavigableMap<Integer, Unit> saved = new TreeMap<>();

    /** One past the last trial that matters: nothing after a failure does. */
    private int end;

    private int next = Unit.PREDICTION;
    private int batch = 1;

    /** The trials from {@code first}, or the prediction. */
    record Span(int first, int count) {}

    Ledger(int point, int trials) {
        this.point = point;
        this.end = trials;
    }

    void add(Unit unit) {
        saved.put(unit.first(), unit);
        if (unit.failed()) {
            end = Math.min(end, unit.last() + 1);
        }
    }

    /** Sizes later tasks by the last one. A trial's bits depend on its number alone, so this changes no result. */
    void took(int trials, double seconds) {
        batch = (int) Math.clamp(Math.ceil(trials * TASK_SECONDS / Math.max(seconds, 1e-6)), 1, MAX_BATCH);
    }

    /** The saved units that count, in order, up to the first gap. */
    List<Unit> units() {
        List<Unit> units = new ArrayList<>();
        for (Unit unit = saved.get(Unit.PREDICTION);
                unit != null && unit.first() < end;
                unit = saved.get(unit.last() + 1)) {
            units.add(unit);
        }
        return units;
    }

    boolean isFinished() {
        List<Unit> units = units();
        return !units.isEmpty() && units.getLast().last() + 1 >= end;
    }

    boolean isPredicted() {
        return saved.containsKey(Unit.PREDICTION);
    }

    /** Whether some work is neither saved nor handed out. */
    boolean hasMore() {
        for (Unit unit = saved.get(next); unit != null; unit = saved.get(next)) {
            next = unit.last() + 1;
        }
        return next < end;
    }

    /** Hands out the next gap, or its start. Call {@link #hasMore} first. */
    Span take() {
        Map.Entry<Integer, Unit> following = saved.higherEntry(next);
        int gap = Math.min(end, following == null ? end : following.getKey()) - next;
        Span span = new Span(next, next == Unit.PREDICTION ? 1 : Math.min(batch, gap));
        next += span.count;
        return span;
    }

    /** The trials, and the prediction as one more, that are not saved yet. */
    int missing() {
        int missing = end + 1;
        for (Unit unit : saved.headMap(end).values()) {
            missing -= unit.last() - unit.first() + 1;
        }
        return missing;
    }
}
