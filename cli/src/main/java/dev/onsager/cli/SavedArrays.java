package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.engine.ArraySink.Array;
import dev.onsager.engine.ArraySink.Part;
import dev.onsager.script.Npy;
import dev.onsager.study.folder.OutputFolder;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Streams a trial's arrays into .npy files. */
final class SavedArrays implements Closeable {
    static final String SUFFIX = ".npy";

    /** With a suffix, well inside the 255 bytes that file systems allow a name. */
    private static final int MOST_STEM_BYTES = 120;

    private record Identity(String owner, Part part) {}

    private final OutputFolder folder;
    private final Map<Identity, String> names = new HashMap<>();
    private final Map<String, Npy.Writer> writers = new HashMap<>();
    private final Map<String, Array> written = new LinkedHashMap<>();

    SavedArrays(OutputFolder folder) {
        this.folder = folder;
    }

    /** Takes one column. Column 0 starts the array again. */
    void append(Array array, long column, MemorySegment entries) throws IOException {
        String name = name(array);
        Npy.Writer writer = writers.get(name);
        if (writer == null || column == 0) {
            finish(name);
            writer = Npy.writer(folder.staging().resolve(name), array.rows(), array.columns());
            writers.put(name, writer);
        }
        writer.append(entries);
        written.put(name, new Array(array.owner(), array.part(), array.rows(), column + 1));
        if (column + 1 == array.columns()) {
            finish(name);
        }
    }

    /** Each file's name, and the array that it holds. */
    Map<String, Array> written() {
        return written;
    }

    /** Two arrays can still want one name: a track named as a matrix is, or x and X where case is ignored. */
    private String name(Array array) throws IOException {
        Identity identity = new Identity(array.owner(), array.part());
        String name = names.get(identity);
        if (name == null) {
            String stem = stem(array);
            name = stem + SUFFIX;
            for (int copy = 2; Files.exists(folder.staging().resolve(name)); copy++) {
                name = stem + "~" + copy + SUFFIX;
            }
            folder.requireFree(List.of(name));
            names.put(identity, name);
        }
        return name;
    }

    /** Anything but letters, digits, _ and - is percent-encoded; so are a track's dots, lest it pass as A.Z. */
    private static String stem(Array array) {
        boolean track = array.part() == Part.ITERATES || array.part() == Part.COMPARISON;
        StringBuilder stem = new StringBuilder();
        for (int character : array.owner().codePoints().toArray()) {
            if (stem.toString().getBytes(UTF_8).length >= MOST_STEM_BYTES) {
                break;
            }
            String text = Character.toString(character);
            boolean plain = Character.isLetterOrDigit(character)
                    || character == '_'
                    || (!stem.isEmpty() && (character == '-' || (character == '.' && !track)));
            stem.append(
                    plain
                            ? text
                            : HexFormat.of().withPrefix("%").withUpperCase().formatHex(text.getBytes(UTF_8)));
        }
        return (stem.isEmpty() ? "_" : stem) + array.part().suffix();
    }

    private void finish(String name) throws IOException {
        Npy.Writer writer = writers.remove(name);
        if (writer != null) {
            writer.close();
        }
    }

    /** Ends the files whose last columns never came. */
    @Override
    public void close() throws IOException {
        for (String name : List.copyOf(writers.keySet())) {
            finish(name);
        }
    }
}
