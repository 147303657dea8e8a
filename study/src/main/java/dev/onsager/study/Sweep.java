package dev.onsager.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Trial;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run at every point of a grid. Each point has the numbers of a single run with its parameters and these options.
 *
 * @param family the programs
 * @param axes the parameters to vary; the grid has every combination of their values
 * @param run what to do at each point
 * @param options how; its progress hears the phase "sweep", and it may not ask for arrays
 */
public record Sweep(Family family, List<Axis> axes, Run run, Options options) {
    /** The most points in a grid. */
    public static final int MAX_POINTS = 100_000;

    /** Checks the grid and the options. */
    public Sweep {
        axes = List.copyOf(axes);
        var _ = new Grid(axes);
        axes.forEach(axis -> family.requireFree(axis.name()));
        if (options.arrays() != null) {
            throw new IllegalArgumentException("a sweep saves no arrays; ask for them in a run at one point");
        }
    }

    /**
     * {@return whether a folder holds a sweep, finished or not}
     *
     * @param folder any path
     */
    public static boolean holdsSweep(Path folder) {
        return Files.exists(folder.resolve(Folder.MANIFEST));
    }

    /**
     * Does the work that a folder lacks, saving it as it goes, and writes {@code sweep.csv} there. Every point is checked
     * before anything is written or run. An interrupt stops it with a {@link CancellationException}; after that or any
     * other stop, the same call resumes.
     *
     * @param folder where the work is kept; made if it is missing
     * @param placement where the work is done
     * @return all points
     * @throws StudyException if the folder holds another study, is in use, or cannot be written
     * @throws InvalidProgramException if the program has a mistake at some point
     * @throws InsufficientMemoryException if some point cannot fit
     */
    public SweepResult runIn(Path folder, Placement placement) {
        Grid grid = new Grid(axes);
        // Most mistakes show at every point, and need not wait for a cluster to start.
        var _ = family.at(grid.parameters(0));
        Folder files = new Folder(folder, new Manifest(this));
        List<Ledger> unfinished =
                ledgers(grid, files).stream().filter(l -> !l.isFinished()).toList();
        try (Placement.Site site = unfinished.isEmpty() ? null : placement.open(new Job(family, run, options))) {
            if (site != null) {
                check(grid, unfinished, site);
            }
            FolderLock lock = files.claim();
            try {
                // Read again: another process may have worked here before the lock was ours.
                List<Ledger> ledgers = ledgers(grid, files);
                if (site != null) {
                    new Dispatcher(grid, files, site, ledgers).run(options.progress());
                }
                SweepResult result = merge(grid, files, ledgers);
                files.saveTable(out -> Table.write(result, new BufferedWriter(new OutputStreamWriter(out, UTF_8))));
                return result;
            } finally {
                lock.release();
            }
        }
    }

    int trials() {
        return run == Run.PREDICT ? 0 : options.trials();
    }

    static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the sweep was interrupted");
        }
    }

    private List<Ledger> ledgers(Grid grid, Folder files) {
        List<Ledger> ledgers = IntStream.range(0, grid.size())
                .mapToObj(point -> new Ledger(point, trials()))
                .toList();
        for (Unit unit : files.units()) {
            if (unit.point() < grid.size() && unit.first() <= unit.last()) {
                ledgers.get(unit.point()).add(unit);
            }
        }
        return ledgers;
    }

    private void check(Grid grid, List<Ledger> unfinished, Placement.Site site) {
        try (Onsager engine = Onsager.open(site.threads(), site.memoryBytes())) {
            for (Ledger ledger : unfinished) {
                checkInterrupt();
                Map<String, Double> parameters = grid.parameters(ledger.point);
                var _ = family.use(parameters, program -> engine.estimate(run, program, options));
            }
        }
    }

    private SweepResult merge(Grid grid, Folder files, List<Ledger> ledgers) {
        List<SweepResult.Point> points = new ArrayList<>();
        // Summaries take no off-heap memory, and the trials may have run on larger machines than this one.
        try (Onsager engine = Onsager.open(1, Long.MAX_VALUE)) {
            for (Ledger ledger : ledgers) {
                checkInterrupt();
                if (!ledger.isFinished()) {
                    throw new StudyException("saved work was removed while the sweep ran; the same command resumes");
                }
                points.add(summarise(engine, grid.parameters(ledger.point), files, ledger.units()));
            }
        }
        return new SweepResult(axes, run, List.copyOf(points));
    }

    private SweepResult.Point summarise(
            Onsager engine, Map<String, Double> parameters, Folder files, List<Unit> units) {
        if (units.getLast().failed()) {
            return new SweepResult.Point(
                    parameters, null, files.read(units.getLast()).failure());
        }
        Prediction prediction = files.read(units.getFirst()).prediction();
        List<Trial> trials = new ArrayList<>();
        units.stream().skip(1).forEach(unit -> trials.addAll(files.read(unit).trials()));
        Result whole = engine.summarise(run, family.at(parameters), prediction, trials, options);
        Result light = new Result(
                whole.parameters(),
                whole.seed(),
                whole.trials(),
                whole.storage(),
                withoutEvolution(prediction),
                whole.tracks(),
                whole.coupling(),
                whole.bounds(),
                whole.notes(),
                whole.seconds());
        return new SweepResult.Point(parameters, light, null);
    }

    private static @Nullable Prediction withoutEvolution(@Nullable Prediction p) {
        return p == null
                ? null
                : new Prediction(p.particles(), p.tracks(), Map.of(), p.responses(), p.couplingNoise(), null);
    }
}
