package dev.onsager.cli;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.NumericalFailure;
import dev.onsager.study.StudyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import tools.jackson.core.exc.JacksonIOException;

/** Turns whatever ends a command into one short message and an exit status. */
final class Failures {
    static final int REFUSED = 2;
    static final int NUMERICAL = 3;

    /** What a shell reports for a process that Ctrl-C ended. */
    static final int INTERRUPTED = 130;

    private Failures() {}

    static int reportUsage(ParameterException mistake, Invocation invocation) {
        invocation.tell(String.valueOf(mistake.getMessage()));
        UnmatchedArgumentException.printSuggestions(mistake, invocation.err());
        invocation
                .err()
                .println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return REFUSED;
    }

    static int report(Throwable failure, Invocation invocation) {
        if (Boolean.getBoolean("onsager.trace")) {
            failure.printStackTrace(invocation.err());
        }
        if (isInterruption(failure)) {
            invocation.tell("interrupted");
            return INTERRUPTED;
        }
        invocation.tell(describe(failure));
        return failure instanceof NumericalFailure ? NUMERICAL : REFUSED;
    }

    static IOException cannotWrite(Path folder, Exception cause) {
        return new IOException("cannot write to " + folder + ": " + describe(cause), cause);
    }

    static boolean isInterruption(Throwable failure) {
        return failure instanceof CancellationException
                || failure instanceof ClosedByInterruptException
                || (failure.getCause() != null && isInterruption(failure.getCause()));
    }

    static String describe(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case NumericalFailure _ -> "numerical failure: " + message;
            case OutOfMemoryError _ ->
                "out of memory (" + message + "). Use smaller sizes or fewer steps, or give the Java heap more"
                        + " with ONSAGER_JAVA_OPTS=-Xmx8g";
            case UncheckedIOException e -> describe(Objects.requireNonNull(e.getCause()));
            case JacksonIOException e -> describe(Objects.requireNonNull(e.getCause()));
            // The message of each of these is only a path.
            case AccessDeniedException _ -> message + ": permission denied";
            case NoSuchFileException _ -> message + ": no such file or folder";
            case FileAlreadyExistsException _, NotDirectoryException _ -> message + ": this is not a folder";
            case InsufficientMemoryException _ ->
                message + ". The limit is set by --memory, or by the machine, and covers loaded data too";
            case IOException _, IllegalArgumentException _, StudyException _ -> message;
            default ->
                "internal error: " + failure
                        + "\nFor a bug report, run again with ONSAGER_JAVA_OPTS=-Donsager.trace=true";
        };
    }
}
