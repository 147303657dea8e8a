package dev.onsager.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh.",
        footer = "%nExample:%n  source <(onsager completion)")
final class CompletionCommand extends Subcommand {
    @Override
    void execute(Invocation invocation) {
        invocation.out().print(AutoComplete.bash(root().name(), root().commandLine()));
    }
}
