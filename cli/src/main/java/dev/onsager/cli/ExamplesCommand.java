package dev.onsager.cli;

import dev.onsager.script.Examples;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "examples",
        description = "List the example programs, or print one.",
        footer = "%nExample:%n  onsager examples sk-tap > mine.ons")
final class ExamplesCommand extends Subcommand {
    @Parameters(
            paramLabel = "NAME",
            arity = "0..1",
            completionCandidates = Names.class,
            description = "The example to print.")
    private @Nullable String name;

    @Override
    void execute(Invocation invocation) {
        if (name != null) {
            invocation.out().print(Examples.load(name).text());
            return;
        }
        List<String> names = Examples.names();
        int width = names.stream().mapToInt(String::length).max().orElse(0);
        for (String example : names) {
            invocation.out().println(example + " ".repeat(width + 2 - example.length()) + Examples.summary(example));
        }
    }

    /** Lists the examples only if a completion script asks. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Examples.names().iterator();
        }
    }
}
