package dev.onsager.bench.stress;

import dev.onsager.bench.support.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's resident memory, as Linux counts it. */
final class Resident {
    /** What no case may exceed, the JVM included. */
    static final long LIMIT = 18L << 30;

    private Resident() {}

    static long now() {
        return bytes(status(), "VmRSS");
    }

    static long peak() {
        return bytes(status(), "VmHWM");
    }

    static void checkLimit(Findings findings) {
        findings.check(peak() <= LIMIT, "peak resident memory %s, within %s", Text.bytes(peak()), Text.bytes(LIMIT));
    }

    static long bytes(String status, String field) {
        return status.lines()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }

    private static String status() {
        try {
            return Files.readString(Path.of("/proc/self/status"));
        } catch (IOException e) {
            throw new UncheckedIOException("resident memory is measured on Linux only", e);
        }
    }
}
