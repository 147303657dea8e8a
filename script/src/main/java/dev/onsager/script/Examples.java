package dev.onsager.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.engine.program.InvalidProgramException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The programs that come with Onsager. */
public final class Examples {
    private static final String FOLDER = "dev/onsager/script/examples/";
    private static final String SUFFIX = ".ons";

    private Examples() {}

    /** {@return the examples' names, such as {@code sk-tap}, in alphabetical order} */
    public static List<String> names() {
        List<String> names = new ArrayList<>();
        try {
            for (String file : files()) {
                if (file.endsWith(SUFFIX)) {
                    names.add(file.substring(0, file.length() - SUFFIX.length()));
                }
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot list the examples", e);
        }
        Collections.sort(names);
        return List.copyOf(names);
    }

    /**
     * {@return an example's first line of comment, without the #}
     *
     * @param name one of {@link #names}
     * @throws InvalidProgramException if there is no such example
     */
    public static String summary(String name) {
        String text = text(name);
        return text.substring(1, text.indexOf('\n')).strip();
    }

    /**
     * {@return an example}
     *
     * @param name one of {@link #names}
     * @throws InvalidProgramException if there is no such example
     */
    public static Script load(String name) {
        return Script.parse(text(name), Path.of(""));
    }

    private static String text(String name) {
        List<String> names = names();
        if (!names.contains(name)) {
            throw new InvalidProgramException("there is no example " + name + Spelling.suggestion(name, names));
        }
        try (InputStream in = Examples.class.getResourceAsStream("/" + FOLDER + name + SUFFIX)) {
            return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A class loader cannot list resources, so this looks in the jar or folder that holds this class. */
    private static List<String> files() throws IOException, URISyntaxException {
        Path home = Path.of(Examples.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> files = new ArrayList<>();
        if (Files.isDirectory(home)) {
            try (DirectoryStream<Path> folder = Files.newDirectoryStream(home.resolve(FOLDER))) {
                for (Path file : folder) {
                    files.add(file.getFileName().toString());
                }
            }
        } else {
            try (ZipFile jar = new ZipFile(home.toFile())) {
                for (ZipEntry entry : Collections.list(jar.entries())) {
                    if (entry.getName().startsWith(FOLDER)) {
                        files.add(entry.getName().substring(FOLDER.length()));
                    }
                }
            }
        }
        return files;
    }
}
