package dev.onsager.study.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Swaps a folder's files for staged ones, all or none. The new list of receipts is written first, under another name,
 * and renaming it ends the swap. Until then the old files are only set aside, so a swap that failed or was killed can
 * be undone.
 */
final class Exchange {
    final Path staging;

    private final Path folder;
    private final Path list;
    private final Path nextList;
    private final Path setAside;

    Exchange(Path folder, Path hidden) {
        this.folder = folder;
        staging = hidden.resolve("unfinished");
        list = hidden.resolve("files");
        nextList = hidden.resolve("files.incoming");
        setAside = hidden.resolve("outgoing");
    }

    List<Receipt> receipts() throws IOException {
        return Receipt.read(list);
    }

    /** The outgoing files leave in reverse order, so what came last goes first. */
    void swap(List<Receipt> outgoing, List<Receipt> staying, List<Receipt> incoming) throws IOException {
        Receipt.write(
                nextList, Stream.concat(staying.stream(), incoming.stream()).toList());
        for (Receipt receipt : outgoing.reversed()) {
            move(receipt.name(), folder, setAside);
        }
        for (Receipt receipt : incoming) {
            move(receipt.name(), staging, folder);
        }
        Files.move(nextList, list, ATOMIC_MOVE);
    }

    /** Undoes a swap that did not end, and deletes all that is staged or set aside. It may itself be killed. */
    void tidy() throws IOException {
        if (Files.exists(nextList)) {
            undo();
            Files.delete(nextList);
        }
        deleteTree(staging);
        deleteTree(setAside);
    }

    private void undo() throws IOException {
        List<Receipt> earlier = receipts();
        for (Receipt receipt : Receipt.read(nextList).reversed()) {
            boolean arrived = !earlier.contains(receipt) && Files.notExists(staging.resolve(receipt.name()));
            if (arrived && receipt.isIn(folder)) {
                move(receipt.name(), folder, staging);
            }
        }
        for (Receipt receipt : earlier) {
            if (Files.exists(setAside.resolve(receipt.name()))
                    && Files.notExists(folder.resolve(receipt.name()), NOFOLLOW_LINKS)) {
                move(receipt.name(), setAside, folder);
            }
        }
    }

    static void move(String name, Path from, Path to) throws IOException {
        Path target = to.resolve(name);
        Files.createDirectories(target.toAbsolutePath().getParent());
        Files.move(from.resolve(name), target, ATOMIC_MOVE);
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
