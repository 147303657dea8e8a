package dev.onsager.cli.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.onsager.cli.folder.Manifest.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The folder of --out. Files are written to a hidden staging folder inside it, and take the place of the earlier
 * run's only when all are complete. What no run wrote, and what the program reads, is never replaced or deleted.
 */
public final class OutputFolder implements Closeable {
    public static final String RESULT = "result.json";
    public static final String TRACKS = "tracks.csv";
    public static final String REPORT = "report.html";
    private static final List<String> MAIN_FILES = List.of(RESULT, TRACKS, REPORT);

    private final Path folder;
    private final List<Path> inputs;
    private final Path hidden;
    private final Path manifest;
    private final Path staging;
    private final FileChannel lock;

    private OutputFolder(Path folder, List<Path> inputs) throws IOException {
        this.folder = folder;
        this.inputs = inputs;
        hidden = Files.createDirectories(Files.createDirectories(folder).resolve(".onsager"));
        manifest = hidden.resolve("files");
        staging = hidden.resolve("unfinished");
        lock = FileChannel.open(hidden.resolve("lock"), CREATE, WRITE);
    }

    /**
     * Creates the folder if need be, and checks that it can take a run's files.
     *
     * @param inputs the program's own file and its data
     */
    public static OutputFolder open(Path folder, List<Path> inputs) throws IOException {
        OutputFolder opened = new OutputFolder(folder, inputs);
        if (!opened.tryLock()) {
            opened.lock.close();
            throw new IOException("another run is writing there");
        }
        try {
            deleteTree(opened.staging);
            Files.createDirectory(opened.staging);
            if (!Files.isWritable(folder)) {
                throw new IOException("permission denied");
            }
            for (String name : MAIN_FILES) {
                opened.requireFree(name);
            }
            return opened;
        } catch (IOException e) {
            opened.close();
            throw e;
        }
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    /** Where the run writes its files. */
    public Path staging() {
        return staging;
    }

    /** Fails now, if a file of this name could not be published later. */
    void requireFree(String name) throws IOException {
        if (!isAbsent(name) && disposable(name::equals).isEmpty()) {
            throw inTheWay(List.of(name));
        }
    }

    /**
     * Moves the staged files into the folder, and deletes those of earlier runs. result.json goes first and comes back
     * last, so a folder that has one is never a mixture.
     *
     * @throws IOException if another file was in the way of some; the rest have then been published
     */
    public void publish() throws IOException {
        List<Entry> earlier = disposable(_ -> true);
        List<Entry> fresh = new ArrayList<>();
        List<String> blocked = new ArrayList<>();
        for (String name : stagedNames()) {
            if (isAbsent(name)
                    || earlier.stream().anyMatch(entry -> entry.name().equals(name))) {
                try (FileChannel file = FileChannel.open(staging.resolve(name), WRITE)) {
                    file.force(true);
                }
                fresh.add(Entry.of(staging, name));
            } else {
                blocked.add(name);
            }
        }
        // Until the end both runs' files are listed, so that after a crash the next run still knows them.
        Manifest.replace(
                manifest, Stream.concat(earlier.stream(), fresh.stream()).toList());
        for (Entry entry : earlier.reversed()) {
            Files.deleteIfExists(folder.resolve(entry.name()));
        }
        for (Entry entry : fresh) {
            Path target = folder.resolve(entry.name());
            Files.createDirectories(target.toAbsolutePath().getParent());
            Files.move(staging.resolve(entry.name()), target, StandardCopyOption.ATOMIC_MOVE);
        }
        Manifest.replace(manifest, fresh);
        if (!blocked.isEmpty()) {
            throw inTheWay(blocked);
        }
    }

    private List<String> stagedNames() throws IOException {
        try (Stream<Path> files = Files.walk(staging)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> staging.relativize(file).toString())
                    .sorted(Comparator.comparing((String name) -> name.equals(RESULT))
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
    }

    private boolean isAbsent(String name) {
        return Files.notExists(folder.resolve(name), NOFOLLOW_LINKS);
    }

    private List<Entry> disposable(Predicate<String> names) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : Manifest.read(manifest)) {
            if (names.test(entry.name()) && isDisposable(entry)) {
                entries.add(entry);
            }
        }
        return entries;
    }

    /** A run's three main files stay its own when a spreadsheet has saved them again. Others must be unchanged. */
    private boolean isDisposable(Entry entry) throws IOException {
        Path file = folder.resolve(entry.name());
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return false;
        }
        for (Path input : inputs) {
            if (Files.exists(input) && Files.isSameFile(input, file)) {
                return false;
            }
        }
        return MAIN_FILES.contains(entry.name()) || entry.isIn(folder);
    }

    private static IOException inTheWay(List<String> names) {
        return new IOException(String.join(", ", names)
                + " would replace a file that the program reads, or that no run left as it is;"
                + " move that file, or choose another folder");
    }

    /** Removes what was not published. */
    @Override
    public void close() throws IOException {
        try (lock) {
            deleteTree(staging);
            if (Files.notExists(manifest)) {
                Files.delete(hidden.resolve("lock"));
                hidden.toFile().delete(); // Only if it is empty.
            }
        }
    }

    private static void deleteTree(Path root) throws IOException {
        if (Files.exists(root, NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.toList().reversed()) {
                    Files.delete(file);
                }
            }
        }
    }
}
