package dev.onsager.cli;

import dev.onsager.cli.format.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One use of the command line, and its surroundings.
 *
 * @param arguments what was typed
 * @param directory where relative paths start
 * @param out takes results
 * @param err takes progress and messages
 * @param terminal whether {@code err} is a terminal
 */
record Invocation(List<String> arguments, Path directory, PrintWriter out, PrintWriter err, boolean terminal) {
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
