package dev.onsager.script;

import static dev.onsager.script.NpyInput.CHUNK_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.onsager.kernels.Matrix;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads and writes NumPy's .npy files, of any size. Reading takes format versions 1 to 3, either order of the axes and
 * of the bytes, and floats of 16 to 64 bits, integers and booleans, which all become doubles.
 */
public final class Npy {
    private static final int ALIGNMENT = 64;

    private Npy() {}

    /**
     * A matrix as it lay in its file.
     *
     * @param entries the numbers, in the file's order
     * @param transposed whether {@code entries} is the transpose of NumPy's array, as it is for NumPy's default order
     */
    public record StoredMatrix(Matrix entries, boolean transposed) {}

    /**
     * {@return the doubles of an array with shape (n,), (n, 1) or (1, n)}
     *
     * @param file a .npy file
     * @param allocator gives the memory; a program needs a shared arena's
     * @throws IOException if the file cannot be read, is damaged, has another shape, or holds anything but finite
     *     numbers
     */
    public static MemorySegment readVector(Path file, SegmentAllocator allocator) throws IOException {
        try (NpyInput in = new NpyInput(file)) {
            return readVector(in, allocator);
        }
    }

    static MemorySegment readVector(NpyInput in, SegmentAllocator allocator) throws IOException {
        NpyHeader header = NpyHeader.read(in);
        List<Long> shape = header.shape();
        if (shape.size() != 1 && !(shape.size() == 2 && shape.contains(1L))) {
            throw new IOException("it has shape " + NpyHeader.tuple(shape) + ", which is not a vector's");
        }
        return entries(in, header, allocator);
    }

    /**
     * {@return an array with two dimensions}
     *
     * @param file a .npy file
     * @param allocator gives the memory, off the heap; a program needs a shared arena's
     * @throws IOException if the file cannot be read, is damaged, has another shape, or holds anything but finite
     *     numbers
     */
    public static StoredMatrix readMatrix(Path file, SegmentAllocator allocator) throws IOException {
        try (NpyInput in = new NpyInput(file)) {
            return readMatrix(in, allocator);
        }
    }

    static StoredMatrix readMatrix(NpyInput in, SegmentAllocator allocator) throws IOException {
        NpyHeader header = NpyHeader.read(in);
        if (header.shape().size() != 2) {
            throw new IOException("it has shape " + NpyHeader.tuple(header.shape()) + ", which is not a matrix's");
        }
        List<Long> stored =
                header.fortranOrder() ? header.shape() : header.shape().reversed();
        Matrix entries =
                Matrix.of(entries(in, header, allocator), stored.getFirst(), stored.getLast(), stored.getFirst());
        return new StoredMatrix(entries, !header.fortranOrder());
    }

    /**
     * {@return a writer for a float64 matrix in Fortran order}
     *
     * @param file is created, or replaced
     * @param rows the length of a column
     * @param columns the number of columns to come
     * @throws IOException if the file cannot be opened
     */
    public static Writer writer(Path file, long rows, long columns) throws IOException {
        if (rows < 0 || columns < 0) {
            throw new IllegalArgumentException("an array cannot be " + rows + " × " + columns);
        }
        return new Writer(FileChannel.open(file, CREATE, TRUNCATE_EXISTING, WRITE), rows, columns);
    }

    private static MemorySegment entries(NpyInput in, NpyHeader header, SegmentAllocator allocator) throws IOException {
        long count = header.entries();
        if (count == 0) {
            throw new IOException("it has shape " + NpyHeader.tuple(header.shape()) + ", and so no entries");
        }
        MemorySegment entries = allocator.allocate(count * Double.BYTES, ALIGNMENT);
        NpyType type = header.type();
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).order(header.order());
        for (long done = 0; done < count; ) {
            in.fill(chunk.clear().limit((int) Math.min(CHUNK_BYTES, (count - done) * type.bytes())));
            for (; chunk.hasRemaining(); done++) {
                double entry = type.next(chunk);
                if (!Double.isFinite(entry)) {
                    throw new IOException("it holds " + entry + " at " + index(header, done));
                }
                entries.setAtIndex(JAVA_DOUBLE, done, entry);
            }
        }
        return entries;
    }

    /** NumPy's index of the entry at a position in the file. */
    private static List<Long> index(NpyHeader header, long position) {
        List<Long> shape = header.shape();
        if (shape.size() == 1) {
            return List.of(position);
        }
        return header.fortranOrder()
                ? List.of(position % shape.getFirst(), position / shape.getFirst())
                : List.of(position / shape.getLast(), position % shape.getLast());
    }

    /** Writes a matrix a column at a time, and holds none of it in memory. */
    public static final class Writer implements Closeable {
        private final FileChannel out;
        private final long rows;
        private final long columns;
        private long written;

        private Writer(FileChannel out, long rows, long columns) {
            this.out = out;
            this.rows = rows;
            this.columns = columns;
        }

        /**
         * Writes the next column.
         *
         * @param column its doubles
         * @throws IOException if they cannot be written
         */
        public void append(MemorySegment column) throws IOException {
            if (written == columns || column.byteSize() != rows * Double.BYTES) {
                throw new IllegalArgumentException("column " + written + ", with " + column.byteSize() / Double.BYTES
                        + " entries, does not fit a " + rows + " × " + columns + " array");
            }
            if (written == 0) {
                write(NpyHeader.forColumns(rows, columns));
            }
            ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK_BYTES, column.byteSize()));
            for (long from = 0; from < column.byteSize(); from += CHUNK_BYTES) {
                int bytes = (int) Math.min(CHUNK_BYTES, column.byteSize() - from);
                MemorySegment.copy(column, from, MemorySegment.ofArray(chunk.array()), 0, bytes);
                write(chunk.clear().limit(bytes));
            }
            written++;
        }

        /**
         * Ends the file. If some columns never came, it is a valid array of those that did.
         *
         * @throws IOException if the file cannot be finished
         */
        @Override
        public void close() throws IOException {
            try (out) {
                if (out.isOpen()) {
                    out.position(0);
                    write(NpyHeader.forColumns(rows, written));
                }
            }
        }

        private void write(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                out.write(bytes);
            }
        }
    }
}
