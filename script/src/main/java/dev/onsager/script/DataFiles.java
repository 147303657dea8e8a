package dev.onsager.script;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.kernels.Matrix;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The arrays that a script names. Each is read once, however many programs are built from the script. From its first
 * reading on, a name stands for those bytes, whatever becomes of the file.
 */
final class DataFiles {
    @FunctionalInterface
    private interface Reader<T> {
        T read(NpyInput in, SegmentAllocator allocator) throws IOException;
    }

    @FunctionalInterface
    private interface Access<T> {
        T to(String name) throws IOException;
    }

    private final List<String> named;
    private final Function<String, Path> locate;
    private final DataMemory memory;

    /** Unlike a monitor, it lets a thread be interrupted while it waits for another to load a file. */
    private final ReentrantLock lock = new ReentrantLock();

    /** The real path of each name that was read. Two names of one file share all that follows. */
    private final Map<String, Path> files = new HashMap<>();

    private final Map<Path, String> hashes = new HashMap<>();
    private final Map<Path, MemorySegment> vectors = new HashMap<>();
    private final Map<Path, Npy.StoredMatrix> matrices = new HashMap<>();
    private boolean closed;

    /** The arrays that are in memory already, under names that stand for files. */
    private final Map<String, Object> given;

    DataFiles(List<String> named, Map<String, Object> given, Function<String, Path> locate, OptionalLong memoryBytes) {
        this.named = named;
        this.given = given;
        this.locate = locate;
        this.memory = new DataMemory(memoryBytes);
    }

    static String cause(IOException failure) {
        return switch (failure) {
            case NoSuchFileException missing -> "there is no file " + missing.getFile();
            case AccessDeniedException _ -> "permission is denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    Path path(String name) {
        return locate.apply(name);
    }

    MemorySegment vector(String name, Place place) {
        if (given.containsKey(name)) {
            if (given.get(name) instanceof MemorySegment vector) {
                return vector;
            }
            throw place.mistake(name + " is a matrix; give it to goe or gaussian");
        }
        return array(name, place, vectors, Npy::readVector, vector -> vector);
    }

    Npy.StoredMatrix matrix(String name, Place place) {
        return given.get(name) instanceof Npy.StoredMatrix matrix
                ? matrix
                : array(name, place, matrices, Npy::readMatrix, Npy.StoredMatrix::entries);
    }

    long loadedBytes() {
        return memory.held();
    }

    long allBytes() {
        Map<Path, Long> sizes = new HashMap<>();
        for (String name : named) {
            try {
                Path file = regularFile(name);
                try (NpyInput in = new NpyInput(file)) {
                    sizes.put(file, NpyHeader.read(in).entries() * Double.BYTES);
                }
            } catch (IOException | InvalidPathException _) {
                // A file that cannot be loaded takes no memory. A program that reaches it is told the cause.
            }
        }
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    Map<String, String> hashes() {
        Map<String, String> all = hashesOfFiles();
        given.forEach((name, array) -> all.put(
                name,
                array instanceof Npy.StoredMatrix(Matrix entries, boolean transposed)
                        ? entries.rows()
                                + (transposed ? " in each row " : " in each column ")
                                + sha256(entries.segment())
                        : sha256((MemorySegment) array)));
        return all;
    }

    private static String sha256(MemorySegment bytes) {
        MessageDigest digest = NpyInput.newDigest();
        for (long from = 0; from < bytes.byteSize(); from += NpyInput.CHUNK_BYTES) {
            digest.update(bytes.asSlice(from, Math.min(NpyInput.CHUNK_BYTES, bytes.byteSize() - from))
                    .toArray(ValueLayout.JAVA_BYTE));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private Map<String, String> hashesOfFiles() {
        return byName(name -> {
            if (!files.containsKey(name) && !Files.isRegularFile(path(name))) {
                return Optional.empty();
            }
            Path file = fileOf(name);
            if (!hashes.containsKey(file)) {
                try (NpyInput in = new NpyInput(file)) {
                    hashes.put(file, in.sha256());
                }
            }
            files.put(name, file);
            return Optional.ofNullable(hashes.get(file));
        });
    }

    Map<String, Path> copyLoaded(Supplier<Path> newFile) {
        Map<Path, Path> copies = new HashMap<>();
        return byName(name -> {
            Path file = files.get(name);
            if (file != null
                    && !copies.containsKey(file)
                    && (vectors.containsKey(file) || matrices.containsKey(file))) {
                Path copy = newFile.get();
                try (NpyInput in = new NpyInput(file);
                        FileChannel out = FileChannel.open(copy, CREATE_NEW, WRITE)) {
                    in.transferTo(out);
                    requireUnchanged(file, in);
                } catch (ClosedByInterruptException e) {
                    throw e;
                } catch (IOException e) {
                    throw new IOException("copying it to " + copy + " failed: " + cause(e), e);
                }
                copies.put(file, copy);
            }
            return Optional.ofNullable(copies.get(file));
        });
    }

    void close() {
        lock.lock();
        try {
            closed = true;
            vectors.clear();
            matrices.clear();
            memory.free();
        } finally {
            lock.unlock();
        }
    }

    private <T> T array(
            String name, Place place, Map<Path, T> cache, Reader<T> reader, Function<T, Object> heldByPrograms) {
        if (!named.contains(name)) {
            throw place.mistake("a data file's name must be written in the call itself, as in load(\"v.npy\")");
        }
        return exclusively(name, place::mistake, _ -> {
            Path file = fileOf(name);
            T array = cache.get(file);
            if (array == null) {
                try (NpyInput in = new NpyInput(file);
                        DataMemory.Loan loan = memory.new Loan(name)) {
                    array = reader.read(in, loan);
                    requireUnchanged(file, in);
                    loan.keep(heldByPrograms.apply(array));
                }
                cache.put(file, array);
            }
            files.put(name, file);
            return array;
        });
    }

    private Path fileOf(String name) throws IOException {
        Path known = files.get(name);
        return known == null ? regularFile(name) : known;
    }

    private Path regularFile(String name) throws IOException {
        Path file = path(name).toRealPath();
        if (!Files.isRegularFile(file)) {
            throw new IOException("it is not a regular file");
        }
        return file;
    }

    /** The first reading of a file fixes its hash. */
    private void requireUnchanged(Path file, NpyInput in) throws IOException {
        String hash = in.sha256();
        if (!hash.equals(hashes.computeIfAbsent(file, _ -> hash))) {
            throw new IOException("it has changed since this script first read it; start again with a new script");
        }
    }

    private <T> Map<String, T> byName(Access<Optional<T>> access) {
        Map<String, T> values = new TreeMap<>();
        for (String name : named) {
            exclusively(name, InvalidProgramException::new, access).ifPresent(value -> values.put(name, value));
        }
        return values;
    }

    private <T> T exclusively(String name, Function<String, InvalidProgramException> refusal, Access<T> access) {
        try {
            lock.lockInterruptibly();
            try {
                if (closed) {
                    throw new IllegalStateException("this script is closed");
                }
                return access.to(name);
            } finally {
                lock.unlock();
            }
        } catch (InterruptedException | ClosedByInterruptException e) {
            throw DataMemory.cancellation(name);
        } catch (IOException e) {
            throw refusal.apply("cannot load " + name + ": " + cause(e));
        } catch (InvalidPathException e) {
            throw refusal.apply("cannot load " + name + ": " + e.getReason());
        }
    }
}
