package dev.onsager.study;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.onsager.study.folder.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where a boundary keeps its manifest and its finished thresholds. Nothing changes before the first is saved. */
final class BoundaryFolder {
    static final String MANIFEST = "boundary.json";
    private static final String WORK = "boundary.work";

    private final OutputFolder output;
    private final Path root;
    private final Manifest manifest;

    /** Refuses a folder that holds another result. */
    BoundaryFolder(OutputFolder output, Manifest wanted) {
        this.output = output;
        root = output.path();
        try {
            boolean isBegun = exists(MANIFEST);
            manifest = isBegun ? wanted.matching(root.resolve(MANIFEST), root) : wanted;
            if (!isBegun
                    && (exists(WORK)
                            || Sweep.holdsSweep(root)
                            || !output.published().isEmpty())) {
                throw new StudyException(root + " already holds another result; choose another folder");
            }
            output.requireFolder(WORK);
            output.requireFree(List.of(Boundary.TABLE));
        } catch (IOException e) {
            throw SweepFolder.failure("use " + root, e);
        }
    }

    Optional<ThresholdResult> read(int point) {
        Path file = root.resolve(name(point));
        try {
            return exists(name(point))
                    ? Optional.of(
                            Json.MAPPER.readValue(WorkFile.open(file, manifest).json(), ThresholdResult.class))
                    : Optional.empty();
        } catch (WorkFile.Damaged damaged) {
            throw new StudyException(
                    damaged.getMessage() + ". Delete it, and the same command computes it again", damaged);
        } catch (IOException e) {
            throw SweepFolder.failure("read " + file, e);
        }
    }

    void save(int point, ThresholdResult found) {
        try {
            if (!exists(MANIFEST)) {
                output.save(MANIFEST, manifest.encode());
            }
            output.save(name(point), WorkFile.seal(Json.MAPPER.writeValueAsBytes(found), manifest, point + ".json"));
        } catch (IOException e) {
            throw SweepFolder.failure("write " + root.resolve(name(point)), e);
        }
    }

    private static String name(int point) {
        return WORK + "/" + point + ".json";
    }

    private boolean exists(String name) {
        return Files.exists(root.resolve(name), NOFOLLOW_LINKS);
    }
}
