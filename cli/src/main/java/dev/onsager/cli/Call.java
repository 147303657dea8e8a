package dev.onsager.cli;

import dev.onsager.cli.format.Json;
import dev.onsager.engine.ArraySink;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.kernels.Matrix;
import dev.onsager.script.Examples;
import dev.onsager.script.Host;
import dev.onsager.script.Npy;
import dev.onsager.script.Script;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request to a server, as the caller of a command. It collects what the answer will hold. */
final class Call implements Caller, Closeable {
    private static final long NANOS_BETWEEN_REPORTS = 200_000_000;

    final Json answer;

    private final Server server;
    private final Request request;
    private final @Nullable ExchangeFile exchange;
    private @Nullable Script script;
    private final AtomicLong lastReport = new AtomicLong(System.nanoTime());

    Call(Server server, Request request, Json answer) throws IOException {
        this.server = server;
        this.request = request;
        this.answer = answer;
        exchange = request.exchange() == null
                ? null
                : new ExchangeFile(Path.of(request.exchange()), Objects.requireNonNullElse(request.arraysAt(), 0L));
    }

    /** Parses the request's program, if it brings one. */
    void load(Path directory) throws IOException {
        Request.Source source = request.program();
        if (source == null) {
            return;
        }
        Map<String, MemorySegment> vectors = new LinkedHashMap<>();
        Map<String, Npy.StoredMatrix> matrices = new LinkedHashMap<>();
        for (Map.Entry<String, Request.Array> entry : Objects.requireNonNullElse(
                        source.data(), Map.<String, Request.Array>of())
                .entrySet()) {
            List<Long> shape = entry.getValue().shape();
            if (exchange == null || shape.isEmpty() || shape.size() > 2 || shape.contains(0L)) {
                throw new InvalidProgramException(entry.getKey() + " has shape " + shape
                        + ", but data must be a vector or a matrix with some entries");
            }
            MemorySegment entries = exchange.read(entry.getValue());
            List<Long> stored = entry.getValue().byColumns() ? shape : shape.reversed();
            if (shape.size() == 1 || shape.contains(1L)) {
                vectors.put(entry.getKey(), entries);
            } else {
                matrices.put(
                        entry.getKey(),
                        new Npy.StoredMatrix(
                                Matrix.of(entries, stored.getFirst(), stored.getLast(), stored.getFirst()),
                                !entry.getValue().byColumns()));
            }
        }
        Host host = new Host(
                Objects.requireNonNullElse(source.line(), 1),
                Objects.requireNonNullElse(source.indent(), 0),
                Objects.requireNonNullElse(source.parameters(), Map.of()),
                vectors,
                matrices);
        String text = source.example() == null
                ? Objects.requireNonNullElse(source.text(), "")
                : Examples.load(source.example()).text();
        script = Script.parse(text, directory.resolve(Objects.requireNonNullElse(source.directory(), "")), host);
    }

    @Override
    public Optional<Script> script() {
        return Optional.ofNullable(script);
    }

    @Override
    public InputStream input() throws IOException {
        throw new IOException("it carries the requests, so send the program in one");
    }

    @Override
    public Lease lease(int threads, long memoryBytes) {
        record Shared(Onsager engine) implements Lease {
            @Override
            public void close() {}
        }
        return new Shared(server.engine(threads, memoryBytes));
    }

    @Override
    public Meter meter(Invocation invocation) {
        return new Meter() {
            @Override
            public void update(String phase, double fraction) {
                long now = System.nanoTime(), last = lastReport.get();
                if (now - last >= NANOS_BETWEEN_REPORTS && lastReport.compareAndSet(last, now)) {
                    server.send(new Json()
                            .with("id", request.id())
                            .with("phase", phase)
                            .with("progress", fraction));
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public @Nullable ArraySink arrays() {
        return request.arraysAt() == null ? null : exchange;
    }

    @Override
    public boolean readsReports() {
        return Objects.requireNonNullElse(request.reports(), true);
    }

    @Override
    public void deliver(Invocation invocation, boolean asJson, Supplier<Json> json, Supplier<String> table) {
        answer.with("result", json.get())
                .with("table", table.get())
                .with("arrays", exchange == null ? null : exchange.written());
    }

    @Override
    public void close() throws IOException {
        if (exchange != null) {
            exchange.close();
        }
    }
}
