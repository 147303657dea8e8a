package dev.onsager.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine.Command;

@Command(
        name = "serve",
        description = "Answer requests on standard input until it closes, as for the Python package. It opens no port.",
        footer = """
                Example:
                  echo '{"id": 1, "arguments": ["predict", "power"]}' | onsager serve""")
final class ServeCommand extends Subcommand {
    @Override
    void execute(Invocation invocation) throws IOException {
        try (Server server = new Server(invocation)) {
            server.serve(new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)));
        }
    }
}
