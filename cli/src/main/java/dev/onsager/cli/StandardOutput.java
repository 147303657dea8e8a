package dev.onsager.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers why writing failed, which a {@link java.io.PrintWriter} forgets. */
final class StandardOutput extends OutputStream {
    private final OutputStream target;
    private @Nullable IOException failure;

    StandardOutput(OutputStream unbuffered) {
        this.target = unbuffered;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            if (failure == null) {
                target.write(bytes, offset, length);
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    /** A reader that has seen enough, as {@code head} has, is no failure. */
    Optional<IOException> failure() {
        return Optional.ofNullable(failure)
                .filter(e -> !"Broken pipe".equals(e.getMessage()))
                .map(e -> new IOException("cannot write to standard output: " + e.getMessage(), e));
    }
}
