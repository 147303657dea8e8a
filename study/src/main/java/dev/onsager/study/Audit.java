package dev.onsager.study;

import dev.onsager.engine.Onsager;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads all of a folder's saved work before any of it is used, and names the files that are not what they claim. */
final class Audit {
    private static final int MOST_NAMED = 10;

    private final Sweep sweep;
    private final Grid grid;
    private final SweepFolder folder;
    private final Onsager engine;
    private @Nullable FormatOneWork formatOne;

    Audit(Sweep sweep, Grid grid, SweepFolder folder, Onsager engine) {
        this.sweep = sweep;
        this.grid = grid;
        this.folder = folder;
        this.engine = engine;
    }

    /** What each point has saved. */
    List<Ledger> ledgers() {
        List<Ledger> ledgers = IntStream.range(0, grid.size())
                .mapToObj(point -> new Ledger(point, sweep.trials()))
                .toList();
        List<String> faults = new ArrayList<>();
        Unit previous = null;
        for (Unit unit : folder.units()) {
            Sweep.checkInterrupt();
            try {
                check(unit, previous);
                ledgers.get(unit.point()).add(unit);
                previous = unit;
            } catch (WorkFile.Damaged damaged) {
                faults.add(damaged.getMessage());
            }
        }
        if (!faults.isEmpty()) {
            throw refusal(faults);
        }
        return ledgers;
    }

    static StudyException refusal(List<String> faults) {
        return new StudyException(faults.stream().limit(MOST_NAMED).collect(Collectors.joining("; "))
                + (faults.size() > MOST_NAMED ? "; and " + (faults.size() - MOST_NAMED) + " more" : "")
                + ". Delete what is damaged, and the same command computes it again");
    }

    private void check(Unit unit, @Nullable Unit previous) {
        if (unit.point() >= grid.size() || unit.first() > unit.last() || unit.last() >= sweep.trials()) {
            throw new WorkFile.Damaged(folder.path(unit), "this sweep has no such point or trials");
        }
        WorkFile file = folder.read(unit);
        if (!file.isSealed()) {
            if (formatOne == null || formatOne.point != unit.point()) {
                formatOne = new FormatOneWork(sweep, unit.point(), grid.parameters(unit.point()), engine);
            }
            formatOne.check(unit, file);
        }
        if (previous != null && previous.point() == unit.point() && previous.last() >= unit.first()) {
            throw new WorkFile.Damaged(file.path(), "it repeats work of " + previous.fileName());
        }
    }
}
