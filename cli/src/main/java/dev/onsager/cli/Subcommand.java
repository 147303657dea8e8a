package dev.onsager.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command. It fails by throwing, and {@link Failures} words the message. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    abstract void execute(Invocation invocation) throws IOException;

    final CommandSpec root() {
        return spec.root();
    }

    @Override
    public final Integer call() throws IOException {
        VectorApi.load();
        execute(((Main) root().userObject()).invocation);
        return 0;
    }
}
