package dev.onsager.study.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A folder with one writer. A result's files are written to a hidden staging folder inside it, and are then published
 * all together or not at all. A file is replaced or deleted only if an earlier result put it there, it has not changed
 * since, and the program does not read it.
 */
public final class OutputFolder implements Closeable {
    /** A single run's document. It is removed first and published last, so a folder that has one is never a mixture. */
    public static final String RESULT = "result.json";

    /** A single run's table. */
    public static final String TRACKS = "tracks.csv";

    /** The page of a run or a sweep. */
    public static final String REPORT = "report.html";

    /** The folder of that page's charts. */
    public static final String CHARTS = "charts";

    private static final String HIDDEN = ".onsager";

    private final Path folder;
    private final List<Path> inputs;
    private final List<Path> removedIfEmpty;
    private final FolderLock lock;
    private final Exchange exchange;

    private OutputFolder(Path folder, List<Path> inputs, List<Path> removedIfEmpty, FolderLock lock) {
        this.folder = folder;
        this.inputs = List.copyOf(inputs);
        this.removedIfEmpty = removedIfEmpty;
        this.lock = lock;
        exchange = new Exchange(folder, folder.resolve(HIDDEN));
    }

    /**
     * {@return the folder, with other writers kept out until it is closed}
     *
     * @param folder made if it is missing, and removed again if nothing comes of it
     * @param inputs the program's own file and its data
     * @throws IOException if the folder is in use or cannot be written
     */
    public static OutputFolder open(Path folder, List<Path> inputs) throws IOException {
        Path hidden = folder.resolve(HIDDEN);
        List<Path> made = new ArrayList<>(List.of(hidden));
        for (Path above = folder; above != null && Files.notExists(above, NOFOLLOW_LINKS); above = above.getParent()) {
            made.add(above);
        }
        OutputFolder opened;
        try {
            requireWritable(Files.createDirectories(folder));
            opened = new OutputFolder(folder, inputs, made, FolderLock.acquire(Files.createDirectories(hidden)));
        } catch (IOException e) {
            removeEmpty(made);
            throw e;
        }
        try {
            opened.exchange.tidy();
            Files.createDirectory(opened.staging());
            return opened;
        } catch (IOException e) {
            opened.close();
            throw e;
        }
    }

    /** {@return the folder itself} */
    public Path path() {
        return folder;
    }

    /** {@return where a result's files are written before they are published} */
    public Path staging() {
        return exchange.staging;
    }

    /**
     * {@return the names of the earlier result's files that are still there, changed or not}
     *
     * @throws IOException if their list cannot be read
     */
    public List<String> published() throws IOException {
        return exchange.receipts().stream()
                .map(Receipt::name)
                .filter(name -> Files.exists(folder.resolve(name), NOFOLLOW_LINKS))
                .distinct()
                .toList();
    }

    /**
     * Fails now, if files of these names could not be published later.
     *
     * @param names relative to the folder
     * @throws IOException naming the files in the way
     */
    public void requireFree(List<String> names) throws IOException {
        requireFree(names, disposable(names::contains));
    }

    /**
     * Fails now, if the user has changed a file of the earlier result that the next is likely to have too. It is for
     * files whose names only the run will tell.
     *
     * @param likely picks those names
     * @throws IOException naming the changed files
     */
    public void requireUnchanged(Predicate<String> likely) throws IOException {
        List<String> names = new ArrayList<>();
        for (String name : published()) {
            if (likely.test(name) && !isInput(name)) {
                names.add(name);
            }
        }
        requireFree(names);
    }

    /**
     * Fails now, if nothing could be published under a subfolder.
     *
     * @param name relative to the folder; it need not exist
     * @throws IOException if it is a file, or cannot be written
     */
    public void requireFolder(String name) throws IOException {
        if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS)) {
            requireWritable(folder.resolve(name));
        }
    }

    /**
     * Writes one file at once, whole or not at all. It is no part of a result, so later results leave it alone. Several
     * threads may call this.
     *
     * @param name relative to the folder
     * @param contents its bytes
     * @throws IOException if it cannot be written
     */
    public void save(String name, byte[] contents) throws IOException {
        Path file = staging().resolve(name);
        Files.createDirectories(file.getParent());
        // Without SYNC, a power cut could keep the name and lose the contents.
        Files.write(file, contents, CREATE_NEW, WRITE, SYNC);
        Exchange.move(name, staging(), folder);
    }

    /**
     * Publishes the staged files in place of the whole earlier result.
     *
     * @throws IOException if a file is in the way, or the disk fails; once closed, the folder is then as it was
     */
    public void replaceResult() throws IOException {
        publish(stagedNames(), _ -> true);
    }

    /**
     * Publishes the staged files, and leaves the earlier result's other files.
     *
     * @throws IOException if a file is in the way, or the disk fails; once closed, the folder is then as it was
     */
    public void updateResult() throws IOException {
        List<String> names = stagedNames();
        publish(names, names::contains);
    }

    private void publish(List<String> names, Predicate<String> superseded) throws IOException {
        List<Receipt> incoming = new ArrayList<>();
        for (String name : names) {
            try (FileChannel file = FileChannel.open(staging().resolve(name), WRITE)) {
                file.force(true);
            }
            incoming.add(Receipt.of(staging(), name));
        }
        List<Receipt> outgoing = disposable(superseded);
        requireFree(names, outgoing);
        List<Receipt> staying = exchange.receipts().stream()
                .filter(receipt -> !superseded.test(receipt.name()))
                .toList();
        exchange.swap(outgoing, staying, incoming);
    }

    private List<String> stagedNames() throws IOException {
        try (Stream<Path> files = Files.walk(staging())) {
            return files.filter(Files::isRegularFile)
                    .map(file -> staging().relativize(file).toString())
                    .sorted(Comparator.comparing((String name) -> name.equals(RESULT))
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
    }

    private void requireFree(List<String> names, List<Receipt> disposable) throws IOException {
        List<String> blocked = new ArrayList<>(names);
        blocked.removeAll(disposable.stream().map(Receipt::name).toList());
        blocked.removeIf(name -> Files.notExists(folder.resolve(name), NOFOLLOW_LINKS));
        if (!blocked.isEmpty()) {
            throw new IOException(
                    "a file that was changed, that no run wrote, or that the program reads is in the way: "
                            + String.join(", ", blocked) + ". Move it, or choose another folder");
        }
    }

    private List<Receipt> disposable(Predicate<String> names) throws IOException {
        List<Receipt> receipts = new ArrayList<>();
        for (Receipt receipt : exchange.receipts()) {
            if (names.test(receipt.name()) && receipt.isIn(folder) && !isInput(receipt.name())) {
                receipts.add(receipt);
            }
        }
        return receipts;
    }

    private boolean isInput(String name) throws IOException {
        for (Path input : inputs) {
            if (Files.exists(input) && Files.isSameFile(input, folder.resolve(name))) {
                return true;
            }
        }
        return false;
    }

    /** Removes what was not published, and lets other writers in. */
    @Override
    public void close() throws IOException {
        try (lock) {
            exchange.tidy();
        } finally {
            removeEmpty(removedIfEmpty);
        }
    }

    private static void requireWritable(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new NotDirectoryException(folder.toString());
        }
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
    }

    private static void removeEmpty(List<Path> folders) {
        for (Path folder : folders) {
            if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                folder.toFile().delete(); // It fails, as it should, on a folder that holds anything.
            }
        }
    }
}
