package dev.onsager.study;

import static dev.onsager.study.folder.OutputFolder.CHARTS;
import static dev.onsager.study.folder.OutputFolder.REPORT;
import static dev.onsager.study.folder.OutputFolder.RESULT;
import static dev.onsager.study.folder.OutputFolder.TRACKS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.onsager.study.folder.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Where a sweep keeps its manifest, its work and its table. Nothing in the folder changes before work is saved. */
final class SweepFolder {
    static final String MANIFEST = "sweep.json";
    static final String TABLE = "sweep.csv";
    private static final String FORMAT_ONE_TABLE = "sweep.earlier.csv";
    private static final String WORK = "sweep.work";

    private final OutputFolder output;
    private final Path root;
    private final Manifest manifest;
    private final Consumer<String> notes;

    /** Format 1 kept no checksum of its table, so nobody can know that the user has not edited it. */
    private boolean hasUncheckableTable;

    private boolean hasSaved;

    /** Refuses a folder that holds anything but this study, or that could not take its table. */
    SweepFolder(OutputFolder output, Manifest wanted, Consumer<String> notes) {
        this.output = output;
        this.root = output.path();
        this.notes = notes;
        try {
            if (exists(MANIFEST)) {
                manifest = wanted.matching(root.resolve(MANIFEST), root);
            } else {
                requireUnused();
                manifest = wanted;
            }
            hasUncheckableTable = manifest.isFormatOne()
                    && exists(TABLE)
                    && !output.published().contains(TABLE);
            output.requireFree(hasUncheckableTable ? List.of() : List.of(TABLE));
        } catch (IOException e) {
            throw failure("use " + root, e);
        }
    }

    /** The saved work as the files' names tell it, by point and then by trial. */
    List<Unit> units() {
        if (!exists(WORK)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(root.resolve(WORK))) {
            return files.flatMap(file -> Unit.parse(file.getFileName().toString()).stream())
                    .sorted(Comparator.comparingInt(Unit::point)
                            .thenComparingInt(Unit::first)
                            .thenComparing(Unit::fileName))
                    .toList();
        } catch (IOException e) {
            throw failure("read " + root.resolve(WORK), e);
        }
    }

    /** Fails now if new work could not be saved. */
    void requireRoomForWork() {
        try {
            output.requireFolder(WORK);
            output.requireFree(hasUncheckableTable ? List.of(FORMAT_ONE_TABLE) : List.of());
        } catch (IOException e) {
            throw failure("use " + root, e);
        }
    }

    void save(Unit unit, byte[] outcome) {
        try {
            beginSaving();
            output.save(WORK + "/" + unit.fileName(), WorkFile.seal(outcome, manifest, unit.fileName()));
        } catch (IOException e) {
            throw failure("write " + path(unit), e);
        }
    }

    /** @throws WorkFile.Damaged if it fails its checksum, or lacks one that it must have */
    WorkFile read(Unit unit) {
        try {
            return WorkFile.open(path(unit), manifest);
        } catch (IOException e) {
            throw failure("read " + path(unit), e);
        }
    }

    Path path(Unit unit) {
        return root.resolve(WORK).resolve(unit.fileName());
    }

    /** A format-1 table of the same work stays in its place, since it may hold edits. */
    void stageTable(SweepResult result) {
        Path staged = output.staging().resolve(TABLE);
        try {
            Table.write(result, Files.newBufferedWriter(staged, UTF_8));
            if (hasUncheckableTable) {
                Path table = root.resolve(TABLE);
                FormatOneTable.requireSameNumbers(table, staged);
                if (Files.mismatch(table, staged) >= 0) {
                    notes.accept(table + " is from an earlier version and is left as it is; move it to get a new one");
                }
                Files.delete(staged);
            }
        } catch (IOException e) {
            throw failure("write " + root.resolve(TABLE), e);
        }
    }

    private synchronized void beginSaving() throws IOException {
        if (hasSaved) {
            return;
        }
        if (!exists(MANIFEST)) {
            output.save(MANIFEST, manifest.encode());
        }
        if (manifest.isFormatOne()) {
            notes.accept(root + " was begun with another random generator. Its finished work is kept, and the rest"
                    + " is drawn with today's, from the same laws");
        }
        if (hasUncheckableTable) {
            Files.move(root.resolve(TABLE), root.resolve(FORMAT_ONE_TABLE));
            hasUncheckableTable = false;
            notes.accept("the earlier table is kept as " + root.resolve(FORMAT_ONE_TABLE));
        }
        hasSaved = true;
    }

    private void requireUnused() throws IOException {
        List<String> others = new ArrayList<>(List.of(BoundaryFolder.MANIFEST, TABLE, REPORT, RESULT, TRACKS, CHARTS));
        others.removeIf(name -> !exists(name));
        others.addAll(output.published());
        if (!units().isEmpty()) {
            others.add(WORK);
        }
        if (!others.isEmpty()) {
            throw new StudyException(root + " already holds " + others.getFirst()
                    + ", which is not from this sweep; choose another folder");
        }
    }

    private boolean exists(String name) {
        return Files.exists(root.resolve(name), NOFOLLOW_LINKS);
    }

    static StudyException failure(String action, IOException cause) {
        Sweep.checkInterrupt();
        // The message of a subclass is often only a path.
        String kind =
                cause.getClass() == IOException.class ? "" : cause.getClass().getSimpleName() + ": ";
        return new StudyException(
                "cannot " + action + ": " + kind + cause.getMessage()
                        + ". Finished work is kept, and the same command resumes",
                cause);
    }
}
