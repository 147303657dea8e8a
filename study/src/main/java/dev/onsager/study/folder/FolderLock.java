package dev.onsager.study.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps other writers out of a folder. A writer first leaves a file of its own, its claim, and then gives way if it
 * finds that of another living process. Of two that start together, at least one sees the other, with or without file
 * locks.
 *
 * <p>File locks only serve to tell that a claim's process has died: the system then lets go of its lock. Where there
 * are none, the claim names its machine, and a later writer on that machine looks for the process.
 */
final class FolderLock implements Closeable {
    private static final Pattern CLAIM = Pattern.compile("writer-(\\d{1,18})-\\d+");
    private static final String LOCKED = "locked";
    private static final String UNLOCKED_ON = "not locked, on ";
    private static final String BUSY = "another run is writing there; wait for it, or choose another folder";

    /** What a file system answers when asked for a lock. */
    enum Answer {
        GRANTED,
        TAKEN,
        UNSUPPORTED
    }

    interface Locks {
        Answer tryLock(FileChannel file, boolean shared);
    }

    private final Path claim;
    private final FileChannel channel;
    private final Locks locks;

    private FolderLock(Path claim, FileChannel channel, Locks locks) {
        this.claim = claim;
        this.channel = channel;
        this.locks = locks;
    }

    static FolderLock acquire(Path claims) throws IOException {
        return acquire(claims, FolderLock::askSystem);
    }

    static FolderLock acquire(Path claims, Locks locks) throws IOException {
        // Closing any channel to a file drops the process's lock on it. With one name for the whole process, a second
        // writer in it fails here, before it opens the first one's claim.
        ProcessHandle self = ProcessHandle.current();
        Path claim = claims.resolve("writer-" + self.pid() + "-"
                + self.info().startInstant().orElse(Instant.EPOCH).toEpochMilli());
        FolderLock lock;
        try {
            lock = new FolderLock(claim, FileChannel.open(claim, CREATE_NEW, WRITE), locks);
        } catch (FileAlreadyExistsException e) {
            throw new IOException(BUSY, e);
        }
        try {
            lock.sign();
            lock.requireAlone(claims);
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static Answer askSystem(FileChannel file, boolean shared) {
        try {
            return file.tryLock(0, Long.MAX_VALUE, shared) == null ? Answer.TAKEN : Answer.GRANTED;
        } catch (IOException _) {
            // Java gives ENOSYS, ENOLCK and their like only as text, in the user's language.
            return Answer.UNSUPPORTED;
        }
    }

    private void sign() throws IOException {
        boolean locked = locks.tryLock(channel, false) == Answer.GRANTED;
        channel.write(UTF_8.encode(locked ? LOCKED : unlockedHere().orElse(UNLOCKED_ON + "an unknown machine")));
        channel.force(false);
    }

    private void requireAlone(Path claims) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(claims)) {
            for (Path other : files) {
                Matcher name = CLAIM.matcher(other.getFileName().toString());
                if (name.matches() && !other.equals(claim)) {
                    removeIfDead(other, Long.parseLong(name.group(1)));
                }
            }
        }
    }

    private void removeIfDead(Path other, long pid) throws IOException {
        try (FileChannel file = FileChannel.open(other)) {
            String state = new String(Files.readAllBytes(other), UTF_8);
            Answer answer = state.equals(LOCKED) ? locks.tryLock(file, true) : Answer.UNSUPPORTED;
            if (answer == Answer.TAKEN) {
                throw new IOException(BUSY);
            }
            if (answer == Answer.UNSUPPORTED && !hasEndedHere(state, pid)) {
                String machine = state.startsWith(UNLOCKED_ON) ? " on " + state.substring(UNLOCKED_ON.length()) : "";
                throw new IOException("another run is writing there, or was killed while it did (process " + pid
                        + machine + "). Wait for it or, if it has ended, delete " + other);
            }
        } catch (NoSuchFileException _) {
            return; // It has just finished.
        }
        Files.deleteIfExists(other);
    }

    private static boolean hasEndedHere(String state, long pid) {
        return unlockedHere().filter(state::equals).isPresent()
                && ProcessHandle.of(pid).isEmpty();
    }

    private static Optional<String> unlockedHere() {
        try {
            return Optional.of(UNLOCKED_ON + InetAddress.getLocalHost().getHostName());
        } catch (UnknownHostException _) {
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            Files.deleteIfExists(claim);
        }
    }
}
