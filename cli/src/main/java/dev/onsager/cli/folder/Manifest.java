package dev.onsager.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** The list of files that runs wrote into a folder, one "checksum name" a line. */
final class Manifest {
    private static final Pattern LINE = Pattern.compile("(?m)^(\\d{1,10}) (.+)$");

    record Entry(String name, long checksum) {
        static Entry of(Path folder, String name) throws IOException {
            CRC32C checksum = new CRC32C();
            try (InputStream in = new CheckedInputStream(Files.newInputStream(folder.resolve(name)), checksum)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            return new Entry(name, checksum.getValue());
        }

        /** Whether the folder still holds exactly this file. A list that points outside the folder is not believed. */
        boolean isIn(Path folder) throws IOException {
            Path file = folder.resolve(name);
            return Files.isRegularFile(file, NOFOLLOW_LINKS)
                    && file.toRealPath().startsWith(folder.toRealPath())
                    && equals(of(folder, name));
        }
    }

    private Manifest() {}

    static List<Entry> read(Path file) throws IOException {
        List<Entry> entries = new ArrayList<>();
        if (Files.exists(file)) {
            for (Matcher line = LINE.matcher(Files.readString(file, UTF_8)); line.find(); ) {
                entries.add(new Entry(line.group(2), Long.parseLong(line.group(1))));
            }
        }
        return entries;
    }

    static void replace(Path file, List<Entry> entries) throws IOException {
        Path next = file.resolveSibling(file.getFileName() + ".next");
        Files.deleteIfExists(next);
        List<String> lines = entries.stream()
                .map(entry -> entry.checksum() + " " + entry.name())
                .toList();
        Files.write(next, lines, UTF_8, CREATE_NEW, SYNC);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
