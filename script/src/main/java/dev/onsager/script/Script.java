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
import java.util.function.Function;

/**
 * A program's text, parsed. Pass it to {@link dev.onsager.engine.program.Program#of} for each choice of its parameters,
 * from any thread. Data files are read when first used, once, and their memory is freed when neither the script nor a
 * program built from it is reachable.
 */
public final class Script implements Model {
    private final String text;
    private final Parser.Parsed parsed;
    private final DataFiles data;

    private Script(String text, Parser.Parsed parsed, Function<String, Path> locate) {
        this.text = text;
        this.parsed = parsed;
        this.data = new DataFiles(parsed.dataFiles(), locate);
    }

    /**
     * {@return the script with this text}
     *
     * @param text the program
     * @param directory where the paths of its data files start
     * @throws InvalidProgramException if the text is not in the language
     */
    public static Script parse(String text, Path directory) {
        if (text.length() > Limits.TEXT_BYTES || text.getBytes(UTF_8).length > Limits.TEXT_BYTES) {
            throw new InvalidProgramException(
                    "a program may have up to " + Limits.TEXT_BYTES + " bytes; put data in .npy files and load them");
        }
        if (text.indexOf('\0') >= 0) {
            throw new Place(1, 1).mistake("the file is UTF-16 or binary, not UTF-8 text; save the program as UTF-8");
        }
        String plain = text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
        return new Script(plain, Parser.parse(plain), directory::resolve);
    }

    /**
     * {@return the script in a UTF-8 file} The paths of its data files start in that file's directory.
     *
     * @param file the program
     * @throws InvalidProgramException if the file cannot be read, or is not in the language
     */
    public static Script read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(
                    new String(in.readNBytes(Limits.TEXT_BYTES + 1), UTF_8),
                    file.toAbsolutePath().resolveSibling(""));
        } catch (IOException e) {
            throw new InvalidProgramException("cannot read " + file + ": " + DataFiles.cause(e));
        }
    }

    /** {@return the program's text, with no byte-order mark and with a line feed for each line break} */
    public String text() {
        return text;
    }

    /** {@return each data file that the text names, as written, whether or not a run reaches it} */
    public List<String> dataFiles() {
        return parsed.dataFiles();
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
     * {@return the same program, with its data files somewhere else}
     *
     * @param locate gives the file for each entry of {@link #dataFiles}
     */
    public Script withData(Function<String, Path> locate) {
        return new Script(text, parsed, locate);
    }

    @Override
    public void define(ProgramBuilder program) {
        new Interpreter(program, data).run(parsed.statements());
    }
}
