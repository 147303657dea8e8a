package dev.onsager.cli;

import dev.onsager.cli.format.Json;
import dev.onsager.cli.format.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One use of the command line, and its surroundings.
 *
 * @param arguments what was typed
 * @param directory where relative paths start
 * @param out takes results
 * @param err takes progress and messages
 * @param terminal whether {@code err} is a terminal
 * @param caller takes the result, and lends the engine
 */
record Invocation(
        List<String> arguments, Path directory, PrintWriter out, PrintWriter err, boolean terminal, Caller caller) {
    Caller.Meter meter() {
        return caller.meter(this);
    }

    /** Hands over a command's result, in the form that was asked for. */
    void deliver(boolean asJson, Supplier<Json> json, Supplier<String> table) {
        caller.deliver(this, asJson, json, table);
    }

    void tell(String message) {
        out.flush();
        err.println("onsager: " + Text.printable(message));
    }

    /** The command, as a POSIX shell would read it back. */
    String command() {
        return arguments.stream().map(Invocation::quote).collect(Collectors.joining(" ", "./onsager ", ""));
    }

    private static String quote(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
