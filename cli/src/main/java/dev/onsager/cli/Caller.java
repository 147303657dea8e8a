package dev.onsager.cli;

import dev.onsager.cli.format.Json;
import dev.onsager.engine.ArraySink;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Progress;
import dev.onsager.script.Script;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who a command works for: a shell, which reads text and starts a process for each command, or a client of a server. */
interface Caller {
    /** An engine for the length of one command. */
    interface Lease extends AutoCloseable {
        Onsager engine();

        @Override
        void close();
    }

    /** Progress that is shown until it is closed. */
    interface Meter extends Progress, AutoCloseable {
        @Override
        void close();
    }

    Caller SHELL = new Caller() {};

    /** The program, if it came with the request and is not to be looked up by its name. */
    default Optional<Script> script() {
        return Optional.empty();
    }

    /** What the program named - is read from. */
    default InputStream input() throws IOException {
        return System.in;
    }

    default Lease lease(int threads, long memoryBytes) {
        record Own(Onsager engine) implements Lease {
            @Override
            public void close() {
                engine.close();
            }
        }
        return new Own(Onsager.open(threads, memoryBytes));
    }

    default Meter meter(Invocation invocation) {
        return new TerminalProgress(invocation);
    }

    /** Takes the arrays of a run that writes no folder. */
    default @Nullable ArraySink arrays() {
        return null;
    }

    /** Whether anyone will open the folder of a sweep. */
    default boolean readsReports() {
        return true;
    }

    default void deliver(Invocation invocation, boolean asJson, Supplier<Json> json, Supplier<String> table) {
        if (asJson) {
            json.get().write(invocation.out());
        } else {
            invocation.out().print(table.get());
        }
        invocation.out().flush();
    }
}
