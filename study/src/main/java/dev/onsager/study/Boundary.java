package dev.onsager.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Progress;
import dev.onsager.study.folder.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A threshold for each value of a second parameter. Each is that of a single search with this value set.
 *
 * @param search the search, whose progress hears the phase "boundary"
 * @param axis the second parameter
 */
public record Boundary(Threshold search, Axis axis) {
    /** The name of its table in a folder. */
    public static final String TABLE = "boundary.csv";

    /**
     * One value's threshold, or why it has none.
     *
     * @param value of the second parameter
     * @param found null if the search failed
     * @param failure null if it did not
     */
    public record Point(
            double value,
            @Nullable ThresholdResult found,
            @Nullable String failure) {}

    /** Checks that the second parameter is free. */
    public Boundary {
        search.family().requireFree(axis.name());
        if (axis.name().equals(search.over().name())) {
            throw new IllegalArgumentException(
                    axis.name() + " is the threshold's own parameter; a boundary varies another");
        }
    }

    /**
     * {@return whether a folder holds a boundary, finished or not}
     *
     * @param folder any path
     */
    public static boolean holdsBoundary(Path folder) {
        return Files.exists(folder.resolve(BoundaryFolder.MANIFEST));
    }

    /**
     * Runs the searches. One that fails is a point without a threshold, unless all do. An interrupt cancels them.
     *
     * @param engine makes the predictions
     * @return a point for each value
     */
    public List<Point> find(Onsager engine) {
        return find(engine, _ -> Optional.empty(), (_, _) -> {});
    }

    /**
     * Does the searches that a folder lacks, saving each as it ends, and stages {@link #TABLE} there. After any stop,
     * the same call resumes.
     *
     * @param folder where the work is kept
     * @param engine makes the predictions
     * @return a point for each value
     * @throws StudyException if the folder holds another result or damaged work, or cannot be written
     */
    public List<Point> stageIn(OutputFolder folder, Onsager engine) {
        BoundaryFolder files = new BoundaryFolder(folder, Manifest.of(this));
        List<Point> points = find(engine, files::read, files::save);
        try (Csv csv = new Csv(Files.newBufferedWriter(folder.staging().resolve(TABLE), UTF_8))) {
            csv.row(axis.name(), "threshold", "error", "holds", "failure");
            for (Point point : points) {
                ThresholdResult found = point.found;
                if (found == null) {
                    csv.row(point.value, null, null, null, point.failure);
                } else {
                    csv.row(point.value, found.threshold(), found.error(), found.side(), null);
                }
            }
        } catch (IOException e) {
            throw SweepFolder.failure("write " + folder.path().resolve(TABLE), e);
        }
        return points;
    }

    private List<Point> find(
            Onsager engine, IntFunction<Optional<ThresholdResult>> saved, BiConsumer<Integer, ThresholdResult> save) {
        int count = axis.values().size();
        // A mistake at the last value, or damaged work, should not wait for all the searches before it.
        for (int index = 0; index < count; index++) {
            Sweep.checkInterrupt();
            if (saved.apply(index).isEmpty()) {
                var _ = search.family()
                        .at(Map.of(
                                axis.name(),
                                axis.values().get(index),
                                search.over().name(),
                                search.over().low()));
            }
        }
        List<Point> points = new ArrayList<>();
        List<RuntimeException> failures = new ArrayList<>();
        for (double value : axis.values()) {
            int index = points.size();
            ThresholdResult found = saved.apply(index).orElse(null);
            if (found == null) {
                Progress progress =
                        (_, share) -> search.options().progress().update("boundary", (index + share) / count);
                try {
                    found = search.withFamily(search.family().with(Map.of(axis.name(), value)))
                            .withOptions(search.options().withProgress(progress))
                            .find(engine);
                } catch (StudyException | NumericalFailure failure) {
                    failures.add(failure);
                    points.add(new Point(value, null, failure.getMessage()));
                    continue;
                }
                save.accept(index, found);
            }
            points.add(new Point(value, found, null));
        }
        if (failures.size() == count) {
            throw failures.getFirst();
        }
        return List.copyOf(points);
    }
}
