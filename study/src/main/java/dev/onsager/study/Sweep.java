package dev.onsager.study;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Trial;
import dev.onsager.study.folder.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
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
        if (options.compared() != null) {
            throw new IllegalArgumentException(
                    "a sweep takes no compared program; couple to one in a run at one point");
        }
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
        return Files.exists(folder.resolve(SweepFolder.MANIFEST));
    }

    /**
     * Does the work that a folder lacks, saving it as it goes, and writes {@code sweep.csv} there. Every point is
     * checked before anything is written or run. An interrupt stops it with a {@link CancellationException}; after that
     * or any other stop, the same call resumes.
     *
     * @param folder where the work is kept; made if it is missing
     * @param placement where the work is done
     * @return all points
     * @throws StudyException if the folder holds another study, damaged work or an edited table, is in use, or cannot
     *     be written
     * @throws InvalidProgramException if the program has a mistake at some point
     * @throws InsufficientMemoryException if some point cannot fit
     */
    public SweepResult runIn(Path folder, Placement placement) {
        try (OutputFolder output = OutputFolder.open(folder, List.of())) {
            System.Logger log = System.getLogger(Sweep.class.getName());
            SweepResult result = stageIn(output, placement, note -> log.log(System.Logger.Level.INFO, note));
            output.updateResult();
            return result;
        } catch (IOException e) {
            throw SweepFolder.failure("write to " + folder, e);
        }
    }

    /**
     * Like {@link #runIn}, but only stages {@code sweep.csv}, so that the caller can publish other files with it.
     *
     * @param folder where the work is kept
     * @param placement where the work is done
     * @param notes hears what a user should know about a folder of an earlier format
     * @return all points
     */
    public SweepResult stageIn(OutputFolder folder, Placement placement, Consumer<String> notes) {
        Grid grid = new Grid(axes);
        buildAhead(grid);
        SweepFolder files = new SweepFolder(folder, Manifest.of(this), notes);
        // Summaries take no off-heap memory, and the trials may have run on larger machines than this one.
        try (Onsager summariser = Onsager.open(1, Long.MAX_VALUE)) {
            List<Ledger> ledgers = new Audit(this, grid, files, summariser).ledgers();
            List<Ledger> unfinished =
                    ledgers.stream().filter(ledger -> !ledger.isFinished()).toList();
            if (!unfinished.isEmpty()) {
                files.requireRoomForWork();
                try (Placement.Site site = placement.open(new Job(family, run, options))) {
                    check(grid, unfinished, site);
                    new Dispatcher(grid, files, site, unfinished).run(options.progress());
                }
            }
            SweepResult result = merge(summariser, grid, files, ledgers);
            files.stageTable(result);
            return result;
        } catch (WorkFile.Damaged changedMeanwhile) {
            throw Audit.refusal(List.of(String.valueOf(changedMeanwhile.getMessage())));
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

    /**
     * Most mistakes show at every point, and need not wait for a cluster to start. Any point may load a file, though,
     * and a placement must know of all the data.
     */
    private void buildAhead(Grid grid) {
        boolean hasData =
                family.script().filter(script -> !script.dataFiles().isEmpty()).isPresent();
        for (int point = 0; point < (hasData ? grid.size() : 1); point++) {
            checkInterrupt();
            var _ = family.at(grid.parameters(point));
        }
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

    private SweepResult merge(Onsager engine, Grid grid, SweepFolder files, List<Ledger> ledgers) {
        List<SweepResult.Point> points = new ArrayList<>();
        for (Ledger ledger : ledgers) {
            checkInterrupt();
            points.add(summarise(engine, grid.parameters(ledger.point), files, ledger.units()));
        }
        return new SweepResult(axes, run, List.copyOf(points));
    }

    private SweepResult.Point summarise(
            Onsager engine, Map<String, Double> parameters, SweepFolder files, List<Unit> units) {
        if (units.getLast().failed()) {
            return new SweepResult.Point(
                    parameters, null, files.read(units.getLast()).outcome().failure());
        }
        Prediction prediction = files.read(units.getFirst()).outcome().prediction();
        // A point may have millions of trials, so its files are read one at a time.
        Iterable<Trial> trials = () -> units.stream()
                .skip(1)
                .flatMap(unit -> files.read(unit).outcome().trials().stream())
                .iterator();
        Result whole = engine.summarise(run, family.at(parameters), prediction, trials, options);
        Result light = new Result(
                whole.parameters(),
                whole.seed(),
                whole.trials(),
                whole.storage(),
                withoutEvolution(prediction),
                whole.tracks(),
                whole.correlations(),
                whole.distributions(),
                whole.coupling(),
                whole.bounds(),
                whole.notes(),
                whole.seconds());
        return new SweepResult.Point(parameters, light, null);
    }

    private static @Nullable Prediction withoutEvolution(@Nullable Prediction p) {
        return p == null
                ? null
                : new Prediction(
                        p.particles(), p.tracks(), Map.of(), p.responses(), p.couplingNoise(), null, null, null);
    }
}
