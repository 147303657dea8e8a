package dev.onsager.script;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Reads a file from its start, and hashes the very bytes that it hands out. An interrupt ends any read. */
final class NpyInput implements Closeable {
    static final int CHUNK_BYTES = 1 << 16;

    private final FileChannel channel;
    private final MessageDigest digest;

    NpyInput(Path file) throws IOException {
        digest = newDigest();
        channel = FileChannel.open(file);
    }

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    long remaining() throws IOException {
        return channel.size() - channel.position();
    }

    /** Fills a cleared buffer to its limit, and leaves it ready to be read. */
    ByteBuffer fill(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new IOException("it is truncated");
            }
        }
        digest.update(buffer.flip());
        return buffer.rewind();
    }

    /** Copies what is left to read. */
    void transferTo(WritableByteChannel out) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        while (nextChunk(chunk)) {
            while (chunk.hasRemaining()) {
                out.write(chunk);
            }
        }
    }

    /** Reads to the end, and gives the hash of the whole file. */
    String sha256() throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        while (nextChunk(chunk)) {
            // Reading it has hashed it.
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private boolean nextChunk(ByteBuffer chunk) throws IOException {
        return fill(chunk.clear().limit(Math.clamp(remaining(), 0, CHUNK_BYTES)))
                .hasRemaining();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
