package dev.onsager.study.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** The record of a file that a run wrote. A list of them is stored as one "checksum name" a line. */
record Receipt(String name, long checksum) {
    private static final Pattern LINE = Pattern.compile("(?m)^(\\d{1,10}) (.+)$");
    private static final int CHUNK_BYTES = 1 << 16;

    static Receipt of(Path folder, String name) throws IOException {
        CRC32C checksum = new CRC32C();
        try (FileChannel in = FileChannel.open(folder.resolve(name))) {
            ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
            while (in.read(chunk.clear()) >= 0) {
                checksum.update(chunk.flip());
            }
        }
        return new Receipt(name, checksum.getValue());
    }

    static List<Receipt> read(Path list) throws IOException {
        if (Files.notExists(list)) {
            return List.of();
        }
        return LINE.matcher(new String(Files.readAllBytes(list), UTF_8))
                .results()
                .map(line -> new Receipt(line.group(2), Long.parseLong(line.group(1))))
                .distinct()
                .toList();
    }

    static void write(Path list, List<Receipt> receipts) throws IOException {
        List<String> lines = receipts.stream()
                .map(receipt -> receipt.checksum + " " + receipt.name)
                .toList();
        Files.write(list, lines, UTF_8, CREATE_NEW, SYNC);
    }

    /** Whether the folder still holds exactly this file. A name that leads outside the folder is not believed. */
    boolean isIn(Path folder) throws IOException {
        Path file = folder.resolve(name);
        return Files.isRegularFile(file, NOFOLLOW_LINKS)
                && file.toRealPath().startsWith(folder.toRealPath())
                && equals(of(folder, name));
    }
}
