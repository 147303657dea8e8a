package dev.onsager.cli;

import dev.onsager.cli.format.Json;
import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Origin;
import dev.onsager.study.StudyException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import tools.jackson.core.JacksonException;

/**
 * Runs commands in turn on one warm engine. Each line of its input is a {@link Request}, and each line of its output an
 * answer or a report of progress. The commands run on a thread of their own, so that a cancellation is read at once.
 */
final class Server implements AutoCloseable {
    /** How often to look whether the process that started the server is still there. */
    private static final long WATCH_MILLIS = 200;

    private final Invocation invocation;
    private final Main main;
    private final CommandLine parser;
    private final ExecutorService commands =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    /** The requests that have no answer yet. Guarded by this, like the two below. */
    private final Set<Long> open = new HashSet<>(), cancelled = new HashSet<>();

    private final Map<Long, Thread> running = new HashMap<>();

    private @Nullable Onsager engine;
    private List<Number> engineLimits = List.of();

    Server(Invocation invocation) {
        this.invocation = invocation;
        main = new Main(invocation);
        parser = main.parser();
    }

    /** Returns when the input has ended and all its requests are answered, or when nobody is left to read the answers. */
    void serve(BufferedReader input) throws IOException {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (!line.isBlank()) {
                accept(line);
            }
        }
        commands.shutdown();
        try {
            // An orphan is given to another parent, even while its own is not yet cleared away.
            while (!commands.awaitTermination(WATCH_MILLIS, TimeUnit.MILLISECONDS)) {
                if (!ProcessHandle.current().parent().equals(parent)
                        || invocation.out().checkError()) {
                    return;
                }
            }
        } catch (InterruptedException _) {
            throw new CancellationException("interrupted");
        }
    }

    /** The engine of the last command, if its limits were the same. */
    Onsager engine(int threads, long memoryBytes) {
        List<Number> limits = List.of(threads, memoryBytes);
        if (engine == null || !limits.equals(engineLimits)) {
            Optional.ofNullable(engine).ifPresent(Onsager::close);
            engine = Onsager.open(threads, memoryBytes);
            engineLimits = limits;
        }
        return engine;
    }

    void send(Json message) {
        StringWriter line = new StringWriter();
        message.writeLine(line);
        synchronized (invocation.out()) {
            invocation.out().append(line.getBuffer()).flush();
        }
    }

    /** A command that is still running is interrupted, and the end of the process then frees its memory. */
    @Override
    public void close() {
        commands.shutdownNow();
        if (commands.isTerminated() && engine != null) {
            engine.close();
        }
    }

    private synchronized void accept(String line) {
        Request request;
        try {
            request = Request.parse(line);
        } catch (JacksonException | NullPointerException e) {
            send(new Json()
                    .with(
                            "error",
                            new Json()
                                    .with("kind", "usage")
                                    .with("message", "this line is not a request: " + e.getMessage())));
            return;
        }
        if (!Objects.requireNonNullElse(request.cancel(), false)) {
            open.add(request.id());
            commands.execute(() -> send(answer(request)));
        } else if (open.contains(request.id())) {
            cancelled.add(request.id());
            Optional.ofNullable(running.get(request.id())).ifPresent(Thread::interrupt);
        }
    }

    private Json answer(Request request) {
        Json answer = new Json().with("id", request.id());
        StringWriter output = new StringWriter(), messages = new StringWriter();
        try (Call call = new Call(this, request, answer)) {
            begin(request.id());
            List<String> arguments = Objects.requireNonNullElse(request.arguments(), List.of());
            Path directory = invocation.directory().resolve(Objects.requireNonNullElse(request.directory(), ""));
            main.invocation = new Invocation(
                    arguments, directory, new PrintWriter(output), new PrintWriter(messages), false, call);
            call.load(directory);
            run(arguments);
        } catch (IOException | RuntimeException | VirtualMachineError | AssertionError failure) {
            answer.with("error", error(failure));
        } finally {
            end(request.id());
        }
        return answer.with("output", output.toString())
                .with("messages", messages.toString().lines().toList());
    }

    private void run(List<String> arguments) throws IOException {
        Object command = parser.parseArgs(arguments.toArray(String[]::new))
                .asCommandLineList()
                .getLast()
                .getCommand();
        if (!(command instanceof Subcommand subcommand) || command instanceof ServeCommand) {
            throw new IllegalArgumentException("a request needs a command other than serve");
        }
        subcommand.execute(main.invocation);
    }

    private synchronized void begin(long id) {
        if (cancelled.contains(id)) {
            throw new CancellationException("cancelled");
        }
        running.put(id, Thread.currentThread());
    }

    private synchronized void end(long id) {
        running.remove(id);
        open.remove(id);
        cancelled.remove(id);
        // An interrupt that came too late must not reach the next command.
        var _ = Thread.interrupted();
    }

    private static Json error(Throwable failure) {
        String kind = Failures.isInterruption(failure)
                ? "cancelled"
                : switch (failure) {
                    case NumericalFailure _ -> "numerical";
                    case InvalidProgramException _ -> "program";
                    case InsufficientMemoryException _, OutOfMemoryError _ -> "memory";
                    case IllegalArgumentException _, ParameterException _, StudyException _ -> "usage";
                    default -> "other";
                };
        Json error = new Json()
                .with("kind", kind)
                .with(
                        "message",
                        failure instanceof ParameterException ? failure.getMessage() : Failures.describe(failure));
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Origin origin = cause instanceof NumericalFailure numerical
                    ? numerical.origin()
                    : cause instanceof InvalidProgramException mistake ? mistake.origin() : Origin.UNKNOWN;
            if (origin.line() > 0) {
                error.with("line", origin.line()).with("column", origin.column());
            }
        }
        return error;
    }
}
