package dev.onsager.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.ProgramBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A program's text, parsed. Pass it to {@link dev.onsager.engine.program.Program#of} for each choice of its parameters,
 * from any thread. Data files are read when first used, once; an interrupt cancels that. Their memory is freed by
 * {@link #close}, or else when neither the script nor a program built from it is reachable.
 */
public final class Script implements Model, AutoCloseable {
    private final String text;
    private final Parser.Parsed parsed;
    private final Function<String, Path> locate;
    private final OptionalLong memoryBytes;
    private final DataFiles data;
    private final Map<String, Object> arrays;

    private Script(
            String text,
            Parser.Parsed parsed,
            Map<String, Object> arrays,
            Function<String, Path> locate,
            OptionalLong memoryBytes) {
        this.text = text;
        this.parsed = parsed;
        this.locate = locate;
        this.memoryBytes = memoryBytes;
        this.arrays = arrays;
        this.data = new DataFiles(dataFiles(), arrays, locate, memoryBytes);
    }

    /**
     * {@return the script with this text}
     *
     * @param text the program
     * @param directory where the paths of its data files start
     * @throws InvalidProgramException if the text is not in the language
     */
    public static Script parse(String text, Path directory) {
        return parse(text, directory, Host.NONE);
    }

    /**
     * {@return the script with this text, inside other code}
     *
     * @param text the program
     * @param directory where the paths of its data files start
     * @param host the names that it is given, and where it stands
     * @throws InvalidProgramException if the text is not in the language
     */
    public static Script parse(String text, Path directory, Host host) {
        if (text.length() > Limits.TEXT_BYTES || text.getBytes(UTF_8).length > Limits.TEXT_BYTES) {
            throw new InvalidProgramException(
                    "a program may have up to " + Limits.TEXT_BYTES + " bytes; put data in .npy files and load them");
        }
        if (text.indexOf('\0') >= 0) {
            throw new Place(1, 1).mistake("the file is UTF-16 or binary, not UTF-8 text; save the program as UTF-8");
        }
        String plain = String.join("", host.declarations())
                + text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                        .replace("\r\n", "\n")
                        .replace('\r', '\n');
        return new Script(
                plain, Parser.parse(plain, host.places()), host.arrays(), directory::resolve, OptionalLong.empty());
    }

    /**
     * {@return the script in a UTF-8 file} The paths of its data files start in that file's directory.
     *
     * @param file the program
     * @throws InvalidProgramException if the file cannot be read, or is not in the language
     */
    public static Script read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toAbsolutePath().resolveSibling(""));
        } catch (IOException e) {
            throw new InvalidProgramException("cannot read " + file + ": " + DataFiles.cause(e));
        }
    }

    /**
     * {@return the script in a stream of UTF-8 text}
     *
     * @param in read to its end, and left open
     * @param directory where the paths of its data files start
     * @throws InvalidProgramException if the text is not in the language
     */
    public static Script read(InputStream in, Path directory) throws IOException {
        return parse(new String(in.readNBytes(Limits.TEXT_BYTES + 1), UTF_8), directory);
    }

    /** {@return the program's text, with no byte-order mark and with a line feed for each line break} */
    public String text() {
        return text;
    }

    /** {@return each data file that the text names, as written, whether or not a run reaches it} */
    public List<String> dataFiles() {
        return parsed.dataFiles().stream()
                .filter(name -> !arrays.containsKey(name))
                .toList();
    }

    /**
     * {@return where a data file is read from}
     *
     * @param name an entry of {@link #dataFiles}
     */
    public Path dataFile(String name) {
        return data.path(name);
    }

    /**
     * {@return the same program, with its data files somewhere else and not yet loaded}
     *
     * @param locate gives the file for each entry of {@link #dataFiles}
     */
    public Script withData(Function<String, Path> locate) {
        return new Script(text, parsed, arrays, locate, memoryBytes);
    }

    /**
     * {@return the same program, with a limit on its data and nothing loaded yet} A file that would pass the limit is
     * refused with an {@link dev.onsager.engine.InsufficientMemoryException} before its memory is taken.
     *
     * @param bytes the most off-heap memory for all data files together; by default, that of the machine or container
     */
    public Script withMemoryLimit(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a memory limit cannot be " + bytes + " bytes");
        }
        return new Script(text, parsed, arrays, locate, OptionalLong.of(bytes));
    }

    /** {@return the off-heap memory that the data files loaded so far take} */
    public long loadedBytes() {
        return data.loadedBytes();
    }

    /** {@return the memory that all of {@link #dataFiles} would take together} It reads only their headers. */
    public long allDataBytes() {
        return data.allBytes();
    }

    /**
     * {@return the SHA-256 of each of {@link #dataFiles} that exists} It is that of the bytes which were loaded. A file
     * that is not loaded yet is hashed now, and is refused later if it has changed by then.
     *
     * @throws InvalidProgramException if a file cannot be read
     */
    public Map<String, String> dataHashes() {
        return data.hashes();
    }

    /**
     * Copies the data files that have been loaded.
     *
     * @param newFile gives a path at which nothing is, once for each file
     * @return each one's copy, under its entries of {@link #dataFiles}
     * @throws InvalidProgramException if a file no longer has the bytes that were loaded, or cannot be copied
     */
    public Map<String, Path> copyLoadedData(Supplier<Path> newFile) {
        return data.copyLoaded(newFile);
    }

    /** Frees the loaded data. Call it when no program built from this script is running, or will run again. */
    @Override
    public void close() {
        data.close();
    }

    @Override
    public void define(ProgramBuilder program) {
        new Interpreter(program, data).run(parsed.statements());
    }
}
