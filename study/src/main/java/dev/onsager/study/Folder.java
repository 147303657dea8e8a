package dev.onsager.study;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** A sweep's files. Each appears whole or not at all, and none is written without the lock. */
final class Folder {
    static final String MANIFEST = "sweep.json";
    static final String TABLE = "sweep.csv";
    private static final String WORK = "sweep.work";
    private static final String LOCK = "lock";
    private static final String PARTIAL = ".partial";

    /** What a sweep, its report or a single run, even an unfinished one, writes. Without our manifest, they belong to something else. */
    private static final List<String> OUTPUTS =
            List.of(TABLE, "report.html", "charts", "result.json", "tracks.csv", ".onsager");

    private final Path root;
    private final Path work;
    private final Manifest manifest;

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    Folder(Path root, Manifest manifest) {
        this.root = root;
        this.work = root.resolve(WORK);
        this.manifest = manifest;
    }

    /** The saved work. It changes nothing, and refuses a folder that holds anything but this study. */
    List<Unit> units() {
        try {
            if (Files.exists(root.resolve(MANIFEST), NOFOLLOW_LINKS)) {
                manifest.requireSame(Files.readAllBytes(root.resolve(MANIFEST)), root);
            } else {
                requireUnused();
            }
            return workFiles().stream()
                    .flatMap(name -> Unit.parse(name).stream())
                    .toList();
        } catch (IOException e) {
            throw failure("read " + root, e);
        }
    }

    /** Takes the lock, and makes the folder this study's if it is nobody's. */
    FolderLock claim() {
        try {
            Files.createDirectories(work);
            FolderLock lock = FolderLock.acquire(work.toRealPath().resolve(LOCK), root);
            try {
                units();
                for (String name : workFiles()) {
                    if (name.endsWith(PARTIAL)) {
                        Files.delete(work.resolve(name));
                    }
                }
                if (!Files.exists(root.resolve(MANIFEST))) {
                    replace(root.resolve(MANIFEST), out -> out.write(manifest.encode()));
                }
                return lock;
            } catch (IOException | RuntimeException e) {
                lock.release();
                throw e;
            }
        } catch (IOException e) {
            throw failure("write to " + root, e);
        }
    }

    void save(Unit unit, byte[] outcome) {
        replace(work.resolve(unit.fileName()), out -> out.write(outcome));
    }

    void saveTable(Content table) {
        replace(root.resolve(TABLE), table);
    }

    byte[] bytes(Unit unit) {
        Path file = work.resolve(unit.fileName());
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw failure("read " + file, e);
        }
    }

    Outcome read(Unit unit) {
        try {
            return Outcome.decode(bytes(unit));
        } catch (JacksonException e) {
            throw new StudyException(
                    work.resolve(unit.fileName()) + " is damaged; delete it, and the same command computes it again",
                    e);
        }
    }

    private void requireUnused() throws IOException {
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new StudyException(root + " is a file; a sweep needs a folder");
        }
        // A crash before the manifest was in place leaves only these.
        boolean workIsEmpty =
                workFiles().stream().allMatch(name -> name.equals(LOCK) || name.equals(MANIFEST + PARTIAL));
        for (String name : workIsEmpty ? OUTPUTS : List.of(WORK)) {
            if (Files.exists(root.resolve(name), NOFOLLOW_LINKS)) {
                throw new StudyException(
                        root + " already holds " + name + ", which is not from this sweep; choose another folder");
            }
        }
    }

    private List<String> workFiles() throws IOException {
        if (!Files.exists(work)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(work)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private void replace(Path target, Content content) {
        Path partial = work.resolve(target.getFileName() + PARTIAL);
        try {
            try (OutputStream out = Files.newOutputStream(partial, CREATE_NEW, WRITE)) {
                content.writeTo(out);
            }
            // Otherwise a power cut could keep the name and lose the contents.
            try (FileChannel channel = FileChannel.open(partial, WRITE)) {
                channel.force(false);
            }
            Files.move(partial, target, ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("write " + target, e);
        }
    }

    private static StudyException failure(String action, IOException cause) {
        Sweep.checkInterrupt();
        return new StudyException(
                "cannot " + action + " (" + cause.getClass().getSimpleName() + ": " + cause.getMessage()
                        + "). Finished work is kept: mend this, and the same command resumes",
                cause);
    }
}
