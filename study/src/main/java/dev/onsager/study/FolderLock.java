package dev.onsager.study;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps other sweeps out of a folder. The operating system releases it if the process dies. */
final class FolderLock {
    /** Closing any channel to a file drops the process's lock on it, so this process must not open a second. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FolderLock acquire(Path file, Path folder) throws IOException {
        if (HELD.add(file)) {
            FileChannel channel = null;
            boolean locked = false;
            try {
                channel = FileChannel.open(file, CREATE, WRITE);
                locked = channel.tryLock() != null;
                if (locked) {
                    return new FolderLock(file, channel);
                }
            } finally {
                if (!locked) {
                    if (channel != null) {
                        channel.close();
                    }
                    HELD.remove(file);
                }
            }
        }
        throw new StudyException("another sweep is running in " + folder + "; wait for it, or choose another folder");
    }

    void release() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD.remove(file);
        }
    }
}
