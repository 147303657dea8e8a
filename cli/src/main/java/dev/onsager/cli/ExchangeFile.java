package dev.onsager.cli;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.onsager.cli.format.Json;
import dev.onsager.engine.ArraySink;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The file, mostly in memory, through which one request's arrays come and go. Those that come are not copied. */
final class ExchangeFile implements ArraySink, Closeable {
    private static final int MOST_WRITTEN = 1 << 26;

    private record Place(Array array, long offset) {}

    private final FileChannel file;

    @SuppressWarnings("MustBeClosedChecker") // Closed with this instance.
    private final Arena arena = Arena.ofShared();

    private final Map<List<Object>, Place> places = new HashMap<>();
    private final Map<List<Object>, Json> written = new LinkedHashMap<>();
    private long end;

    /** Arrays that go out start at {@code end}. */
    ExchangeFile(Path path, long end) throws IOException {
        file = FileChannel.open(path, READ, WRITE);
        this.end = end;
    }

    MemorySegment read(Request.Array array) throws IOException {
        long bytes = array.shape().stream().reduce((long) Double.BYTES, Math::multiplyExact);
        // Mapping past the end would lengthen the file with zeros.
        if (array.offset() + bytes > file.size()) {
            throw new IOException("an array lies beyond the end of the exchange file");
        }
        return file.map(FileChannel.MapMode.READ_ONLY, array.offset(), bytes, arena);
    }

    @Override
    public void accept(Array array, long column, MemorySegment entries) {
        List<Object> key = List.of(array.owner(), array.part());
        Place place = places.computeIfAbsent(key, _ -> new Place(array, end));
        end = Math.max(end, place.offset + place.array.rows() * place.array.columns() * Double.BYTES);
        try {
            for (long done = 0; done < entries.byteSize(); ) {
                MemorySegment part = entries.asSlice(done, Math.min(MOST_WRITTEN, entries.byteSize() - done));
                done += file.write(part.asByteBuffer(), place.offset + column * entries.byteSize() + done);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        written.put(
                key,
                new Json()
                        .with("name", array.name())
                        .with("offset", place.offset)
                        .with("shape", new long[] {array.rows(), column + 1}));
    }

    /** Where each array that went out is, by columns. */
    List<Json> written() {
        return List.copyOf(written.values());
    }

    @Override
    public void close() throws IOException {
        try (file) {
            arena.close();
        }
    }
}
