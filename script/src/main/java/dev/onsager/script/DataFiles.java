package dev.onsager.script;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.ref.Cleaner;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The arrays that a script names. Each is read once, however many programs are built from the script. */
final class DataFiles {
    @FunctionalInterface
    private interface Reader<T> {
        T read(Path file, SegmentAllocator allocator) throws IOException;
    }

    /** Starts its thread only for a program that has data. */
    private static final class Freeing {
        static final Cleaner CLEANER = Cleaner.create();

        private Freeing() {}
    }

    private final List<String> named;
    private final Function<String, Path> locate;
    private final Map<Path, MemorySegment> vectors = new HashMap<>();
    private final Map<Path, Npy.StoredMatrix> matrices = new HashMap<>();
    private long heldBytes;

    DataFiles(List<String> named, Function<String, Path> locate) {
        this.named = named;
        this.locate = locate;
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
        return array(name, place, vectors, Npy::readVector, vector -> vector);
    }

    Npy.StoredMatrix matrix(String name, Place place) {
        return array(name, place, matrices, Npy::readMatrix, Npy.StoredMatrix::entries);
    }

    /**
     * An automatic arena counts against MaxDirectMemorySize, which is only the heap's size by default. So each array has a
     * shared arena, which is closed once nothing refers to {@code keptByPrograms}, the object that programs hold on to.
     */
    @SuppressWarnings("MustBeClosedChecker")
    private synchronized <T> T array(
            String name, Place place, Map<Path, T> cache, Reader<T> reader, Function<T, Object> keptByPrograms) {
        if (!named.contains(name)) {
            throw place.mistake("a data file's name must be written in the call itself, as in load(\"v.npy\")");
        }
        try {
            Path file = path(name).toRealPath();
            if (!Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            }
            T array = cache.get(file);
            if (array == null) {
                Arena arena = Arena.ofShared();
                try {
                    array = reader.read(file, (bytes, alignment) -> allocate(arena, name, bytes, alignment));
                } catch (IOException | RuntimeException e) {
                    arena.close();
                    throw e;
                }
                Freeing.CLEANER.register(keptByPrograms.apply(array), arena::close);
                cache.put(file, array);
            }
            return array;
        } catch (IOException e) {
            throw place.mistake("cannot load " + name + ": " + cause(e));
        } catch (InvalidPathException e) {
            throw place.mistake("cannot load " + name + ": " + e.getReason());
        }
    }

    private MemorySegment allocate(Arena arena, String name, long bytes, long alignment) {
        long available = Onsager.availableMemory() - heldBytes;
        if (bytes > available) {
            throw new InsufficientMemoryException(name + " needs " + Math.ceilDiv(bytes, 1 << 20)
                    + " MiB as doubles, and " + (available >> 20) + " MiB are available");
        }
        heldBytes += bytes;
        return arena.allocate(bytes, alignment);
    }
}
